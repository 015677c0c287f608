import type * as ES from "acorn";
import { parse as parseEstree } from "acorn";
import * as make from "./make.ts";
import type * as T from "./tree.ts";

export interface Parsed {
  root: T.FunctionNode;
  /** The extent of each function and class in the source, outer before inner, with the name that it goes by. */
  functions: { name: string; start: number; end: number }[];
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

/** The offset of the program itself, whose name in a lock must not depend on how the source starts. */
const NOWHERE = -1;

type EsStatement = ES.Statement | ES.ModuleDeclaration;
type EsMember = ES.Property | ES.MethodDefinition | ES.PropertyDefinition;

class Converter {
  readonly functions: Parsed["functions"] = [];
  private labels: T.Label[] = [];
  private depth = 0;
  private awaitsAtTop = false;
  /** The name of the variable or property whose value is being converted. */
  private hint = "";

  program(node: ES.Program): T.FunctionNode {
    const root = make.func("program", [], this.block(node.body, NOWHERE), NOWHERE);
    root.useStrict = saysStrict(node.body);
    root.isAsync = this.awaitsAtTop;
    return root;
  }

  private block(body: EsStatement[], at: number): T.Block {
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

  private store(node: ES.Identifier): T.Store {
    return make.store(make.binding(node.name, node.start), node.start);
  }

  private target(node: ES.Pattern | ES.Expression): T.Target {
    const at = node.start;
    switch (node.type) {
      case "Identifier":
        return this.store(node);
      case "MemberExpression":
        return this.member(node, "write");
      case "AssignmentPattern":
        return { type: "Default", at, target: this.target(node.left), value: this.expression(node.right) };
      case "RestElement":
        return { type: "Rest", at, target: this.target(node.argument) };
      case "ArrayPattern": {
        const items = node.elements.map((item) => (item ? this.target(item) : { type: "Hole" as const, at }));
        return { type: "ArrayPattern", at, items };
      }
      case "ObjectPattern": {
        const members = node.properties.map((item): T.PatternProperty | T.Rest =>
          item.type === "RestElement"
            ? { type: "Rest", at: item.start, target: this.target(item.argument) }
            : {
                type: "PatternProperty",
                at: item.start,
                key: this.key(item),
                target: this.target(item.value),
              },
        );
        return { type: "ObjectPattern", at, members };
      }
      default:
        throw new Error(`${node.type} can't be assigned to`);
    }
  }

  private reference(node: ES.Expression): T.Store | T.Member {
    return node.type === "MemberExpression" ? this.member(node, "write") : this.store(node as ES.Identifier);
  }

  private optional(node: ES.Expression | null | undefined): T.Expression | undefined {
    return node ? this.expression(node) : undefined;
  }

  private named(node: ES.Expression, owner: T.Target | T.Expression): T.Expression {
    const key = owner.type === "Member" ? owner.key : owner;
    const isFunction = /^(Function|ArrowFunction|Class)Expression$/.test(node.type);
    if (isFunction && key.type === "Store") this.hint = key.binding.name;
    if (isFunction && key.type === "Literal") this.hint = String(key.value);
    return this.expression(node);
  }

  private expression(node: ES.Expression | ES.Super | ES.SpreadElement | ES.PrivateIdentifier): T.Expression {
    const at = node.start;
    switch (node.type) {
      case "Identifier":
        return make.name(make.binding(node.name, at), at);
      case "Literal":
        return node.regex
          ? { type: "RegExp", at, ...node.regex }
          : make.literal(node.value as T.Primitive, at);
      case "PrivateIdentifier":
        return { type: "Private", at, name: node.name };
      case "ThisExpression":
        return { type: "Keyword", at, word: "this" };
      case "Super":
        return { type: "Keyword", at, word: "super" };
      case "MetaProperty":
        return { type: "Keyword", at, word: node.meta.name === "new" ? "new.target" : "import.meta" };
      case "ImportExpression": {
        const args = [node.source, ...(node.options ? [node.options] : [])];
        return make.call({ type: "Keyword", at, word: "import" }, this.list(args), at);
      }
      case "TemplateLiteral": {
        const texts = node.quasis.map((quasi) => quasi.value.cooked ?? "");
        if (texts.length === 1) return make.literal(texts[0], at);
        return { type: "Template", at, texts, tag: undefined, parts: this.list(node.expressions) };
      }
      case "TaggedTemplateExpression": {
        const texts = node.quasi.quasis.map((quasi) => quasi.value.raw);
        return {
          type: "Template",
          at,
          texts,
          tag: this.callee(node.tag),
          parts: this.list(node.quasi.expressions),
        };
      }
      case "SpreadElement":
        return { type: "Spread", at, value: this.expression(node.argument) };
      case "ArrayExpression": {
        const items = node.elements.map((item) =>
          item ? this.expression(item) : { type: "Hole" as const, at },
        );
        return { type: "Array", at, items };
      }
      case "ObjectExpression": {
        const members = node.properties.map((item) =>
          item.type === "Property" ? this.property(item) : (this.expression(item) as T.Spread),
        );
        return { type: "Object", at, members };
      }
      case "FunctionExpression": {
        const result = this.func(node, "function", node.id?.name);
        result.self = node.id ? this.store(node.id) : undefined;
        return result;
      }
      case "ArrowFunctionExpression":
        return this.func(node, "arrow");
      case "ClassExpression":
        return this.classNode(node);
      case "UnaryExpression":
        if (node.operator === "delete") return this.deletion(node.argument, at);
        return { type: "Unary", at, operator: node.operator, operand: this.expression(node.argument) };
      case "UpdateExpression":
        return {
          type: "Update",
          at,
          operator: node.operator,
          prefix: node.prefix,
          target: this.reference(node.argument),
        };
      case "BinaryExpression":
        return make.binary(
          node.operator,
          this.expression(node.left),
          this.expression(node.right),
          node.left.end,
        );
      case "LogicalExpression":
        return make.logical(
          node.operator,
          this.expression(node.left),
          this.expression(node.right),
          node.left.end,
        );
      case "AssignmentExpression": {
        const target = this.target(node.left);
        const operator = node.operator.slice(0, -1) as T.Assign["operator"];
        return { type: "Assign", at, operator, target, value: this.named(node.right, target) };
      }
      case "ConditionalExpression": {
        const [test, yes, no] = this.list([node.test, node.consequent, node.alternate]);
        return make.conditional(test, yes, no, node.test.end);
      }
      case "CallExpression": {
        const result = make.call(this.callee(node.callee), this.list(node.arguments), node.callee.end);
        result.optional = node.optional;
        result.direct = node.callee.type === "Identifier";
        return result;
      }
      case "NewExpression":
        return { ...make.call(this.expression(node.callee), this.list(node.arguments), at), isNew: true };
      case "MemberExpression":
        return this.member(node, "read");
      case "ChainExpression":
        return { type: "Chain", at, value: this.expression(node.expression) };
      case "SequenceExpression":
        return { type: "Sequence", at, items: this.list(node.expressions) };
      case "AwaitExpression":
        this.notePause();
        return { type: "Pause", at, word: "await", value: this.expression(node.argument) };
      case "YieldExpression":
        return {
          type: "Pause",
          at,
          word: node.delegate ? "yield*" : "yield",
          value: this.optional(node.argument),
        };
      case "ParenthesizedExpression":
        return this.expression(node.expression);
    }
  }

  private list(nodes: (ES.Expression | ES.SpreadElement)[]): T.Expression[] {
    return nodes.map((node) => this.expression(node));
  }

  private notePause(): void {
    this.awaitsAtTop ||= this.depth === 0;
  }

  private callee(node: ES.Expression | ES.Super): T.Expression {
    return withUse(this.expression(node), "call");
  }

  private deletion(node: ES.Expression, at: number): T.Expression {
    if (node.type === "Identifier") return { type: "Delete", at, target: this.store(node) };
    const target = withUse(this.expression(node), "write");
    if (target.type === "Member" || (target.type === "Chain" && target.value.type === "Member")) {
      return { type: "Delete", at, target };
    }
    return make.sequence([target, make.literal(true, at)]);
  }

  private member(node: ES.MemberExpression, use: T.Member["use"]): T.Member {
    const object = this.expression(node.object);
    const key = this.key({ key: node.property, computed: node.computed });
    return { ...make.member(object, key, use), optional: node.optional };
  }

  private key({ key, computed }: Pick<EsMember, "key" | "computed">): T.Expression {
    return !computed && key.type === "Identifier" ? make.literal(key.name, key.start) : this.expression(key);
  }

  private property(node: EsMember): T.Property {
    const key = this.key(node);
    const name = key.type === "Literal" ? String(key.value) : undefined;
    const base = {
      type: "Property",
      at: node.start,
      key,
      isStatic: "static" in node && node.static,
    } as const;
    if (node.type === "PropertyDefinition") {
      const value = this.inner(() =>
        node.value ? [make.returns(this.named(node.value, key), node.start)] : [],
      );
      return {
        ...base,
        kind: "field",
        value: make.func("field", [], make.block(value, node.start), node.start),
      };
    }
    if (node.type === "Property" && node.kind === "init" && !node.method) {
      const setsPrototype = name === "__proto__" && !node.computed && !node.shorthand;
      return { ...base, kind: setsPrototype ? "prototype" : "value", value: this.named(node.value, key) };
    }
    const kind = node.kind === "init" ? "method" : node.kind;
    const form = kind === "get" ? "getter" : kind === "set" ? "setter" : "method";
    // A method's text starts at its name, but leaves out `static`.
    const start = base.isStatic ? node.start + "static".length : node.start;
    return {
      ...base,
      kind,
      value: this.func({ ...(node.value as ES.FunctionExpression), start }, form, name),
    };
  }

  private classNode(node: ES.Class): T.ClassNode {
    this.noteFunction(node, node.id?.name);
    const parent = this.optional(node.superClass);
    const members = node.body.body.map((item): T.Property => {
      if (item.type !== "StaticBlock") return this.property(item);
      const at = item.start;
      const value = make.func(
        "block",
        [],
        this.inner(() => this.block(item.body, at)),
        at,
      );
      return { type: "Property", at, kind: "block", key: make.literal("", at), value, isStatic: true };
    });
    return {
      type: "Class",
      at: node.start,
      self: node.id ? this.store(node.id) : undefined,
      parent,
      members,
    };
  }

  private func(node: ES.Function, form: T.FunctionNode["form"], name?: string): T.FunctionNode {
    this.noteFunction(node, name);
    const { body } = node;
    const result = this.inner(() => {
      const params = node.params.map((param) => this.target(param));
      const statements =
        body.type === "BlockStatement"
          ? this.block(body.body, body.start)
          : make.block([make.returns(this.expression(body), body.start)], body.start);
      return make.func(form, params, statements, node.start);
    });
    result.isAsync = node.async;
    result.isGenerator = node.generator;
    result.useStrict = body.type === "BlockStatement" && saysStrict(body.body);
    return result;
  }

  private noteFunction({ start, end }: ES.Node, name: string | undefined): void {
    this.functions.push({ name: name ?? (this.hint || "(anonymous)"), start, end });
    this.hint = "";
  }

  private inner<Result>(convert: () => Result): Result {
    const { labels } = this;
    this.labels = [];
    this.depth++;
    const result = convert();
    this.depth--;
    this.labels = labels;
    return result;
  }
}

function withUse(node: T.Expression, use: T.Member["use"]): T.Expression {
  const inner = node.type === "Chain" ? node.value : node;
  if (inner.type === "Member") inner.use = use;
  return node;
}

function saysStrict(body: EsStatement[]): boolean {
  return body.some((item) => item.type === "ExpressionStatement" && item.directive === "use strict");
}
