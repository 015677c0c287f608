import type * as ES from "acorn";
import { parse as parseEstree } from "acorn";
import { type Edit, editedText, movedBack } from "../../text/edit.ts";
import * as make from "./make.ts";
import {
  type EsStatement,
  ExpressionConverter,
  type FunctionExtent,
  saysStrict,
} from "./parse-expressions.ts";
import type * as T from "./tree.ts";
import { walk } from "./walk.ts";

export interface Parsed {
  root: T.FunctionNode;
  /** The extent of each function and class in the source, outer before inner, with the name that it goes by. */
  functions: FunctionExtent[];
}

/** Makes our tree from acorn's. Each name has a binding of its own until `resolve` has run. */
export function parse(code: string, kind: "script" | "module"): Parsed {
  const program = parseEstree(code, {
    ecmaVersion: "latest",
    sourceType: kind,
    allowReturnOutsideFunction: true,
  });
  const converter = new Converter();
  const root = converter.program(program);
  return { root, functions: converter.functions };
}

/** For code in a string or an attribute, which need not be valid. */
export function scriptIfValid(code: string): T.FunctionNode | undefined {
  try {
    return parse(code, "script").root;
  } catch {
    return undefined;
  }
}

/** Leads from an expression of our tree, by its type and its offset, back to the node of acorn's that it was made from. */
export function syntaxIn(program: ES.Program): (node: Pick<T.Node, "type" | "at">) => ES.AnyNode | undefined {
  const made = new Map<string, ES.AnyNode>();
  class Recorder extends Converter {
    protected override expression(node: Parameters<Converter["expression"]>[0]): T.Expression {
      const result = super.expression(node);
      made.set(`${result.type} ${result.at}`, node);
      return result;
    }
  }
  new Recorder().program(program);
  return ({ type, at }) => made.get(`${type} ${at}`);
}

/** The tree of the edited code, with the offsets of the code as it is, so that each site keeps its name and its origin. */
export function parseEdited(code: string, kind: "script" | "module", edits: Edit[]): Parsed {
  const { root, functions } = parse(editedText(code, edits), kind);
  const back = movedBack(edits);
  walk(root, (node) => {
    node.at = back(node.at);
  });
  return {
    root,
    functions: functions.map((one) => ({ ...one, start: back(one.start), end: back(one.end) })),
  };
}

/** The offset of the program itself, whose name in a lock must not depend on how the source starts. */
const NOWHERE = -1;

class Converter extends ExpressionConverter {
  program(node: ES.Program): T.FunctionNode {
    const root = make.func("program", [], this.block(node.body, NOWHERE), NOWHERE);
    root.useStrict = saysStrict(node.body);
    root.isAsync = this.awaitsAtTop;
    return root;
  }

  protected block(body: EsStatement[], at: number): T.Block {
    return make.block(
      body.flatMap((item) => this.statement(item)),
      at,
    );
  }

  private body(node: ES.Statement | null | undefined, at: number): T.Block {
    if (!node) return make.block([], at);
    return this.block(node.type === "BlockStatement" ? node.body : [node], node.start);
  }

