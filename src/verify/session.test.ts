import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, test } from "vitest";
import { pageSite } from "../../test/support/sites.ts";
import { BROWSER_NAMES } from "../platform/verdict.ts";
import { openSession } from "./session.ts";

/** One second of silence, as an 8-bit WAV. */
const WAV = `"data:audio/wav;base64," + btoa("RIFF\\x64\\x1f\\0\\0WAVEfmt \\x10\\0\\0\\0\\x01\\0\\x01\\0\\x40\\x1f\\0\\0\\x40\\x1f\\0\\0\\x01\\0\\x08\\0data\\x40\\x1f\\0\\0" + "\\x80".repeat(8000))`;

describe.each(BROWSER_NAMES)("in %s", async (browser) => {
  const session = await openSession(browser);
  afterAll(() => session.close());

  const replay = (code: string, frames = 6) =>
    session.replay(pageSite(`<body><script>${code}</script>`), { frames });

  test("every clock is the virtual one", async () => {
    const { logs } = await replay(`
      const started = Date.now(), sound = new AudioContext();
      setTimeout("const fromString = 1", 5);
      setTimeout((word) => console.log(word, fromString, performance.now(), new Date() - started, sound.currentTime), 50, "timer");
      clearInterval(setInterval(() => console.log("cleared")));
      requestAnimationFrame((time) => console.log("frame", time.toFixed(1)));
      setTimeout(() => { for (const until = Date.now() + 5; Date.now() < until; ); console.log("waited") }, 60)`);
    expect(logs).toEqual(["frame 16.7", "timer 1 50 50 0.05", "waited"]);
  });

  test("images load in the order in which they were asked for", async () => {
    const site = pageSite(`<script>for (const name of ["slow.svg", "quick.svg", "missing.svg"]) {
      const image = new Image();
      image.onload = image.onerror = ({ type }) => console.log(name, type);
      image.src = name;
    }</script>`);
    async function beside(path: string) {
      await sleep(path === "slow.svg" ? 200 : 0);
      return path === "missing.svg" ? undefined : Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>');
    }
    const { logs } = await session.replay({ ...site, via: "http", beside }, { frames: 1 });
    expect(logs).toEqual(["slow.svg load", "quick.svg load", "missing.svg error"]);
  });

  test("requests are answered after the page's scripts, in the order in which they were made", async () => {
    const site = pageSite(`<script>
      const ask = (name) => {
        const request = new XMLHttpRequest();
        request.open("GET", name);
        request.onload = () => console.log(request.responseText);
        request.send();
        return request;
      };
      ask("quick.txt");
      fetch("slow.txt").then(({ status }) => console.log(status));
      ask("dropped.txt").abort();
      ask("last.txt");
    </script><script src=slow.js></script>`);
    async function beside(path: string) {
      await sleep(path.startsWith("slow") ? 200 : 0);
      return Buffer.from(path === "slow.js" ? 'console.log("script")' : path);
    }
    const { logs } = await session.replay({ ...site, via: "http", beside }, { frames: 1 });
    expect(logs).toEqual(["script", "quick.txt", "200", "last.txt"]);
  });

  test("the size of the heap is always the same", async () => {
    const { logs } = await replay("console.log(performance.memory?.usedJSHeapSize ?? 2 ** 24)", 1);
    expect(logs).toEqual([String(2 ** 24)]);
  });

  test("an audio element plays on the virtual clock", async () => {
    const code = `const music = new Audio(${WAV});
      music.play();
      music.onended = () => console.log("ended", music.currentTime);
      setTimeout(() => console.log(music.currentTime, music.paused), 500)`;
    const { logs, sounds } = await replay(code, 70);
    expect(logs).toEqual(["0.5 false", "ended 1"]);
    expect(sounds).toEqual([
      { frame: 1, channel: "play", text: expect.stringMatching(/^[\da-f]{16}, loop false/) },
    ]);
  });

  test("a script processor is asked for its samples", async () => {
    const { tracks } =
      await replay(`const sound = new AudioContext(), node = sound.createScriptProcessor(1024, 0, 1);
      node.onaudioprocess = (event) => event.outputBuffer.getChannelData(0).fill(0.5);
      node.connect(sound.destination)`);
    expect(Buffer.from(tracks[0].channels[0], "base64").readInt16LE(4000)).toBe(4096);
  });

  test("an audio context is suspended and resumed", async () => {
    const { logs, errors } =
      await replay(`const sound = new AudioContext(), tell = () => console.log(sound.state);
      sound.suspend().then(tell).then(() => sound.resume()).then(tell)`);
    expect({ logs, errors }).toEqual({ logs: ["suspended", "running"], errors: [] });
  });

  test("the user moves, clicks and types", async () => {
    const { logs } = await replay(
      `onclick = onkeyup = (event) => console.log(event.type, event.pageX ?? event.keyCode); onmousemove = (event) => { moves++ };
      moves = 0; setTimeout(() => console.log(moves), 190)`,
      12,
    );
    expect(logs).toEqual(["click 400", "keyup 39", "11"]);
  });

  test("errors are heard after the page is written anew, and a reload is held back", async () => {
    const { errors, utterances } = await replay(`setTimeout(() => {
      document.write("<script>null.x<\\/script>");
      Promise.reject(new RangeError());
      location.reload();
    }, 20)`);
    expect(errors).toEqual(["TypeError", "RangeError"]);
    expect(utterances.map(({ channel }) => channel)).toEqual(["navigate"]);
  });

  test("whatever is thrown is an error, and the browser's own remarks are not", async () => {
    const thrown = ["5", "{}", "new Error()", "new (class Own extends Error {})('two words')", "atob('!')"];
    const page = `é${thrown.map((value) => `<script>throw ${value}</script>`).join("")}`;
    const { errors } = await session.replay(pageSite(page, "disk"), { frames: 1 });
    expect(errors).toEqual(thrown.map(() => "Error"));
  });

  test("a page finds fresh storage, no new global and no network", async () => {
    let requests = 0;
    const neighbour = createServer((_request, response) => response.end(String(++requests)));
    await once(neighbour.listen(0, "127.0.0.1"), "listening");
    const code = `console.log(localStorage.visited, Object.getOwnPropertyNames(window).filter((name) => /^.?.$|bytekiln/.test(name)));
      localStorage.visited = true;
      fetch("http://127.0.0.1:${(neighbour.address() as AddressInfo).port}", { mode: "no-cors" }).catch(() => console.log("refused"))`;
    const replays = [await replay(code, 1), await replay(code, 1)];
    neighbour.close();
    for (const { logs } of replays) expect(logs).toEqual([`undefined ["bytekiln replay"]`, "refused"]);
    expect(requests).toBe(0);
  });

  test("a slow program gets fewer frames", async () => {
    const { frames } = await session.replay(pageSite("<script>setInterval(() => {})</script>"), {
      budget: 0,
    });
    expect(frames).toBe(2);
  });

  test("a short timer runs as often as HTML says", async () => {
    const { logs } = await replay(`let quick = 0, chained = 0;
      setInterval(() => quick++, 5);
      (function again() { chained++; setTimeout(again) })();
      setTimeout(() => console.log(quick, chained), 99)`);
    // Six nested timers take no time, and each after them 4 ms.
    expect(logs).toEqual([`19 ${1 + 6 + 24}`]);
  });

  test.each(["classic", "module"])(
    "a %s worker has the page's clock, and a chance that is seeded",
    async (type) => {
      const code = `const address = URL.createObjectURL(new Blob([\`onmessage = ({ data }) =>
        setTimeout(() => postMessage([data, performance.now(), Date.now() % 1000, Math.random()]), 40)\`]));
      const worker = new Worker(address, { type: "${type}" });
      URL.revokeObjectURL(address);
      worker.onmessage = ({ data }) => console.log(...data);
      worker.postMessage("asked")`;
      const [first, second] = [await replay(code), await replay(code)];
      expect(first.utterances).toEqual([
        { frame: 3, channel: "console.log", text: expect.stringMatching(/^asked 40 40 0\.\d+$/) },
      ]);
      expect(second.logs).toEqual(first.logs);
    },
  );

  test("a worker from a file finds the files beside it", async () => {
    const files = {
      "in/worker.js": "importScripts('more.js')",
      "in/more.js": "fetch('word').then((got) => got.text()).then(postMessage)",
      "in/word": "found",
    };
    const page = `<script>new Worker("in/worker.js").onmessage = ({ data }) => console.log(data)</script>`;
    expect((await session.replay(pageSite(page, "http", files), { frames: 2 })).logs).toEqual(["found"]);
  });

  test("a worklet's chance is seeded", async () => {
    const code = `const sound = new AudioContext();
      sound.audioWorklet.addModule(URL.createObjectURL(new Blob([\`registerProcessor("noise", class extends AudioWorkletProcessor {
        process(inputs, [[samples]]) { samples.set(samples.map(() => Math.random() * (Date.now() % 2))); return true }
      })\`], { type: "text/javascript" }))).then(() => new AudioWorkletNode(sound, "noise").connect(sound.destination))`;
    const [first, second] = [await replay(code), await replay(code)];
    expect(first.tracks).toHaveLength(1);
    expect(second.tracks[0].channels[0] === first.tracks[0].channels[0]).toBe(true);
  });

  test("transitions and animations end on the virtual clock", async () => {
    const { utterances } = await replay(`const { body } = document;
      body.ontransitionend = () => console.log("transition");
      setTimeout(() => { body.style.cssText = "transition: opacity 50ms; opacity: 0" }, 20);
      body.animate({ color: "red" }, 30).onfinish = () => console.log("animation")`);
    expect(utterances.map(({ frame, text }) => [frame, text])).toEqual([
      [2, "animation"],
      [5, "transition"],
    ]);
  });
});
