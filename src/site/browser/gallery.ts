// The gallery page's script. Only the work that is most in view runs.

/** How much of a picture has to show before it runs. */
const LEAST_SHOWN = 0.35;
/** A work that is only scrolled past does not start. */
const SETTLE_MILLISECONDS = 150;

function all<Found extends HTMLElement>(root: ParentNode, selector: string): Found[] {
  return [...root.querySelectorAll<Found>(selector)];
}

/** Makes buttons exclude each other. */
function onChoice(buttons: HTMLElement[], choose: (index: number) => void): void {
  for (const [index, button] of buttons.entries()) {
    button.addEventListener("click", () => {
      for (const other of buttons) other.ariaPressed = String(other === button);
      choose(index);
    });
  }
}

class Player {
  readonly stage: HTMLElement;
  /** The share of it that is in view. */
  shown = 0;
  isWanted = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  private readonly root: HTMLElement;
  private frame: HTMLIFrameElement | undefined;
  /** Of the stage's width and height, which the frame has before it is scaled up. */
  private share = 1;
  /** A work that waits for a click is to be given one, as soon as its frame can take it. */
  private owesClick = false;

  constructor(root: HTMLElement) {
    this.root = root;
    [this.stage] = all(root, ".stage");
    const want = (isWanted: boolean): void => {
      this.isWanted = isWanted;
      if (isWanted) run(this);
      else this.stop();
      this.owesClick = isWanted && root.dataset.waits !== undefined;
      this.giveClick();
    };
    all(root, ".toggle")[0].addEventListener("click", () => want(!this.isRunning));
    addEventListener("message", ({ source }) => source === this.frame?.contentWindow && this.giveClick());
    this.stage.addEventListener("click", () => want(true));
    all(root, ".enlarge")[0].addEventListener("click", () =>
      this.stage.requestFullscreen().then(() => want(true)),
    );
    const resolutions = all(root, "[data-share]");
    onChoice(resolutions, (index) => {
      this.share = Number(resolutions[index].dataset.share);
      this.stop();
      want(true);
    });
    // Most works measure their window once.
    new ResizeObserver(() => {
      if (!this.frame) return;
      const { isRunning } = this;
      this.stop();
      this.start();
      this.owesClick = isRunning && root.dataset.waits !== undefined;
    }).observe(this.stage);
    // A click in a frame shows out here only as the loss of the focus.
    addEventListener("blur", () =>
      setTimeout(() => {
        if (document.activeElement === this.frame) this.show();
      }),
    );
  }

  private get isRunning(): boolean {
    return this.root.dataset.waits === undefined
      ? this.frame !== undefined
      : this.root.classList.contains("showing");
  }

  private show(): void {
    this.root.classList.add("showing");
    all(this.root, ".toggle")[0].textContent = "Stop";
  }

  private giveClick(): void {
    if (!this.owesClick) return;
    this.frame?.contentWindow?.postMessage("start", "*");
    this.show();
  }

  start(): void {
    if (this.frame) return;
    const { page, title, waits } = this.root.dataset;
    const frame = Object.assign(document.createElement("iframe"), { src: page, title, allow: "autoplay" });
    frame.sandbox.add("allow-scripts");
    frame.setAttribute("scrolling", "no");
    const side = `${100 * this.share}%`;
    Object.assign(frame.style, { width: side, height: side, scale: String(1 / this.share) });
    frame.addEventListener("load", () => {
      if (waits === undefined && frame === this.frame) this.show();
    });
    this.stage.append(frame);
    this.frame = frame;
    if (waits === undefined) all(this.root, ".toggle")[0].textContent = "Stop";
  }

  stop(): void {
    this.frame?.remove();
    this.frame = undefined;
    this.owesClick = false;
    this.root.classList.remove("showing");
    all(this.root, ".toggle")[0].textContent = "Run";
  }
}

const players = all(document, ".player").map((root) => new Player(root));
let running: Player | undefined;

function run(chosen: Player | undefined): void {
  if (running !== chosen) running?.stop();
  running = chosen;
  chosen?.start();
}

function runMostShown(): void {
  if (document.fullscreenElement) return;
  const [best] = players
    .filter(({ isWanted, shown }) => isWanted && shown >= LEAST_SHOWN)
    .sort(
      (first, second) => second.shown - first.shown || Number(second === running) - Number(first === running),
    );
  run(best);
}

let settling: ReturnType<typeof setTimeout> | undefined;
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, intersectionRatio } of entries) {
      for (const player of players) if (player.stage === target) player.shown = intersectionRatio;
    }
    clearTimeout(settling);
    settling = setTimeout(runMostShown, SETTLE_MILLISECONDS);
  },
  { threshold: [0, LEAST_SHOWN, 0.5, 0.75, 1] },
);
for (const { stage } of players) observer.observe(stage);

/** Scrolls past the imports that a file starts with. */
function skipImports(pane: HTMLElement): void {
  const last = all(pane, ".code > div").findLast((line) =>
    /^(import .*|} )from "/.test(line.textContent ?? ""),
  );
  const next = last?.nextElementSibling;
  if (next instanceof HTMLElement) pane.scrollTop = next.offsetTop;
}

for (const source of all(document, ".source")) {
  const panes = all(source, ".panes > section");
  skipImports(panes[0]);
  onChoice(all(source, ".tabs button"), (chosen) => {
    for (const [index, pane] of panes.entries()) pane.hidden = index !== chosen;
  });
}
