import { effect, signal } from "@preact/signals";

export interface Notice {
  text: string;
  /** One that is "done" soon goes. An "outcome" of long work stays, since its reader may have looked away. */
  kind: "busy" | "done" | "outcome" | "warning" | "failed";
  /** It goes as soon as this is false. It may read signals. */
  holds?(): boolean;
  action?: { label: string; run(): void };
}

/** It may end with a word for the user. A string is news of something done. */
export type Work = () => Promise<Notice | string | undefined> | Promise<void>;

/** The one line of news. None outlives its cause. */
export class Notices {
  readonly current = signal<Notice | undefined>(undefined);
  private readonly circumstances: () => string;

  /** Unless a notice says how long it holds, one that would stay goes when `circumstances` change. */
  constructor(circumstances: () => string) {
    this.circumstances = circumstances;
    effect(() => {
      if (this.current.value?.holds?.() === false) this.current.value = undefined;
    });
  }

  show(notice: Notice): void {
    const then = this.circumstances();
    const stays = notice.kind !== "busy" && notice.kind !== "done";
    this.current.value = stays ? { holds: () => this.circumstances() === then, ...notice } : notice;
  }

  /** Tells how far the work in hand has got. */
  progress(text: string): void {
    const notice = this.current.peek();
    if (notice?.kind === "busy") this.current.value = { ...notice, text };
  }

  /** Shows what is being done, and then the work's last word or its failure. */
  async attempt(work: Work, doing?: string): Promise<void> {
    if (doing) this.show({ text: doing, kind: "busy" });
    try {
      const word = await work();
      if (word) this.show(typeof word === "string" ? { text: word, kind: "done" } : word);
      else if (doing && this.current.peek()?.kind === "busy") this.current.value = undefined;
    } catch (error) {
      this.show({ text: error instanceof Error ? error.message : String(error), kind: "failed" });
    }
  }
}
