import type { HostValue } from "../program/host.ts";
import type { Cause } from "../program/obstacles.ts";
import type { Decisions } from "../search/contract.ts";
import { optionOf } from "../search/option.ts";
import { Effects } from "./analysis/effects.ts";
import { analyseFlow, type Flow } from "./analysis/flow.ts";
import { Liveness } from "./analysis/liveness.ts";
import { Scopes } from "./analysis/scopes.ts";
import type { Rewrite } from "./rewrites/rewrite.ts";
import type { Script } from "./script.ts";
import { freeBinding } from "./syntax/resolve.ts";
import type { Binding, FunctionNode, Node } from "./syntax/tree.ts";
import { contains } from "./syntax/walk.ts";

/** A choice that a rewrite put to the search. */
export interface Question {
  rewrite: string;
  count: number;
  answer: number;
}

/** How many walks of the tree each piece of work is worth, for the search's meter. */
const WALKS = { rewrite: 1, scopes: 3, effects: 3, flow: 25 };

/** A tree that is being rewritten, with its analyses, which are made when they are asked for. */
export class Draft {
  readonly root: FunctionNode;
  readonly script: Script;
  /** By key. */
  readonly questions = new Map<string, Question>();
  /** The rewrites that changed something. */
  readonly used = new Set<string>();
  /** The slots that have become globals. */
  readonly globals = new Set<Binding>();
  /** Names that a `with` around the program would capture. */
  readonly captured = new Set<string>();
  /** The short names that a context's members have been given, by the variable that holds it. */
  readonly hashes = new Map<Binding, string[]>();
  /** The bodies of the `with` statements that rewrites have added. */
  readonly ownWiths = new Set<Node>();
  /** The own properties that meet on some object, with the names there that stay. */
  propertyGroups: { symbols: Binding[]; fixed: string[] }[] = [];
  /** The names of the program's own properties that have to stay. */
  longKeys: { name: string; cause: Cause }[] = [];
  /** Whether to prefer one form for each idea to the briefest form. */
  isRegular = false;
  walks = 0;
  changes = 0;
  /** How often the facts on the tree have been renewed. */
  analyses = 0;
  private readonly decisions: Decisions;
  private rewrite = "";
  private cachedScopes: Scopes | undefined;
  private cachedEffects: Effects | undefined;
  private cachedFlow: Flow | undefined;
  private readonly livenesses = new Map<FunctionNode, Liveness>();
  private readonly found = new Map<(node: Node) => boolean, boolean>();
  private isStale = false;

  constructor(root: FunctionNode, script: Script, decisions: Decisions) {
    this.root = root;
    this.script = script;
    this.decisions = decisions;
  }

  /** The analyses stay as they were until the rewrite returns, or calls this. */
  refresh(): void {
    if (!this.isStale) return;
    this.isStale = false;
    this.cachedScopes = undefined;
    this.cachedEffects = undefined;
    this.cachedFlow = undefined;
    this.livenesses.clear();
    this.found.clear();
  }

  /** For a rewrite after which what older analyses left on the tree is no longer true. */
  reanalyse(): void {
    this.refresh();
    this.flow();
  }

  run(rewrite: Rewrite): void {
    const { disable, allow } = this.script.settings;
    if (disable.includes(rewrite.name) || (rewrite.fragile && !allow.includes(rewrite.name))) return;
    this.rewrite = rewrite.name;
    this.walks += WALKS.rewrite;
    if (this.script.supervise) this.script.supervise(rewrite, this);
    else rewrite.apply(this);
    this.refresh();
  }

  changed(): void {
    this.isStale = true;
    this.changes++;
    this.used.add(this.rewrite);
  }

  /** Whether to make the change at this site, which is noted as a change if so. */
  offer(site: { at: number }, preferred: boolean): boolean {
    const taken = this.choose(site, 2, Number(preferred)) === 1;
    if (taken) this.changed();
    return taken;
  }

  /** Which of several options to take: as decided for this site, else for the whole rewrite, else as preferred. */
  choose(site: { at: number }, count: number, preferred: number): number {
    const key = `${this.rewrite} ${this.script.sites.nameOf(site.at)}`;
    const answer = optionOf(this.decisions[key] ?? this.decisions[this.rewrite], count) ?? preferred;
    this.questions.set(key, { rewrite: this.rewrite, count, answer });
    return answer;
  }

  get scopes(): Scopes {
    if (!this.cachedScopes) this.walks += WALKS.scopes;
    this.cachedScopes ??= new Scopes(this.root);
    return this.cachedScopes;
  }

  get effects(): Effects {
    if (!this.cachedEffects) this.walks += WALKS.effects;
    this.cachedEffects ??= new Effects(this.scopes);
    return this.cachedEffects;
  }

  /** Analyses the tree as it is now. What older analyses left on it is still true, but knows nothing of new nodes. */
  flow(): Flow {
    if (!this.cachedFlow) {
      this.walks += WALKS.flow;
      this.analyses++;
      this.cachedFlow = analyseFlow(this.root, this.script.surroundings);
      this.cachedEffects = undefined;
      this.livenesses.clear();
    }
    return this.cachedFlow;
  }

  /** Whether any node of the program passes the test, which is run once however many sites ask. */
  has(test: (node: Node) => boolean): boolean {
    const found = this.found.get(test) ?? contains(this.root, test);
    this.found.set(test, found);
    return found;
  }

  liveness(owner: FunctionNode): Liveness {
    let liveness = this.livenesses.get(owner);
    if (!liveness) {
      liveness = new Liveness(owner, this.scopes);
      this.livenesses.set(owner, liveness);
    }
    return liveness;
  }

  /** The host's short name for this, unless the program or other code that knows of it may replace it. */
  hostGlobal(holds: HostValue): Binding | undefined {
    const { host, exposure } = this.script;
    const name = Object.keys(host.globals).find((key) => host.globals[key] === holds);
    return name === undefined || exposure.anyGlobal || exposure.words.has(name)
      ? undefined
      : this.global(name);
  }

  /** The host's global of this name, unless the program may have changed or hidden it. */
  global(name: string): Binding | undefined {
    if (this.script.surroundings.mayLack(name)) return undefined;
    const binding = freeBinding(this.script.free, name);
    const isHidden = this.scopes.pinnedNames.has(name) || this.script.handlerScope?.has(name);
    return binding.shared || isHidden || this.scopes.variable(binding).writes.length > 0
      ? undefined
      : binding;
  }
}
