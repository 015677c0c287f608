import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { type Browser, defaultArgs, type LaunchOptions, launch } from "puppeteer-core";
import { onExit } from "signal-exit";
import type { BrowserName } from "../../platform/verdict.ts";
import { VIEWPORT } from "../../replay/protocol.ts";
import { findBrowser, findCommand, PLACES } from "./find.ts";
import { logLaunch } from "./log.ts";
import { type RendererSettings, rendererOf, softwareRenderer } from "./renderer.ts";
import { tethered } from "./tether.ts";
import { startWatchdog } from "./watchdog.ts";

const START_SECONDS = 60;
const END_SECONDS = 5;

/** The programs whose software renderer gave no WebGL, so that they are started only once from then on. */
const withoutSoftwareRenderer = new Set<string>();

export interface LaunchSettings {
  /** A loopback port that gets every request, so that nothing else on the network can be reached. */
  proxyPort: number;
  /** Lets a page from disk read files, in Chromium. */
  fileAccess?: boolean;
  /** Gives Chromium WebGPU. */
  webgpu?: boolean;
  /** Ends the browser, even one that is still starting. */
  signal?: AbortSignal;
}

export interface LaunchedBrowser {
  browser: Browser;
  /** A temporary folder that goes when the browser does. */
  folder: string;
  /** What draws its WebGL. Undefined if it has none. */
  renderer: string | undefined;
  /** Kills rather than asks, so that it works on a hung browser too. The profile is not worth saving. Never rejects. */
  close(): Promise<void>;
}

export async function launchBrowser(name: BrowserName, settings: LaunchSettings): Promise<LaunchedBrowser> {
  let path: string | undefined;
  try {
    path = findBrowser(name);
    if (!path) throw new Error(`not found. Install it, or set ${PLACES[name].setting} to its path`);
    const launched = await startWithBestRenderer(name, path, settings);
    logLaunch({ browser: name, path, renderer: launched.renderer });
    return launched;
  } catch (error) {
    logLaunch({ browser: name, path, failure: String(error) });
    throw error;
  }
}

/** Not every build of a browser has its software renderer, and a GPU is better than no WebGL. */
async function startWithBestRenderer(
  name: BrowserName,
  path: string,
  settings: LaunchSettings,
): Promise<LaunchedBrowser> {
  const software = softwareRenderer(name, settings.webgpu);
  if (software && !withoutSoftwareRenderer.has(path)) {
    const launched = await start(name, path, settings, software);
    if (launched.renderer) return launched;
    withoutSoftwareRenderer.add(path);
    await launched.close();
  }
  return start(name, path, settings, {});
}

