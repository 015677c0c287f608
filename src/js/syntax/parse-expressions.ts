import type * as ES from "acorn";
import * as make from "./make.ts";
import type * as T from "./tree.ts";

export interface FunctionExtent {
  name: string;
  start: number;
  end: number;
}

export type EsStatement = ES.Statement | ES.ModuleDeclaration;
type EsMember = ES.Property | ES.MethodDefinition | ES.PropertyDefinition;

/** Converts acorn's expressions, patterns, functions and classes. */
export abstract class ExpressionConverter {
  readonly functions: FunctionExtent[] = [];
  protected labels: T.Label[] = [];
  private depth = 0;
  protected awaitsAtTop = false;
  /** The name of the variable or property whose value is being converted. */
  private hint = "";

  protected abstract block(body: EsStatement[], at: number): T.Block;

  protected store(node: ES.Identifier): T.Store {
    return make.store(make.binding(node.name, node.start), node.start);
  }

  protected target(node: ES.Pattern | ES.Expression): T.Target {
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

  protected optional(node: ES.Expression | null | undefined): T.Expression | undefined {
    return node ? this.expression(node) : undefined;
  }

  protected named(node: ES.Expression, owner: T.Target | T.Expression): T.Expression {
    const key = owner.type === "Member" ? owner.key : owner;
    const isFunction = /^(Function|ArrowFunction|Class)Expression$/.test(node.type);
    if (isFunction && key.type === "Store") this.hint = key.binding.name;
    if (isFunction && key.type === "Literal") this.hint = String(key.value);
    return this.expression(node);
  }

  protected expression(
    node: ES.Expression | ES.Super | ES.SpreadElement | ES.PrivateIdentifier,
  ): T.Expression {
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
        return {
          type: "Unary",
          at,
          operator: node.operator,
          operand: this.expression(node.argument),
          ...(node.operator === "typeof" && node.argument.type !== "Identifier" && { ofValue: true }),
        };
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

  protected notePause(): void {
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

  protected classNode(node: ES.Class): T.ClassNode {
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

  protected func(node: ES.Function, form: T.FunctionNode["form"], name?: string): T.FunctionNode {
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

export function saysStrict(body: EsStatement[]): boolean {
  return body.some((item) => item.type === "ExpressionStatement" && item.directive === "use strict");
}
