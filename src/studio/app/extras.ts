import type { ReadonlySignal } from "@preact/signals";
import type { Contents, Intake } from "../backend.ts";

export interface KeptProject {
  id: string;
  name: string;
  /** When it was last saved, in milliseconds since 1970. */
  time: number;
}

/** The projects that a browser keeps. */
export interface Shelf {
  /** The open one's. It is listed from its first save on. */
  id: string;
  name: ReadonlySignal<string>;
  rename(id: string, name: string): Promise<void>;
  list(): Promise<(KeptProject & { href: string })[]>;
  remove(id: string): Promise<void>;
  /** Keeps it, and leaves for it. Rejects if it can't be kept. */
  add(intake: Intake): Promise<void>;
  /** Leaves for a project that is not kept until it is saved. */
  visit(intake: Intake): void;
}

/** What a static site adds. */
export interface Extras {
  home?: string;
  share?(files: Contents): string;
  shelf?: Shelf;
}

/** An entry of `examples.json`. */
export interface Example {
  kind: "template" | "work";
  name: string;
  title: string;
  about: string;
  /** An address. */
  picture?: string;
  /** Texts by their paths from its folder, with the config. */
  files: Record<string, string>;
}