  private statement(node: EsStatement): T.Statement[] {
    const at = node.start;
    switch (node.type) {
      case "EmptyStatement":
      case "DebuggerStatement":
        return [];
      case "ExpressionStatement":
        return node.directive === undefined ? [make.statement(this.expression(node.expression))] : [];
      case "VariableDeclaration":
        return this.declarations(node);
      case "FunctionDeclaration":
        return [make.declare("function", this.store(node.id), this.func(node, "function", node.id.name))];
      case "ClassDeclaration":
        return [make.declare("let", this.store(node.id), this.classNode(node))];
      case "BlockStatement":
        return [this.block(node.body, at)];
      case "IfStatement": {
        const test = this.expression(node.test);
        return [
          { type: "If", at, test, yes: this.body(node.consequent, at), no: this.body(node.alternate, at) },
        ];
      }
      case "WhileStatement": {
        const test = this.expression(node.test);
        return [{ type: "For", at, init: [], test, update: undefined, body: this.body(node.body, at) }];
      }
      case "ForStatement":
        return [this.forLoop(node)];
      case "DoWhileStatement":
        return [{ type: "DoWhile", at, body: this.body(node.body, at), test: this.expression(node.test) }];
      case "ForInStatement":
      case "ForOfStatement":
        return this.forEach(node);
      case "ReturnStatement":
        return [make.returns(this.optional(node.argument), at)];
      case "ThrowStatement":
        return [{ type: "Exit", at, word: "throw", value: this.expression(node.argument) }];
      case "BreakStatement":
      case "ContinueStatement": {
        const label = this.labels.findLast((known) => known.name === node.label?.name);
        return [{ type: "Jump", at, word: node.type === "BreakStatement" ? "break" : "continue", label }];
      }
      case "LabeledStatement":
        return this.labelled(node);
      case "SwitchStatement": {
        const subject = this.expression(node.discriminant);
        const cases = node.cases.map((item): T.Case => {
          const test = this.optional(item.test);
          return { type: "Case", at: item.start, test, body: this.block(item.consequent, item.start) };
        });
        return [{ type: "Switch", at, subject, cases }];
      }
      case "TryStatement": {
        const body = this.body(node.block, at);
        const handler = node.handler ? this.catchClause(node.handler) : undefined;
        return [
          {
            type: "Try",
            at,
            body,
            handler,
            finalizer: node.finalizer ? this.body(node.finalizer, at) : undefined,
          },
        ];
      }
      case "WithStatement":
        return [{ type: "With", at, object: this.expression(node.object), body: this.body(node.body, at) }];
      default:
        throw new Error(`${node.type} should have been bundled away`);
    }
  }

  private declarations(node: ES.VariableDeclaration): T.Declare[] {
    if (node.kind === "await using") this.notePause();
    return node.declarations.map(({ id, init }) => {
      const target = this.target(id);
      return make.declare(node.kind, target, init ? this.named(init, target) : undefined);
    });
  }

  private forLoop(node: ES.ForStatement): T.For {
    const { init: head } = node;
    let init: T.For["init"] = [];
    if (head?.type === "VariableDeclaration") init = this.declarations(head);
    else if (head) init = [make.statement(this.expression(head))];
    const [test, update] = [this.optional(node.test), this.optional(node.update)];
    return { type: "For", at: node.start, init, test, update, body: this.body(node.body, node.start) };
  }

  private forEach(node: ES.ForInStatement | ES.ForOfStatement): T.Statement[] {
    const { left } = node;
    const declared = left.type === "VariableDeclaration";
    const isAwait = node.type === "ForOfStatement" && node.await;
    if (isAwait) this.notePause();
    const loop: T.ForEach = {
      type: "ForEach",
      at: node.start,
      word: node.type === "ForInStatement" ? "in" : "of",
      isAwait,
      kind: declared ? left.kind : undefined,
      target: this.target(declared ? left.declarations[0].id : left),
      subject: this.expression(node.right),
      body: this.body(node.body, node.start),
    };
    // Sloppy code may write `for (var key = first in object)`.
    return declared && left.declarations[0].init ? [...this.declarations(left), loop] : [loop];
  }

  private labelled(node: ES.LabeledStatement): T.Statement[] {
    const label = { name: node.label.name };
    this.labels.push(label);
    const inner = this.statement(node.body);
    this.labels.pop();
    const last = inner.at(-1);
    if (!last || last.type === "Declare") return inner;
    return [...inner.slice(0, -1), { type: "Labelled", at: node.start, label, body: last }];
  }

  private catchClause(node: ES.CatchClause): T.Catch {
    const param = node.param ? this.target(node.param) : undefined;
    return { type: "Catch", at: node.start, param, body: this.body(node.body, node.start) };
  }
}