async function start(
  name: BrowserName,
  executablePath: string,
  settings: LaunchSettings,
  renderer: RendererSettings,
): Promise<LaunchedBrowser> {
  settings.signal?.throwIfAborted();

  // Named first and made later, so that it is never there without its watchdog.
  const folder = join(tmpdir(), `bytekiln-${randomBytes(6).toString("hex")}`);
  const killer = new AbortController();
  const children: ChildProcess[] = [];
  const watchdog = startWatchdog(folder);
  const adopt = (child: ChildProcess): void => void children.push(child);
  const kill = () => killer.abort();
  const forgetExit = onExit(() => {
    kill();
    watchdog.remove();
  });
  settings.signal?.addEventListener("abort", kill);

  async function close(): Promise<void> {
    const exits = children.map(letGo);
    kill();
    await Promise.all(exits);
    watchdog.remove();
    forgetExit();
    settings.signal?.removeEventListener("abort", kill);
  }

  // Puppeteer gives the process only once the browser answers, and `close` waits for one that never did too.
  function adoptBrowser(message: unknown): void {
    const child = (message as { process: ChildProcess }).process;
    child.once("spawn", () => child.spawnargs.some((word) => word.includes(profile)) && adopt(child));
  }
  const profile = join(folder, "profile");
  const late = new Error(`it did not start within ${START_SECONDS} seconds`);
  const timer = setTimeout(() => killer.abort(late), START_SECONDS * 1000);
  subscribe("child_process", adoptBrowser);
  try {
    mkdirSync(folder, { mode: 0o700 });
    const display = name === "firefox" ? await startDisplay(killer.signal, adopt) : {};
    const options = (name === "firefox" ? firefoxOptions : chromiumOptions)(settings, renderer);
    const flags = defaultArgs({ ...options, headless: true, userDataDir: profile });
    const [program, ...args] = tethered([executablePath, ...flags], "KILL");
    const browser = await launch({
      ...options,
      executablePath: program,
      args,
      ignoreDefaultArgs: true,
      defaultViewport: VIEWPORT,
      env: { ...process.env, ...display, ...renderer.environment, TMPDIR: folder, TEMP: folder, TMP: folder },
      signal: killer.signal,
      timeout: 0,
      // Callers keep their own deadlines and signal handlers.
      protocolTimeout: 0,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    return { browser, folder, renderer: await rendererOf(browser), close };
  } catch (error) {
    await close();
    throw killer.signal.reason === late ? late : error;
  } finally {
    clearTimeout(timer);
    unsubscribe("child_process", adoptBrowser);
  }
}

/** Waits a while for a process to end. One that can't be killed, or whose children keep its pipes, must not hold ours. */
async function letGo(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.signalCode === null)
    await once(child, "exit", { signal: AbortSignal.timeout(END_SECONDS * 1000) }).catch(() => {});
  child.unref();
  for (const pipe of child.stdio) pipe?.destroy();
}

/** On Linux, even a headless Firefox has WebGL only with an X display. */
async function startDisplay(
  signal: AbortSignal,
  adopt: (child: ChildProcess) => void,
): Promise<NodeJS.ProcessEnv> {
  const xvfb = findCommand("Xvfb");
  if (process.platform !== "linux" || process.env.DISPLAY || !xvfb) return {};
  const flags = ["-displayfd", "3", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"];
  // It is asked rather than killed, as it has a socket file to remove.
  const [program, ...args] = tethered([xvfb, ...flags], "TERM");
  const server = spawn(program, args, { stdio: ["pipe", "ignore", "ignore", "pipe"], detached: true });
  adopt(server);
  signal.addEventListener("abort", () => server.kill());
  const [number] = await Promise.race([once(server.stdio[3] as Readable, "data"), once(server, "exit")]);
  if (!Buffer.isBuffer(number)) throw new Error("Xvfb, which gives it a display, did not start");
  return { DISPLAY: `:${String(number).trim()}` };
}

function chromiumOptions(
  { proxyPort, fileAccess, webgpu }: LaunchSettings,
  { args = [] }: RendererSettings,
): LaunchOptions {
  return {
    browser: "chrome",
    // A port would let any program on the machine drive it.
    pipe: true,
    args: [
      `--proxy-server=127.0.0.1:${proxyPort}`,
      "--proxy-bypass-list=<-loopback>",
      "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
      "--disable-quic",
      "--disable-component-update",
      "--enable-unsafe-swiftshader",
      ...args,
      // Processes that each new window would start for nothing, at half the cost of a short replay.
      "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
      // A canvas that moves between the GPU and the CPU as it is read draws different pixels.
      "--disable-accelerated-2d-canvas",
      // A WebGPU canvas stays empty without the GPU's compositor.
      webgpu ? "--enable-unsafe-webgpu" : "--disable-gpu-compositing",
      // Each of these makes a screenshot depend on which frames the browser happened to paint before.
      "--disable-partial-raster",
      "--disable-checker-imaging",
      "--disable-threaded-animation",
      "--disable-smooth-scrolling",
      ...(fileAccess ? ["--allow-file-access-from-files"] : []),
      // Chromium refuses to start as root with its sandbox on.
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  };
}

function firefoxOptions({ proxyPort }: LaunchSettings, { preferences }: RendererSettings): LaunchOptions {
  return {
    browser: "firefox",
    extraPrefsFirefox: {
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": proxyPort,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": proxyPort,
      "network.proxy.allow_hijacking_localhost": true,
      "network.proxy.testing_localhost_is_secure_when_hijacked": true,
      "network.proxy.failover_direct": false,
      "media.peerconnection.ice.proxy_only": true,
      "media.volume_scale": "0.0",
      "webgl.force-enabled": true,
      ...preferences,
      "gfx.canvas.accelerated": false,
      // Puppeteer turns this off, which would let a page from disk do what it can't for a user.
      "security.fileuri.strict_origin_policy": true,
      // These would blur the clock that frames are timed with, and add noise to pixels that are read.
      "privacy.reduceTimerPrecision": false,
      "privacy.baselineFingerprintingProtection": false,
    },
  };
}
