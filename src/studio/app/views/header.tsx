import { effect, signal, useSignal } from "@preact/signals";
import { Camera, Download, Keyboard, LayoutGrid, Link, ShieldCheck, SunMoon } from "lucide-preact";
import { basename } from "pathe";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { reachSentence, verdictSentences } from "../../../report/verdict-sentences.ts";
import type { CaptureFormat, Download as Downloaded } from "../../backend.ts";
import { CAPTURES, recordingText } from "../captures.ts";
import { formatChange, toneOf } from "../format.ts";
import { KEYS } from "../shortcuts.ts";
import { IconButton, Menu, type WithStudio } from "./parts.tsx";

/** What a static site adds. */
export interface Extras {
  home?: string;
  /** Gives a link for the files, which are named by their paths from the root. */
  share?(files: Record<string, string>): string;
  examples?: { name: string; description?: string; href: string }[];
}

/** Empty follows the system. */
const scheme = signal(localStorage.getItem("bytekiln scheme") ?? "");
effect(() => {
  document.documentElement.style.colorScheme = scheme.value;
  localStorage.setItem("bytekiln scheme", scheme.value);
});

function switchScheme(): void {
  scheme.value = scheme.value ? "" : matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
}

function hand({ name, bytes }: Downloaded): void {
  const href = URL.createObjectURL(new Blob([Uint8Array.from(bytes)], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function Header({ studio, extras }: WithStudio & { extras: Extras }): JSX.Element {
  const { backend, player } = studio;
  const workspace = studio.workspace.value;
  const abilities = studio.abilities.value;
  const name = workspace?.name ?? "";
  useEffect(() => {
    document.title = name ? `${name} · bytekiln` : "bytekiln studio";
  }, [name]);

  const picture = async (): Promise<void> => hand({ name: `${name}.png`, bytes: await player.picture() });
  const record = (format: CaptureFormat): Promise<void> =>
    studio.attempt(
      async () => {
        const made = await backend.capture(format);
        hand(made);
        return made.notices.join(" ") || undefined;
      },
      recordingText(format, 0),
    );
  async function verify(): Promise<string> {
    const verification = await backend.verify();
    const { verified, notes, reach } = verification;
    if (verified.length === 0) throw new Error(`Not verified. ${notes.join(" ")}`);
    const sentences = verdictSentences(verified, verification, basename);
    return [...sentences, ...(reach ? [reachSentence(reach)] : []), ...notes].join(" ");
  }

  return (
    <header>
      <div class="brand">
        <a href={extras.home}>
          <img src="icon.svg" alt="" width={22} height={22} />
          bytekiln
        </a>
        <h1>{name}</h1>
        {workspace?.target && <span class="chip">{workspace.target.name}</span>}
      </div>
      <Meter studio={studio} />
      <nav aria-label="Actions">
        {extras.examples && (
          <Menu icon={LayoutGrid} label="Examples">
            {extras.examples.map(({ name, description, href }) => (
              <a key={href} class="choice" href={href}>
                <b>{name}</b>
                {description}
              </a>
            ))}
          </Menu>
        )}
        {extras.share && <Share studio={studio} share={extras.share} />}
        <Menu icon={Camera} label="Capture">
          <button type="button" class="choice" onClick={() => studio.attempt(picture)}>
            <b>PNG</b>This frame
          </button>
          {abilities?.capture.map((format) => (
            <button key={format} type="button" class="choice" onClick={() => record(format)}>
              <b>{CAPTURES[format].name}</b>
              {CAPTURES[format].about}
            </button>
          ))}
        </Menu>
        {abilities?.verify && (
          <button
            type="button"
            class="plain"
            aria-label="Verify"
            title="Replay the file beside its source in real browsers"
            onClick={() => studio.attempt(verify, "Replaying the file beside its source…")}
          >
            <ShieldCheck size={16} />
            <span>Verify</span>
          </button>
        )}
        <button
          type="button"
          class="primary"
          data-test="download"
          aria-label="Download"
          onClick={() => studio.attempt(async () => hand(await backend.download()))}
        >
          <Download size={16} />
          <span>Download</span>
        </button>
        <IconButton icon={SunMoon} label="Switch between light and dark" onClick={switchScheme} />
        <Menu icon={Keyboard} label="Keys" isIconOnly>
          <dl class="keys">
            {KEYS.map(([keys, does]) => (
              <div key={does}>
                <dt>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{does}</dd>
              </div>
            ))}
          </dl>
        </Menu>
      </nav>
    </header>
  );
}

function Meter({ studio }: WithStudio): JSX.Element {
  const measure = studio.measure.value;
  const target = studio.workspace.value?.target;
  if (!measure || !target)
    return <div class="meter soft">{studio.problem.value ? "No size yet" : "Packing…"}</div>;
  const { size, before, revision } = measure;
  const decoder = Math.max(0, studio.build.value?.heat.decoder ?? 0);
  const isStale = studio.problem.value !== undefined || revision !== studio.preview.value?.revision;
  const { budget, unit } = target;
  const share = (part: number): string => `${(100 * part) / Math.max(size, budget)}%`;
  return (
    <div class={`meter ${size > budget ? "over" : ""}`} aria-busy={isStale} data-revision={revision}>
      <p role="status">
        <strong data-test="size">{size}</strong>
        <span class="soft">
          / {budget} {unit}
        </span>
        {before !== undefined && (
          <span class={`change ${toneOf(size - before)}`} data-test="change" title="Since the last edit">
            {formatChange(size - before)}
          </span>
        )}
        <span class="margin">{size > budget ? `${size - budget} over` : `${budget - size} to spare`}</span>
      </p>
      <div class="gauge">
        <i class="decoder" style={{ width: share(decoder) }} title="The decoder" />
        <i style={{ width: share(Math.min(size, budget) - decoder) }} />
        <i class="excess" style={{ width: share(Math.max(0, size - budget)) }} />
      </div>
    </div>
  );
}

function Share({ studio, share }: WithStudio & Required<Pick<Extras, "share">>): JSX.Element {
  const link = useSignal("");
  async function makeLink(): Promise<void> {
    link.value = "";
    const files = [...studio.files.all.peek()].map(([path, { text }]) => [studio.nameOf(path), text]);
    link.value = share(Object.fromEntries(files));
  }
  const copy = (): Promise<string> =>
    navigator.clipboard.writeText(link.peek()).then(() => "The link is copied.");
  return (
    <Menu icon={Link} label="Share" test="share" onOpen={() => studio.attempt(makeLink)}>
      <div class="ask">
        <p>The link holds the whole source. Nothing is uploaded.</p>
        <input
          readOnly
          aria-label="Link"
          data-test="share-link"
          value={link}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
        <button type="button" class="primary" disabled={!link.value} onClick={() => studio.attempt(copy)}>
          Copy
        </button>
      </div>
    </Menu>
  );
}
