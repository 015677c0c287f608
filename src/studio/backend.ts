// All that the studio's app asks of its surroundings. Everything here is plain data, so the other side may be
// a server or a worker. Paths are absolute, and texts have LF line ends and no byte order mark.

import type { Site } from "../platform/site.ts";
import type { Stage } from "../program/optimised.ts";
import type { Account } from "../report/account.ts";
import type { Advice, HeatMap } from "../report/heat-types.ts";
import type { Target } from "../targets/target.ts";
import type { Position } from "../text/input-error.ts";

export interface SavedFile {
  path: string;
  text: string;
  /** A digest of its bytes. Undefined once the file is gone. */
  version: string | undefined;
  /** It is not UTF-8 text, so it is neither shown nor written. */
  isBinary: boolean;
}

export interface SaveOutcome {
  written: boolean;
  /** As it now is. */
  file: SavedFile;
}

export interface Workspace {
  name: string;
  root: string;
  /** Undefined while the config is faulty. */
  entry: string | undefined;
  target: (Pick<Target, "name" | "unit" | "budget" | "globals"> & { hasShim: boolean }) | undefined;
  /** Every text file that a build has read so far. */
  files: SavedFile[];
}

/** Unsaved texts by path. */
export type Drafts = Record<string, string>;

/** The source in its host page, with guarded loops. Each new state of the source is a revision. */
export interface Preview {
  revision: number;
  site: Site;
}

export interface Measure {
  revision: number;
  size: number;
  /** The size before the last run of edits. */
  before: number | undefined;
}

export interface Build extends Measure {
  packer: string;
  stages: Stage[];
  heat: HeatMap;
  /** The packed file in its host page. */
  site: Site;
}

export interface Problem {
  message: string;
  position?: Position;
}

export interface Search {
  state: "waiting" | "running" | "finished" | "off";
  /** The best size after so many seconds of searching this revision. */
  points: { seconds: number; size: number }[];
  /** The size that the lock was last seen to have for this source. */
  locked?: number;
  notice?: string;
}

export interface Version {
  /** Milliseconds since 1970. It also names the version. */
  time: number;
  size: number;
  /** The editable files, by path from the root. The oldest versions keep only their size. */
  files?: Record<string, string>;
}

/** Where the previewed code stood: a guarded loop, or a line and column of a stack trace. */
export type CodePlace = { loop: number } | { line: number; column: number };

export type CaptureFormat = "gif" | "webm" | "wav";

export interface Download {
  name: string;
  bytes: Uint8Array;
}

export interface Capture extends Download {
  /** Such as an uncaught error, or sound that clips. */
  notices: string[];
}

export interface Verification extends Account {
  /** The browsers in which the file behaved like its source. */
  verified: string[];
  notes: string[];
}

export interface Abilities {
  verify: boolean;
  capture: CaptureFormat[];
}

export interface Backend {
  /** The first call. Events follow. */
  open(drafts: Drafts): Promise<Abilities>;
  /** Builds the saved files with these texts in their place. The background work gives way. */
  compile(drafts: Drafts): Promise<void>;
  /** Writes only if the file still has the version `base`; undefined makes a new file. */
  save(path: string, text: string, base: string | undefined): Promise<SaveOutcome>;
  setSearching(isOn: boolean): Promise<void>;
  /** Advice takes many builds, so it is only worked out while someone looks. */
  setAdvising(isOn: boolean): Promise<void>;
  locate(revision: number, place: CodePlace): Promise<Position | undefined>;
  /** The texts of a saved version, by path. */
  recall(time: number): Promise<Drafts>;
  /** The best file so far, which has been unpacked and compared. */
  download(): Promise<Download>;
  /** Replays that file beside its source. Rejects on a difference. */
  verify(): Promise<Verification>;
  capture(format: CaptureFormat): Promise<Capture>;
}

/** What the backend tells the app. */
export interface Listener {
  onWorkspace(workspace: Workspace): void;
  onPreview(preview: Preview): void;
  /** Ahead of `onBuild`, where the size is known sooner than the file. */
  onMeasure(measure: Measure): void;
  /** Once after an edit, and again whenever the search finds a smaller file. */
  onBuild(build: Build): void;
  /** The source does not build. The next `onPreview` ends that. */
  onProblem(problem: Problem): void;
  onSearch(search: Search): void;
  onAdvice(advice: Advice[], isComplete: boolean): void;
  onHistory(versions: Omit<Version, "files">[]): void;
  /** How far a capture has got. */
  onCapture(format: CaptureFormat, percent: number): void;
}

/** Joins the app to a backend. */
export type Connect = (listener: Listener) => Backend;
