const { btoa } = window;

/** Two independent 32-bit mixes, quick enough for megabytes a frame. */
export function hashWords(words: ArrayLike<number>): string {
  let first = words.length;
  let second = 0x811c9dc5;
  for (let index = 0; index < words.length; index++) {
    first = Math.imul(first ^ words[index], 0x9e3779b1);
    first ^= first >>> 15;
    second = Math.imul(second + words[index], 0x85ebca6b);
    second ^= second >>> 13;
  }
  return [first, second].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

const LONGEST_TEXT = 20_000;

const FOLDER = window.location.href.replace(/[^/]*$/, "");

/** Text that is the same in every run, and of bounded length. */
export function steadyText(text: string): string {
  const steady = text.replace(/blob:\S+?[\da-f-]{36}/g, "blob:").replaceAll(FOLDER, "(folder)/");
  if (steady.length <= LONGEST_TEXT) return steady;
  return `${steady.slice(0, 100)}... ${hashText(steady)}`;
}

export function hashText(text: string): string {
  return hashWords(new TextEncoder().encode(text));
}

export function toBase64({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  let binary = "";
  for (let start = 0; start < bytes.length; start += 0x2000) {
    binary += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + 0x2000));
  }
  return btoa(binary);
}
