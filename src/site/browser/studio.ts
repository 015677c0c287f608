// The static studio's page. The project lives in the address, which follows each save.
import { openSandbox } from "../../runtimes/browser/sandbox.ts";
import { showStudio } from "../../studio/app/mount.tsx";
import { Studio } from "../../studio/app/studio.ts";
import { portChannel } from "../../studio/port-channel.ts";
import { connectOver } from "../../studio/remote.ts";
import { fromFragment, type SharedFiles, toFragment } from "../share-link.ts";
import type { Opening } from "./engine-main.ts";

/** What `examples.json` lists. The first opens when the address has no project. */
export interface Example {
  name: string;
  description: string;
  href: string;
}

function refuse(message: string): void {
  const notice = Object.assign(document.createElement("p"), { role: "alert", textContent: `${message} ` });
  notice.style.cssText = "margin: 30vh auto; max-width: 50ch; font-size: 17px";
  notice.append(
    Object.assign(document.createElement("a"), { href: location.pathname, textContent: "Open an example" }),
  );
  document.body.replaceChildren(notice);
}

async function start(): Promise<void> {
  const examples: Example[] = await (await fetch("examples.json")).json();
  let saved = fromFragment(location.hash || examples[0].href);
  const linkTo = (files: SharedFiles): string =>
    new URL(toFragment({ ...saved, ...files }), location.href).href;

  const engine = new Worker("engine.js", { type: "module" });
  engine.onerror = ({ message }) => refuse(`The compiler could not start${message ? `: ${message}` : ""}.`);
  const { port1, port2: backend } = new MessageChannel();
  const sandbox = openSandbox("sandbox.html");
  engine.postMessage({ files: saved, backend, sandbox } satisfies Opening, [backend, sandbox]);
  const studio = new Studio((listener) => connectOver(portChannel(port1), listener));

  let isAddressBehind = false;
  engine.onmessage = ({ data }: MessageEvent<SharedFiles>) => {
    saved = { ...saved, ...data };
    try {
      history.replaceState(null, "", linkTo({}));
      isAddressBehind = false;
    } catch (error) {
      isAddressBehind = true;
      const text = `This save lasts only as long as the tab, since the address can't hold it. ${(error as Error).message}`;
      studio.notice.value = { text, kind: "failed" };
    }
  };
  addEventListener("beforeunload", (event) => {
    if (isAddressBehind) event.preventDefault();
  });

  showStudio(document.body, studio, { home: "../index.html", share: linkTo, examples });
  await studio.attempt(() => studio.open());
}

addEventListener("hashchange", () => location.reload());
start().catch((error: Error) => refuse(error.message));
