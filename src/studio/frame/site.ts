// The frame has no server and no origin. This gives a page what it would have had from them.
import { lookup } from "mrmime";
import type { Site } from "../../platform/site.ts";
import { toBase64 } from "../../verify/harness/encoding.ts";
import { wrapAccessor, wrapMethod } from "../../verify/harness/patch.ts";

const PAGE = "index.html";
const IN_MARKUP = /((?:\s(?:src|href|poster)=|url\()["']?)([^\s"'<>)]+)/g;

/** Makes the site's files reachable by their relative addresses, and gives the text of its page. */
export function hostSite({ files }: Site): string {
  const folder = new URL(".", document.baseURI).href;
  const addresses = new Map<string, string>();
  for (const [name, { bytes }] of Object.entries(files)) {
    const type = lookup(name) ?? "application/octet-stream";
    const charset = type.includes("javascript") ? ";charset=utf-8" : "";
    addresses.set(new URL(name, folder).href, `data:${type}${charset};base64,${toBase64(bytes)}`);
  }
  const localise = (address: unknown): unknown => {
    const isText = typeof address === "string" || Array.isArray(address);
    const url = isText ? URL.parse(String(address), folder + PAGE) : null;
    return (url && addresses.get(url.href.split(/[?#]/)[0])) ?? address;
  };

  const charset = charsetOf(files[PAGE]);
  wrapMethod(window, "fetch", (_self, [address, ...rest], original) =>
    original(localise(inCharset(address, charset)), ...rest),
  );
  wrapMethod(XMLHttpRequest.prototype, "open", (_self, [method, address, ...rest], original) =>
    original(method, localise(address), ...rest),
  );
  for (const { prototype } of [HTMLImageElement, HTMLScriptElement, HTMLMediaElement, HTMLSourceElement]) {
    wrapAccessor(prototype, "src", { set: (_self, [address], original) => original(localise(address)) });
  }
  window.Audio = new Proxy(Audio, {
    construct: (target, args, subclass) => Reflect.construct(target, args.map(localise), subclass),
  });
  wrapMethod(Document.prototype, "write", (_self, parts, original) =>
    original(
      parts.join("").replace(IN_MARKUP, (whole, lead: string, address: string) =>
        // Only an image means the page itself by `#`.
        /^[#?]/.test(address) && !lead.includes("src") ? whole : lead + localise(address),
      ),
    ),
  );
  const text = JSON.stringify({ imports: Object.fromEntries(addresses) });
  document.head.append(Object.assign(document.createElement("script"), { type: "importmap", text }));
  lendStorage();
  return new TextDecoder(charset).decode(files[PAGE].bytes);
}

function charsetOf({ bytes, headers }: Site["files"][string]): string {
  const start = new TextDecoder("latin1").decode(bytes.subarray(0, 1024));
  if (start.startsWith("\xef\xbb\xbf")) return "utf-8";
  const declared = /charset=["']?([\w-]+)/i;
  const meta = /<meta[^>]*charset[^>]*/i.exec(start)?.[0];
  return (declared.exec(headers?.["content-type"] ?? "") ?? declared.exec(meta ?? ""))?.[1] ?? "latin1";
}

/** A packed page may keep its bytes in a link's query, which this frame has encoded as UTF-8 instead. */
function inCharset(address: unknown, charset: string): unknown {
  if (typeof address !== "string" || !address.startsWith("data:http") || /^utf/i.test(charset))
    return address;
  const characters = new TextDecoder(charset).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  return address.replace(/%[c-e][\da-f](%[89ab][\da-f])+/gi, (escapes) => {
    return `%${characters.indexOf(decodeURIComponent(escapes)).toString(16)}`;
  });
}

/** Without an origin, a page that touches its storage would throw. This one lasts for the run. */
function lendStorage(): void {
  for (const name of ["localStorage", "sessionStorage"]) {
    const items: Record<string, string> = Object.create({
      getItem: (key: string) => (Object.hasOwn(items, key) ? items[key] : null),
      setItem: (key: string, value: unknown) => void Reflect.set(items, key, String(value)),
      removeItem: (key: string) => void Reflect.deleteProperty(items, key),
      key: (index: number) => Object.keys(items)[index] ?? null,
      clear() {
        for (const key of Object.keys(items)) delete items[key];
      },
      get length() {
        return Object.keys(items).length;
      },
    });
    const value = new Proxy(items, { set: (target, key, item) => Reflect.set(target, key, String(item)) });
    Object.defineProperty(window, name, { value });
  }
}
