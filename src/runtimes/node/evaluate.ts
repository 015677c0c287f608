import { Worker } from "node:worker_threads";

const MEMORY_MEGABYTES = 512;

/** Any object of the thread's own would lead to its `Function`, and so to the disk. Only strings pass. */
const RUNNER = `
const { parentPort, workerData } = require("node:worker_threads");
const vm = require("node:vm");
const options = { codeGeneration: { strings: false, wasm: false }, microtaskMode: "afterEvaluate" };
const context = vm.createContext(Object.create(null), options);
const lend = vm.runInContext(\`(name, convert) => {
  globalThis[name] = (given) => {
    const text = String(given);
    try { return convert(text) } catch { throw new Error(name + " was given a character that it can't take") }
  };
}\`, context);
lend("btoa", btoa);
lend("atob", atob);
parentPort.postMessage(vm.runInContext(workerData, context));`;

/** A thread of its own can be ended in the middle of a loop, and takes only itself down when memory runs out. */
export function evaluate(script: string, milliseconds: number): Promise<string> {
  const worker = new Worker(RUNNER, {
    eval: true,
    workerData: script,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_MEGABYTES },
  });
  let timer: NodeJS.Timeout | undefined;
  return new Promise<string>((resolve, reject) => {
    worker.once("online", () => {
      timer = setTimeout(
        () => reject(new Error(`it ran for more than ${milliseconds / 1000} s`)),
        milliseconds,
      );
    });
    worker.once("message", resolve).once("error", reject);
  }).finally(() => {
    clearTimeout(timer);
    return worker.terminate();
  });
}
