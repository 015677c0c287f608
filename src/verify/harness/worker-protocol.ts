// What a page's harness and a worker's say to each other, among the program's own messages.
import { HARNESS_KEY, type Journal } from "../../replay/protocol.ts";

/** The function that a worker's harness leaves at `HARNESS_KEY`, to be called before the worker's own code. */
export type StartWorker = (start: {
  seed: number;
  now: number;
  frame: number;
  address: string;
  isWebgpuElsewhere: boolean;
}) => void;

/** Asks for a frame to be played. */
export interface Tick {
  frame: number;
  time: number;
}

/** Says that it has been, or that the worker has ended. */
export type Tock = Journal & { isLast?: boolean };

export function wrapped<Content>(content: Content): Record<typeof HARNESS_KEY, Content> {
  return { [HARNESS_KEY]: content };
}

/** Undefined for a message of the program's. */
export function unwrapped<Content>({ data }: MessageEvent): Content | undefined {
  return data?.[HARNESS_KEY];
}
