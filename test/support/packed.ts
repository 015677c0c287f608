// Decoders in the manner of the packers that entries use. Each is written here, and stands for its kind.
import { encode } from "fast-png";
import { deflateSync } from "fflate";
import { joinBytes, toUtf8 } from "../../src/packers/bytes.ts";

/** Statements that leave the text in `_`, by putting a phrase back for its token. */
export function crushed(text: string, launch = "eval(_)"): string {
  const payload = JSON.stringify(`o\x01${text.replaceAll("o", "\x01")}`);
  return `for(_=${payload};G=/[\\x01]/.exec(_);)with(_.split(G))_=join(shift());${launch}`;
}

/** An expression for the text that leaves no globals, as a made function with a large table. */
export function shifted(text: string, last = "return C"): string {
  const payload = JSON.stringify([...text.padEnd(300)].map((unit) => unit.charCodeAt(0) + 1).join());
  const body = `C=String.fromCharCode(...M.split(',').map(e=>e-t[9]));${last}`;
  return `Function(...'MtC',${JSON.stringify(body)})(${payload},new Uint16Array(1e5).fill(1))`;
}

/** A dweet with two characters in each code point. */
export function paired(text: string): string {
  const pairs = (text.length % 2 ? `${text} ` : text).replace(/./g, (unit, at) =>
    String.fromCharCode((at % 2 ? 0xdc00 : 0xd800) + unit.charCodeAt(0)),
  );
  return `eval(unescape(escape\`${pairs}\`.replace(/u../g,'')))`;
}

/** A grey PNG of the text, with the markup in a chunk, and neither checksums nor an end. */
export function pngPage(text: string, markup: string): Uint8Array {
  const data = joinBytes(text, [0]);
  const image = encode({ width: data.length, height: 1, data, channels: 1 }, { zlib: { level: 9 } });
  const length = [0, 0, (markup.length - 4) >> 8, (markup.length - 4) & 255];
  return joinBytes(image.subarray(0, 33), length, "boOt", markup, image.subarray(33, -16));
}

/** A page that inflates what follows its markup. */
export function streamPage(text: string): Uint8Array {
  const inflate =
    "new Response(t.slice(999).stream().pipeThrough(new DecompressionStream('deflate-raw'))).text()";
  const markup = `<canvas id=c></canvas><svg onload="fetch\`#\`.then(t=>t.blob()).then(t=>${inflate}).then(eval)"><!--`;
  return joinBytes(markup.replace("999", String(markup.length)), deflateSync(toUtf8(text)));
}
