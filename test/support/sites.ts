import type { Site } from "../../src/platform/site.ts";

/** A site of one page, given as text or bytes, and any files beside it. */
export function pageSite(
  page: string | Uint8Array,
  via: Site["via"] = "http",
  others: Record<string, string | Uint8Array> = {},
): Site {
  const files = Object.entries({ "index.html": page, ...others }).map(([path, content]) => [
    path,
    { bytes: typeof content === "string" ? new TextEncoder().encode(content) : content },
  ]);
  return { via, files: Object.fromEntries(files) };
}
