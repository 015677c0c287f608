import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { Browser, Cache } from "@puppeteer/browsers";
import type { BrowserName } from "../../platform/verdict.ts";

/** Where `scripts/install-browsers.ts` puts browsers that the system has no package for. */
export const DOWNLOAD_FOLDER = join(homedir(), ".cache", "bytekiln", "browsers");

interface Places {
  setting: string;
  commands: string[];
  /** Under an Applications folder. */
  mac: string[];
  /** Under a folder of programs. */
  windows: string[];
  download: Browser;
}

export const PLACES: Record<BrowserName, Places> = {
  chromium: {
    setting: "BYTEKILN_CHROMIUM",
    commands: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"],
    mac: ["Chromium", "Google Chrome", "Microsoft Edge"].map((name) => `${name}.app/Contents/MacOS/${name}`),
    windows: [
      "Chromium/Application/chrome.exe",
      "Google/Chrome/Application/chrome.exe",
      "Microsoft/Edge/Application/msedge.exe",
    ],
    download: Browser.CHROME,
  },
  firefox: {
    setting: "BYTEKILN_FIREFOX",
    commands: ["firefox", "firefox-esr"],
    mac: ["Firefox.app/Contents/MacOS/firefox"],
    windows: ["Mozilla Firefox/firefox.exe"],
    download: Browser.FIREFOX,
  },
};

/** The browser that a setting names, or else the first on the PATH, in the usual places, or downloaded. */
export function findBrowser(name: BrowserName, environment = process.env): string | undefined {
  const { setting, commands, mac, windows, download } = PLACES[name];
  const chosen = environment[setting];
  if (chosen && !isProgram(chosen)) throw new Error(`${setting} is ${chosen}, which is not a program`);
  if (chosen) return chosen;

  const { PROGRAMFILES, "PROGRAMFILES(X86)": programFiles32, LOCALAPPDATA } = environment;
  const downloaded = new Cache(DOWNLOAD_FOLDER)
    .getInstalledBrowsers()
    .filter(({ browser }) => browser === download);
  return [
    ...onPath(commands, environment),
    ...within(["/Applications", join(homedir(), "Applications")], mac),
    ...within([PROGRAMFILES, programFiles32, LOCALAPPDATA], windows),
    ...downloaded.map(({ executablePath }) => executablePath),
  ].find(isProgram);
}

export function findCommand(command: string): string | undefined {
  return onPath([command], process.env).find(isProgram);
}

function onPath(commands: string[], environment: NodeJS.ProcessEnv): string[] {
  const files = process.platform === "win32" ? commands.map((command) => `${command}.exe`) : commands;
  return within(environment.PATH?.split(delimiter) ?? [], files);
}

function within(folders: (string | undefined)[], files: string[]): string[] {
  return files.flatMap((file) => folders.flatMap((folder) => (folder ? [join(folder, file)] : [])));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
