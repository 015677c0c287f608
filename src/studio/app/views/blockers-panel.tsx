import type { JSX } from "preact";
import { Empty, PlaceLink, type WithStudio } from "./parts.tsx";

export function BlockersPanel({ studio }: WithStudio): JSX.Element {
  const build = studio.build.value;
  if (!build || studio.problem.value)
    return <Empty>What blocks the optimiser shows once the source builds.</Empty>;
  const { obstacles, apart } = build;
  if (obstacles.length + apart.length === 0)
    return <Empty>Nothing in the source blocks the optimiser, as far as it can tell.</Empty>;
  return (
    <>
      <div class="lead">
        <p class="soft">
          These places keep the optimiser from its work. Each cost is an estimate.{" "}
          <a href="manual/rewrites.html#what-blocks-the-optimiser" target="_blank" rel="noopener">
            What to do
          </a>
        </p>
      </div>
      <ul class="scroll advice">
        {obstacles.map(({ message, cost, file, line, column }) => (
          <li key={`${file} ${line} ${column} ${message}`}>
            <span class="change worse">≈{cost}</span>
            <div>
              <PlaceLink studio={studio} file={file} line={line} column={column} /> {message}.
            </div>
          </li>
        ))}
        {apart.map(({ file, line, reason }) => (
          <li key={`${file} ${line}`}>
            <span class="change same">apart</span>
            <div>
              <PlaceLink studio={studio} file={file} line={line} /> stays a script of its own: {reason}.
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}
