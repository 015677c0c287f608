// A Windows batch file that serves the Brotli stream at its own end to the default browser, once. The technique is
// that of Muhmac's Felid and of Bercon's Incendium.
import type { Json } from "../../search/contract.ts";
import { joinBytes, toLatin1 } from "../bytes.ts";
import { type Packed, type Packer, type PackJob, packedFile } from "../packer.ts";
import { StagedScorer } from "../page/staged.ts";
import { BARE_PAGE } from "../page/staging.ts";

const TYPE = "$r.ContentType='text/html';";

/** The starts by which a browser knows a page that has no type, from the MIME Sniffing standard. */
const SNIFFED =
  /^[\t\n\f\r ]*<(?:!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p|!--)[ >]/i;

/** For Windows PowerShell 5.1, which every Windows since 10 has. `exit` keeps `cmd` from reading on. */
function launcherOf(size: number, isTyped: boolean): string {
  const steps = [
    "$l=[Net.HttpListener]::new();",
    "$l.Prefixes.Add(($u='http://localhost:99/'));",
    "$l.Start();start $u;",
    "($r=$l.GetContext().Response).AddHeader('Content-Encoding','br');",
    isTyped ? TYPE : "",
    `$r.Close((gc '%~f0' -en Byte)[-${size}..-1],1)`,
  ];
  return `powershell -c "${steps.join("")}"&exit/b\n`;
}

/** What the launcher sends. Throws for a file that has none of ours. */
export function servedBy(file: Uint8Array): { stream: Uint8Array; type: string } {
  const end = file.indexOf(10) + 1;
  const line = toLatin1(file.subarray(0, end));
  const isTyped = line.includes(TYPE);
  if (line !== launcherOf(file.length - end, isTyped)) throw new Error("it doesn't start with our launcher");
  return { stream: file.subarray(end), type: isTyped ? "text/html" : "" };
}

/** A packer of Brotli streams, with the launcher before its file. */
export function launched(packer: Packer): Packer {
  // A browser knows a page by this tag, which costs less than naming the type.
  const inner = (job: PackJob): PackJob => ({ ...job, page: job.page ?? { ...BARE_PAGE, markup: "<body>" } });
  function pack(job: PackJob, tuning: Json): Packed {
    const { file, costs, markup } = packer.pack(inner(job), tuning);
    const isTyped = !SNIFFED.test(toLatin1(job.codecs.unbrotli(file).subarray(0, 99)));
    return { ...packedFile(joinBytes(launcherOf(file.length, isTyped), file), costs), markup };
  }
  return {
    ...packer,
    open(job, tuning) {
      const scorer = packer.open(inner(job), tuning);
      const exact = (text: string, saved: Json): number => pack({ ...job, text }, saved).file.length;
      return scorer && new StagedScorer(scorer, job.text, { overhead: launcherOf(999, false).length, exact });
    },
    pack,
    unpack: (file, job) => packer.unpack(servedBy(file).stream, inner(job)),
  };
}
