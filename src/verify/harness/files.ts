// A file is known by its bytes, since a build may move it into the page.
import { hashWords } from "./encoding.ts";

const { fetch, location } = window;
const hashes = new Map<string, Promise<string>>();

export function hashFile(address: string): Promise<string> {
  // It would stand for the page itself.
  if (address === "") return Promise.resolve("no file");
  const { href, protocol, origin } = URL.parse(address, document.baseURI) ?? location;
  if (protocol.startsWith("http") && origin !== location.origin) return Promise.resolve(href);
  const hash =
    hashes.get(href) ??
    fetch(href)
      .then(async (response) => hashWords(new Uint8Array(await response.arrayBuffer())))
      .catch(() => "an unreadable file");
  hashes.set(href, hash);
  return hash;
}
