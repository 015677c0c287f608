import { QUOTES } from "../pasted/literal.ts";
import { type Shape, shapeBytes, shapesFor } from "./shapes.ts";

/** What the decoder costs for the texts that use one set of characters. */
export interface Prices {
  shapes: Shape[];
  /** By quote, then by number of tokens: the bytes of the shortest loop. */
  loops: number[][];
  /** The most tokens that any decoder can have. */
  capacity: number;
}

const MOST_REMEMBERED = 2000;

/** Works out prices, and remembers them: a search meets the same few sets of characters again and again. */
export class PriceList {
  private readonly known = new Map<string, Prices>();
  private readonly used = new Uint8Array(128 + 16);
  /** How many sets had to be worked out. */
  misses = 0;

  of(text: Int32Array): Prices {
    const used = this.used.fill(0);
    for (let index = 0; index < text.length; index++) used[Math.min(text[index], 128)] = 1;
    let key = "";
    for (let start = 0; start < used.length; start += 16) {
      let bits = 0;
      for (let code = start; code < start + 16; code++) bits = 2 * bits + used[code];
      key += String.fromCharCode(bits);
    }
    let prices = this.known.get(key);
    if (!prices) {
      if (this.known.size >= MOST_REMEMBERED) this.known.clear();
      prices = pricesFor(used);
      this.known.set(key, prices);
      this.misses++;
    }
    return prices;
  }
}

function pricesFor(used: Uint8Array): Prices {
  const byQuote = QUOTES.map((quote) => shapesFor(used, quote));
  const capacity = Math.max(...byQuote.map(([list]) => list.room));
  const loops = byQuote.map((shapes) => {
    const bytes = new Array<number>(capacity + 1).fill(Infinity);
    for (const shape of shapes) {
      for (let count = 0; count <= shape.room; count++) {
        bytes[count] = Math.min(bytes[count], shapeBytes(shape, count));
      }
    }
    return bytes;
  });
  return { shapes: byQuote.flat(), loops, capacity };
}
