import type { JSX } from "preact";
import type { Search } from "../../backend.ts";
import { Empty, type WithStudio } from "./parts.tsx";
import { Plot } from "./plot.tsx";

const STATES: Record<Search["state"], string> = {
  waiting: "About to search",
  running: "Searching",
  finished: "Nothing smaller found of late",
  off: "Stopped",
};

export function SearchPanel({ studio }: WithStudio): JSX.Element {
  const build = studio.build.value;
  if (!build || studio.problem.value) return <Empty>The search starts once the source builds.</Empty>;
  const { state, points, locked, notice } = studio.search.value;
  const isOn = state === "waiting" || state === "running";
  const saved = points.length > 0 ? points[0].size - (points.at(-1)?.size ?? 0) : 0;
  const [first, minified, rewritten] = build.stages;
  const hasEdits = Object.keys(studio.files.drafts.value).length > 0;
  const facts = [
    saved > 0 && `${saved} smaller so far`,
    locked !== undefined && !hasEdits && `${locked} in the lock`,
    notice,
  ];
  return (
    <>
      <div class="lead">
        <i class="pulse" data-on={isOn} />
        <p>
          <b>{STATES[state]}</b> <span class="soft">{facts.filter(Boolean).join(" · ")}</span>
        </p>
        <button
          type="button"
          class="outlined"
          onClick={() => studio.notices.attempt(() => studio.backend.setSearching(!isOn))}
        >
          {isOn ? "Stop" : "Search on"}
        </button>
      </div>
      <Plot
        label="The search"
        points={
          points.length > 0
            ? points.map(({ seconds, size }) => ({ at: seconds, size }))
            : [{ at: 0, size: build.size }]
        }
        budget={studio.workspace.value?.target?.budget}
        ends={["0 s", `${Math.round(points.at(-1)?.seconds ?? 0)} s`]}
      />
      <ol class="stages">
        {[first, minified, rewritten, { name: `packed by ${build.packer}`, bytes: build.size }].map(
          ({ name, bytes }) => (
            <li key={name}>
              <b>{bytes}</b> {name}
            </li>
          ),
        )}
      </ol>
    </>
  );
}
