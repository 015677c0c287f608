// The static studio's backend: a worker that holds the project in memory.
import { join, relative } from "pathe";
import { memoryFiles } from "../../runtimes/browser/files.ts";
import { browserPlatform } from "../../runtimes/browser/index.ts";
import { Engine } from "../../studio/engine/engine.ts";
import { portChannel } from "../../studio/port-channel.ts";
import { serveOver } from "../../studio/remote.ts";
import type { SharedFiles } from "../share-link.ts";

/** The page's one message. In return the worker posts `SharedFiles` of each file that is saved. */
export interface Opening {
  files: SharedFiles;
  backend: MessagePort;
  sandbox: MessagePort;
}

const ROOT = "/demo";

async function open({ files, backend, sandbox }: Opening): Promise<void> {
  const placed = Object.fromEntries(Object.entries(files).map(([path, text]) => [join(ROOT, path), text]));
  const platform = await browserPlatform({
    files: memoryFiles(placed, (written, bytes) => {
      const path = relative(ROOT, written);
      if (!path.startsWith("out/"))
        postMessage({ [path]: new TextDecoder().decode(bytes) } satisfies SharedFiles);
    }),
    sandbox,
    esbuild: new URL("esbuild.wasm", import.meta.url),
    worker: new URL("tasks.js", import.meta.url),
  });
  serveOver(portChannel(backend), (listener) => new Engine({ platform, entry: ROOT }, listener));
}

self.onmessage = ({ data }) => void open(data).catch(reportError);
