import { existsSync } from "node:fs";
import type { Browser, Page } from "puppeteer-core";
import type { BrowserName } from "../../platform/verdict.ts";
import { findCommand } from "./find.ts";

/** What chooses the renderer of a browser's WebGL. */
export interface RendererSettings {
  args?: string[];
  preferences?: Record<string, unknown>;
  environment?: NodeJS.ProcessEnv;
}

/** Names Mesa's EGL to libglvnd, which would otherwise prefer that of a GPU's maker. */
const MESA_EGL = "/usr/share/glvnd/egl_vendor.d/50_mesa.json";

/** A WebGPU canvas shows only if the compositor is on SwiftShader's Vulkan too. */
const ALL_ON_SWIFTSHADER = [
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

/** Has shaders run on the processor, so that no verdict depends on a GPU. Undefined where the browser has no such renderer. */
export function softwareRenderer(name: BrowserName, webgpu = false): RendererSettings | undefined {
  if (webgpu) return process.platform === "linux" ? { args: ALL_ON_SWIFTSHADER } : undefined;
  // The flags of Chromium's docs/gpu/swiftshader.md that use it for WebGL alone.
  if (name === "chromium") return { args: ["--use-gl=angle", "--use-angle=swiftshader-webgl"] };
  if (process.platform === "win32") return { preferences: { "webgl.angle.force-warp": true } };
  if (process.platform === "darwin") return undefined;
  // Mesa needs a display too.
  if (!process.env.DISPLAY && !process.env.WAYLAND_DISPLAY && !findCommand("Xvfb")) return undefined;
  return {
    environment: {
      LIBGL_ALWAYS_SOFTWARE: "true",
      GALLIUM_DRIVER: "llvmpipe",
      __GLX_VENDOR_LIBRARY_NAME: "mesa",
      ...(existsSync(MESA_EGL) && { __EGL_VENDOR_LIBRARY_FILENAMES: MESA_EGL }),
    },
  };
}

const NAME_OF_RENDERER = `{
  const gl = document.createElement("canvas").getContext("webgl");
  const name = gl?.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  name;
}`;

/** Undefined if the browser has no WebGL. */
export async function rendererOf(browser: Browser): Promise<string | undefined> {
  const ask = async (page: Page): Promise<unknown> => page.evaluate(NAME_OF_RENDERER);
  // The first tab costs nothing, but may be missing or still loading.
  const name = await ask((await browser.pages())[0]).catch(async () => ask(await browser.newPage()));
  return typeof name === "string" ? name : undefined;
}
