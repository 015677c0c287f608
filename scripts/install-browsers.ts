// Installs the browsers that the tests need: the system's packages where it can, and downloads otherwise.
// What can't be had is no fault here: the tests name what they could not run.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { detectBrowserPlatform, install, resolveBuildId } from "@puppeteer/browsers";
import type { BrowserName } from "../src/platform/verdict.ts";
import { DOWNLOAD_FOLDER, findCommand, PLACES } from "../src/verify/browsers/find.ts";
import { missingBrowsers } from "../test/support/lacks.ts";

const BROWSER_PACKAGES: Record<BrowserName, string> = { chromium: "chromium", firefox: "firefox-esr" };

/** Firefox draws WebGL without a GPU through these. */
const DISPLAY_PACKAGES = ["xvfb", "libgl1-mesa-dri", "libegl1"];

/** A setting would win over whatever is installed. */
function wantedBrowsers(): BrowserName[] {
  return missingBrowsers().filter((name) => !process.env[PLACES[name].setting]);
}

function hasDisplay(): boolean {
  const hasEgl = readdirSync("/usr/lib").some((folder) => existsSync(`/usr/lib/${folder}/libEGL_mesa.so.0`));
  return hasEgl && Boolean(process.env.DISPLAY || findCommand("Xvfb"));
}

/** Never asks for a password, so that it can't hang a run that nobody watches. */
function aptGet(...args: string[]): boolean {
  const command = [...(process.getuid?.() === 0 ? [] : ["sudo", "-n"]), "apt-get", "-qq", ...args];
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return (
    spawnSync(command[0], command.slice(1), { stdio: ["ignore", "ignore", "inherit"], env }).status === 0
  );
}

function installPackages(): void {
  const groups = wantedBrowsers().map((name) => [BROWSER_PACKAGES[name]]);
  if (!hasDisplay()) groups.push(DISPLAY_PACKAGES);
  // Safari's engine, in which the tests run the decoders.
  if (!findCommand("jsc")) groups.push(["libjavascriptcoregtk-4.0-bin"]);
  for (const tool of ["unzip", "python3"]) if (!findCommand(tool)) groups.push([tool]);
  if (groups.length === 0) return;
  console.error(`Installing ${groups.flat().join(", ")}`);
  aptGet("update");
  // A group at a time, since not every distribution has every package.
  for (const group of groups) {
    if (!aptGet("install", "-y", "--no-install-recommends", ...group)) {
      console.error(`apt-get could not install ${group.join(", ")}.`);
    }
  }
}

async function download(name: BrowserName): Promise<void> {
  const { download: browser, setting } = PLACES[name];
  console.error(`Downloading ${name} to ${DOWNLOAD_FOLDER}`);
  try {
    const platform = detectBrowserPlatform();
    if (!platform) throw new Error("there is no build for this system");
    const buildId = await resolveBuildId(browser, platform, "stable");
    await install({ browser, buildId, cacheDir: DOWNLOAD_FOLDER });
  } catch (error) {
    console.error(`Could not download ${name} (${error}). Install it, or set ${setting} to its path.`);
  }
}

// Other systems have other programs of that name.
if (process.platform === "linux" && findCommand("apt-get")) installPackages();
for (const name of wantedBrowsers()) await download(name);
