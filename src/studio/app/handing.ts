// What the buttons give the user: the file, its text, a verdict, a film or the whole project.
import { strToU8, zipSync } from "fflate";
import { isConvincing, reachSentence, verdictSentences } from "../../report/verdict-sentences.ts";
import type { CaptureFormat, Contents, Download } from "../backend.ts";
import { recordingText } from "./captures.ts";
import type { Notice } from "./notices.ts";
import type { Studio } from "./studio.ts";

const PACKING = "Packing the file…";

export function hand({ name, bytes }: Pick<Download, "name" | "bytes">): void {
  const href = URL.createObjectURL(new Blob([Uint8Array.from(bytes)], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The last keystroke may not have been sent yet. */
async function bestFile(studio: Studio): Promise<Download> {
  await studio.compile();
  return studio.backend.download();
}

function noticeOn(studio: Studio, done: string, { notices }: Download): Notice {
  const action = studio.isOverBudget.peek()
    ? { label: "Fit it", run: () => studio.showPanel("Fit") }
    : undefined;
  return { text: [done, ...notices].join(" "), kind: notices.length > 0 ? "warning" : "done", action };
}

export function download(studio: Studio): Promise<void> {
  return studio.notices.attempt(async () => {
    const file = await bestFile(studio);
    hand(file);
    return noticeOn(studio, `${file.name} is downloaded.`, file);
  }, PACKING);
}

export function copyEntry(studio: Studio): Promise<void> {
  return studio.notices.attempt(async () => {
    const file = bestFile(studio);
    const text = file.then(({ bytes }) => new Blob([Uint8Array.from(bytes)], { type: "text/plain" }));
    // Asked for at once, since a browser allows it only just after the click.
    const copying = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    await Promise.allSettled([copying, text]);
    const notice = noticeOn(studio, "The entry is copied.", await file);
    await copying;
    return notice;
  }, PACKING);
}

export function verify(studio: Studio): Promise<void> {
  return studio.notices.attempt(async () => {
    const texts = studio.texts.peek();
    await studio.compile();
    const verification = await studio.backend.verify();
    const { verified, notes, reach, serial } = verification;
    if (verified.length === 0) throw new Error(notes.join(" ") || "Not verified.");
    const sentences = verdictSentences(verified, verification, (path) => studio.nameOf(path));
    return {
      text: [...sentences, ...(reach ? [reachSentence(reach)] : []), ...notes].join(" "),
      kind: isConvincing(verification) ? "outcome" : "warning",
      holds: () =>
        studio.texts.value === texts && studio.isFresh.value && studio.build.value?.serial === serial,
    };
  }, "Replaying the file beside its source…");
}

export function record(studio: Studio, format: CaptureFormat): Promise<void> {
  return studio.notices.attempt(
    async () => {
      await studio.compile();
      const made = await studio.backend.capture(format);
      hand(made);
      return made.notices.length > 0 ? { text: made.notices.join(" "), kind: "warning" } : undefined;
    },
    recordingText(format, 0),
  );
}

/** All the project's files, with the unsaved edits. */
export async function contentsOf(studio: Studio): Promise<Contents> {
  const drafts = Object.entries(studio.files.drafts.peek()).map(([path, text]) => [
    studio.nameOf(path),
    strToU8(text),
  ]);
  return { ...(await studio.backend.contents()), ...Object.fromEntries(drafts) };
}

export function downloadProject(studio: Studio, name: string): Promise<void> {
  return studio.notices.attempt(async () =>
    hand({ name: `${name}-source.zip`, bytes: zipSync(await contentsOf(studio)) }),
  );
}
