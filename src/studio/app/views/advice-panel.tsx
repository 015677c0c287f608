import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Advice } from "../../../report/heat-types.ts";
import { withAdvice } from "../editor/advice-edits.ts";
import { formatChange } from "../format.ts";
import type { Studio } from "../studio.ts";
import { Empty, type WithStudio } from "./parts.tsx";

const KINDS: Record<Advice["kind"], string> = {
  repeat: "Near repeat",
  about: "Tolerance",
  round: "Rounding",
  fragile: "Fragile trick",
};

type Edit = [path: string, text: string];

/** The edits that follow this advice, in the files whose text is still the one that it was given on. */
function replacing(studio: Studio, advice: Advice[]): Edit[] {
  return (studio.build.value?.heat.files ?? []).flatMap(({ path, text }): Edit[] => {
    const own = advice.filter(
      ({ places: [place], replacement }) => place.path === path && replacement !== undefined,
    );
    const isCurrent = studio.textOf(path) === text;
    return own.length > 0 && isCurrent ? [[path, withAdvice(text, own)]] : [];
  });
}

function Apply({
  studio,
  advice,
  label,
}: WithStudio & { advice: Advice[]; label: string }): JSX.Element | null {
  const [{ allow, places }] = advice;
  const edits = replacing(studio, advice);
  if (!allow && edits.length === 0) return null;
  function apply(): void {
    // First, so that the cursor moves with the edit, and the keyboard can undo it.
    if (!allow) studio.reveal(places[0]);
    const notice = studio.change(allow ? `${allow} is allowed.` : "The advice is applied.", () => {
      if (allow) studio.settings.edit({ allow: [...studio.settings.allowed.peek(), ...allow.split(",")] });
      for (const edit of edits) studio.edit(...edit);
    });
    studio.notices.show(notice);
  }
  return (
    <button type="button" class="outlined" onClick={apply}>
      {label}
    </button>
  );
}

export function AdvicePanel({ studio }: WithStudio): JSX.Element {
  const abilities = studio.abilities.value;
  useEffect(() => {
    const setAdvising = (isOn: boolean): void => void studio.backend.setAdvising(isOn).catch(() => {});
    setAdvising(true);
    return () => setAdvising(false);
  }, [studio, abilities]);
  if (studio.problem.value) return <Empty>Advice comes once the source builds.</Empty>;
  const { items, isComplete } = studio.advice.value;
  if (isComplete && items.length === 0)
    return <Empty>None of the changes that were tried makes the file smaller.</Empty>;
  const tolerances = items.filter(({ kind }) => kind === "about");
  return (
    <>
      <div class="lead">
        <i class="pulse" data-on={!isComplete} />
        <p class="soft">
          {isComplete
            ? "Each edit's saving was measured by itself, by building with it."
            : "Building with one change after another…"}
        </p>
        {tolerances.length > 1 && (
          <Apply studio={studio} advice={tolerances} label={`Apply ${tolerances.length} tolerances`} />
        )}
      </div>
      <ul class="scroll advice">
        {items.map((advice) => {
          return (
            <li key={`${advice.message} ${advice.places[0]?.start}`}>
              <span class="change better">{formatChange(-advice.saves)}</span>
              <div>
                <p>{advice.message}</p>
                <p class="places">
                  {KINDS[advice.kind]}
                  {advice.places.map((place) => (
                    <button
                      key={`${place.path} ${place.start}`}
                      type="button"
                      class="link"
                      onClick={() => studio.reveal(place)}
                    >
                      {studio.nameOf(place.path)}:{place.line}
                    </button>
                  ))}
                </p>
              </div>
              <Apply studio={studio} advice={[advice]} label="Apply" />
            </li>
          );
        })}
      </ul>
    </>
  );
}
