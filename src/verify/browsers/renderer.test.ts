import { chmodSync } from "node:fs";
import { join } from "pathe";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../../../test/support/folder.ts";
import { needsPosix } from "../../../test/support/posix.ts";
import type { BrowserName } from "../../platform/verdict.ts";
import { openSiteServer } from "../site-server.ts";
import { findBrowser, PLACES } from "./find.ts";
import { launchBrowser } from "./launch.ts";
import { softwareRenderer } from "./renderer.ts";

async function rendererIn(name: BrowserName): Promise<string | undefined> {
  const server = await openSiteServer();
  onTestFinished(server.close);
  const { renderer, close } = await launchBrowser(name, { proxyPort: server.port });
  await close();
  return renderer;
}

test("Chromium draws WebGL on the processor", async () => {
  expect(await rendererIn("chromium")).toContain("SwiftShader");
});

test("so does Firefox, on the systems where it can", async () => {
  const expected = softwareRenderer("firefox") ? /llvmpipe|Basic Render/ : /./;
  expect(await rendererIn("firefox")).toMatch(expected);
});

test("a browser whose software renderer gives no WebGL is started again without it", async () => {
  needsPosix();
  const script = `#!/bin/sh
    case "$*" in *--use-angle=*) set -- --disable-3d-apis "$@";; esac
    exec "${findBrowser("chromium")}" "$@"`;
  const program = join(folderWith({ chromium: script }), "chromium");
  chmodSync(program, 0o755);
  vi.stubEnv(PLACES.chromium.setting, program);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await rendererIn("chromium")).toContain("ANGLE");
});
