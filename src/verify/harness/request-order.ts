// Answers to requests race with each other and with the page's later scripts, so a program could differ from run to run.
import { wasReopened, wrapMethod } from "./patch.ts";
import { BODY_READERS, track, until } from "./pending.ts";
import { nextTask, sleep } from "./real-time.ts";

/** Real milliseconds that a request waits for an earlier one, which may be a stream that is waiting for it. */
const PATIENCE = 2000;

let latest: Promise<unknown> | undefined;

export async function pageLoaded(): Promise<void> {
  while (window.document && document.readyState !== "complete" && !wasReopened()) await sleep(2);
}

function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const earlier = latest;
  const turn = pageLoaded()
    .then(() => Promise.race([earlier, sleep(PATIENCE)]))
    .then(nextTask)
    .then(work);
  latest = Promise.allSettled([turn]);
  return turn;
}

/** Requests are answered once the page has loaded, in the order of asking. */
export function orderRequests(): void {
  const promising: [object, string[]][] = [
    [window, ["fetch"]],
    [Response.prototype, BODY_READERS],
  ];
  for (const [owner, names] of promising) {
    for (const name of names) {
      wrapMethod(owner, name, (_self, args, original) => {
        const answer = original(...args) as Promise<unknown>;
        // Its rejection is the caller's to handle, and reaches that later.
        answer.catch(() => {});
        return track(inTurn(() => answer));
      });
    }
  }
  orderXhr();
}

function orderXhr(): void {
  // Those that are open and asynchronous, each with a mark of that one opening.
  const openings = new WeakMap<XMLHttpRequest, object>();
  const { prototype } = XMLHttpRequest;
  wrapMethod(prototype, "open", (request, args, original) => {
    original(...args);
    if (args.length < 3 || args[2]) openings.set(request, {});
    else openings.delete(request);
  });
  wrapMethod(prototype, "abort", (request, _args, original) => {
    openings.delete(request);
    original();
  });
  wrapMethod(prototype, "send", (request, args, original) => {
    const opening = openings.get(request);
    if (!opening || request.readyState !== request.OPENED) return original(...args);
    const send = async (): Promise<unknown> => {
      if (openings.get(request) !== opening) return;
      original(...args);
      return until(request, "loadend");
    };
    track(inTurn(send));
  });
}
