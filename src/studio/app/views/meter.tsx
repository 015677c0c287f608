import type { JSX } from "preact";
import { formatChange, toneOf } from "../format.ts";
import type { WithStudio } from "./parts.tsx";

export function Meter({ studio }: WithStudio): JSX.Element {
  const measure = studio.measure.value;
  const target = studio.workspace.value?.target;
  if (!measure || !target)
    return <div class="meter soft">{studio.problem.value ? "No size yet" : "Packing…"}</div>;
  const { before, revision } = measure;
  const estimate = studio.estimate.value;
  const size = estimate ?? measure.size;
  const decoder = Math.max(0, studio.build.value?.heat.decoder ?? 0);
  const isStale =
    estimate !== undefined ||
    studio.problem.value !== undefined ||
    revision !== studio.preview.value?.revision;
  const isUnsearched = !isStale && studio.search.value.caughtUpWith !== revision;
  const { budget, unit } = target;
  const share = (part: number): string => `${(100 * part) / Math.max(size, budget)}%`;
  return (
    <div class={`meter ${size > budget ? "over" : ""}`} aria-busy={isStale} data-revision={revision}>
      <p role="status">
        {estimate === undefined ? (
          <strong data-test="size">{size}</strong>
        ) : (
          <strong data-test="estimate" class="estimate" title="An estimate. The exact size is on its way.">
            {size}
          </strong>
        )}
        <span class="soft">
          / {budget} {unit}
        </span>
        {before !== undefined && (
          <span class={`change ${toneOf(size - before)}`} data-test="change" title="Since the last edit">
            {formatChange(size - before)}
          </span>
        )}
        {isUnsearched && (
          <span
            class="unsearched"
            data-test="unsearched"
            title="Earlier choices were replayed. A search may find less."
          >
            not searched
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
