import { signal, useSignal } from "@preact/signals";
import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { AdvicePanel } from "./advice-panel.tsx";
import { BlockersPanel } from "./blockers-panel.tsx";
import { CostsPanel } from "./costs-panel.tsx";
import { EditorPane } from "./editor-pane.tsx";
import { FitPanel } from "./fit-panel.tsx";
import { Header } from "./header.tsx";
import { HistoryPanel } from "./history-panel.tsx";
import { MinifiedPanel } from "./minified-panel.tsx";
import { IconButton, Tabs, type WithAll, type WithStudio } from "./parts.tsx";
import { SearchPanel } from "./search-panel.tsx";
import { SoundPanel } from "./sound-panel.tsx";
import { StagePane } from "./stage-pane.tsx";
import { DropZone, Start } from "./start.tsx";

const PANELS = {
  Minified: MinifiedPanel,
  Costs: CostsPanel,
  Search: SearchPanel,
  Advice: AdvicePanel,
  Blockers: BlockersPanel,
  Fit: FitPanel,
  History: HistoryPanel,
  Sound: SoundPanel,
};
type PanelName = keyof typeof PANELS;

const NOTICE_MILLISECONDS = 5000;
/** The editor's share of the width, in hundredths. */
const SHARES = { least: 25, most: 70, step: 2 };

const wideQuery = matchMedia("(min-width: 1700px)");
const isWide = signal(wideQuery.matches);
wideQuery.addEventListener("change", ({ matches }) => {
  isWide.value = matches;
});

export function App(props: WithAll): JSX.Element {
  const { studio } = props;
  const chosenShare = useSignal<number | undefined>(undefined);
  const share = chosenShare.value ?? (isWide.value ? 42 : 56);
  const setShare = (wanted: number): void => {
    chosenShare.value = Math.round(Math.max(SHARES.least, Math.min(SHARES.most, wanted)) * 10) / 10;
  };
  return (
    <div class="studio">
      <Header {...props} />
      <main class={isWide.value ? "wide" : ""} style={{ "--share": `${share}%` }}>
        <EditorPane {...props} />
        <hr
          class="divider"
          tabIndex={0}
          aria-label="Width of the editor"
          aria-orientation="vertical"
          aria-valuenow={share}
          onKeyDown={({ key }) =>
            setShare(share + SHARES.step * ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0))
          }
          onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
          onPointerMove={({ currentTarget, pointerId, clientX }) =>
            currentTarget.hasPointerCapture(pointerId) && setShare((100 * clientX) / innerWidth)
          }
        />
        <StagePane studio={studio} />
        {isWide.value ? (
          <>
            <Panels studio={studio} area="text" names={["Minified"]} />
            <Panels studio={studio} area="costs" names={["Costs", "Blockers"]} />
            <Panels studio={studio} area="more" names={["Search", "Advice", "Fit", "History", "Sound"]} />
          </>
        ) : (
          <Panels studio={studio} area="more" names={Object.keys(PANELS) as PanelName[]} />
        )}
      </main>
      <Notice studio={studio} />
      <Start {...props} />
      <DropZone {...props} />
    </div>
  );
}

function Panels({ studio, area, names }: WithStudio & { area: string; names: PanelName[] }): JSX.Element {
  const chosen = useSignal(names[0]);
  const wanted = studio.wantedPanel.value;
  const pane = useRef<HTMLElement>(null);
  useEffect(() => {
    const name = names.find((own) => own === wanted?.name);
    if (!name) return;
    chosen.value = name;
    pane.current?.scrollIntoView({ block: "nearest" });
  }, [wanted]);
  const blockers = studio.build.value?.obstacles.length;
  const Panel = PANELS[chosen.value];
  return (
    <section ref={pane} class="pane" style={{ gridArea: area }}>
      <div class="bar">
        <Tabs
          label="Details"
          class="tabs"
          names={names}
          chosen={chosen.value}
          show={(name) =>
            name === "Blockers" && blockers ? (
              <>
                {name}
                <small class="count">{blockers}</small>
              </>
            ) : (
              name
            )
          }
          onChoose={(name) => {
            chosen.value = name;
          }}
        />
      </div>
      <div class="panel" role="tabpanel" aria-label={chosen.value}>
        <Panel studio={studio} />
      </div>
    </section>
  );
}

function Notice({ studio }: WithStudio): JSX.Element {
  const notice = studio.notices.current.value;
  const dismiss = (): void => {
    studio.notices.current.value = undefined;
  };
  useEffect(() => {
    const timer = notice?.kind === "done" ? setTimeout(dismiss, NOTICE_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div role="status" class="notices">
      {!studio.isConnected.value && (
        <p class="notice failed">bytekiln dev is not running. Your edits wait here until it is back.</p>
      )}
      {notice && (
        <p class={`notice ${notice.kind}`} data-test="notice">
          <span>{notice.text}</span>
          {notice.action && (
            <button
              type="button"
              class="outlined"
              onClick={() => {
                dismiss();
                notice.action?.run();
              }}
            >
              {notice.action.label}
            </button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </p>
      )}
    </div>
  );
}
