import type { JSX } from "preact";
import { formatCost } from "../format.ts";
import { Empty, type WithStudio } from "./parts.tsx";

export function CostsPanel({ studio }: WithStudio): JSX.Element {
  const build = studio.build.value;
  if (!build) return <Empty>The costs come with the first build.</Empty>;
  const { size, files, functions, decoder, generated, page } = build.heat;
  const most = Math.max(decoder, generated, ...[...files, ...page].map(({ cost }) => cost));
  const cells = (cost: number): JSX.Element => (
    <>
      <td class="share">
        <i style={{ width: `${(100 * Math.max(0, cost)) / most}%` }} />
      </td>
      <td data-cost={cost}>{formatCost(cost)}</td>
      <td class="soft">{Math.round((100 * cost) / (size || 1))}%</td>
    </>
  );
  return (
    <div class="scroll">
      <table class="costs">
        {files.map(({ path, cost }, index) => (
          <tbody key={path} hidden={cost === 0 && studio.textOf(path) === undefined}>
            <tr class="part">
              <th scope="row">
                <button type="button" class="link" onClick={() => studio.choose(path)}>
                  {studio.nameOf(path)}
                </button>
              </th>
              {cells(cost)}
            </tr>
            {functions
              .filter(({ file }) => file === index)
              .map(({ name, start, line, cost }) => (
                <tr key={`${name} ${start}`}>
                  <th scope="row">
                    <button
                      type="button"
                      class="link"
                      onClick={() => studio.reveal({ path, start, end: start })}
                    >
                      {name ? <code>{name}</code> : "top level"}
                    </button>
                    {name && <span class="soft"> :{line}</span>}
                  </th>
                  {cells(cost)}
                </tr>
              ))}
          </tbody>
        ))}
        <tbody class="ours">
          {page.map(({ name, cost }) => (
            <tr key={name} class="part">
              <th scope="row">{name[0].toUpperCase() + name.slice(1)}</th>
              {cells(cost)}
            </tr>
          ))}
          {generated > 0 && (
            <tr class="part">
              <th scope="row">Generated code</th>
              {cells(generated)}
            </tr>
          )}
          <tr class="part">
            <th scope="row">
              Decoder <span class="soft">{build.packer}</span>
            </th>
            {cells(decoder)}
          </tr>
        </tbody>
        <tfoot>
          <tr>
            <th scope="row" colSpan={2}>
              All {studio.workspace.value?.target?.unit}
            </th>
            <td>{formatCost(size)}</td>
            <td />
          </tr>
        </tfoot>
      </table>
    </div>
  );
}
