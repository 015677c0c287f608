// What MDN's compatibility data (CC0) says that browsers have.
import { createRequire } from "node:module";
import type { BrowserName, CompatData, Identifier } from "@mdn/browser-compat-data";

export const compat: CompatData = createRequire(import.meta.url)("@mdn/browser-compat-data");

const BROWSERS: BrowserName[] = [
  "chrome",
  "chrome_android",
  "firefox",
  "firefox_android",
  "safari",
  "safari_ios",
];

/** A program may well test for a member that is younger. */
const SETTLED_BY = "2022";

/** Whether every browser has had the feature for years, under its own name and with no flag. */
export function isEverywhere(feature: Identifier | undefined): boolean {
  const { support, status } = feature?.__compat ?? {};
  return BROWSERS.every((browser) => {
    const [latest, ...earlier] = [support?.[browser] ?? []].flat();
    if (!latest || latest.version_removed || latest.partial_implementation || !status?.standard_track)
      return false;
    return [latest, ...earlier].some(({ version_added: version, flags, prefix, alternative_name: other }) => {
      const date = version && compat.browsers[browser].releases[version.replace("≤", "")]?.release_date;
      return date && date < SETTLED_BY && !flags && !prefix && !other;
    });
  });
}

/** The names of a feature's members, the prefixed and the former ones too. Handlers are left out. */
export function memberNames(feature: Identifier | undefined, suffix = ""): string[] {
  return Object.entries(feature ?? {}).flatMap(([key, member]) => {
    const name = key.slice(0, key.length - suffix.length);
    if (!key.endsWith(suffix) || !/^(?:[a-zA-Z][a-zA-Z\d]*|[A-Z\d_]+)$/.test(name)) return [];
    const statements = Object.values((member as Identifier).__compat?.support ?? {}).flat();
    return [name, ...statements.flatMap(({ alternative_name: other }) => other ?? [])];
  });
}
