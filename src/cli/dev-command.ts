import { once } from "node:events";
import { fileURLToPath } from "node:url";
import type { Platform } from "../platform/platform.ts";
import { type StudioOptions, startStudio } from "../studio/server/start-studio.ts";
import { InputError } from "../text/input-error.ts";
import { Status } from "./status.ts";
import { paint } from "./terminal.ts";

const HIGHEST_PORT = 65535;

/** Serves the studio until Ctrl-C. */
export async function devCommand(
  options: Omit<StudioOptions, "assets">,
  platform: Platform,
): Promise<number> {
  const { port = 0 } = options;
  if (!Number.isInteger(port) || port < 0 || port > HIGHEST_PORT) {
    throw new InputError(`--port: Expected a whole number from 0 to ${HIGHEST_PORT}.`);
  }
  // The app is built beside the command's own bundle.
  const assets = fileURLToPath(new URL("./studio/", import.meta.url));
  const studio = await startStudio({ ...options, assets }, platform);
  console.log(`The studio is at ${paint(["bold", "cyan"], studio.address)} until Ctrl-C.`);
  await once(process, "SIGINT");
  studio.close();
  return Status.fits;
}
