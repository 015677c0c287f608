// A build may rename classes, ids and keyframes. This gives an attribute with what each name does in place of the name.
import { rulesOf, styleOf } from "./spelling.ts";

const NAMES_IDS =
  /^(?:for|list|form|headers|itemref|anchor|popovertarget|(?:command|interest)for|aria-(?:activedescendant|actions|controls|describedby|details|errormessage|flowto|labelledby|owns))$/;

/** For each `.class`, `#id` and `@keyframes`, the properties that its rules set. */
function stylesByName(): Map<string, Set<string>> {
  const styles = new Map<string, Set<string>>();
  for (const rule of [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(rulesOf)) {
    const names = rule instanceof CSSKeyframesRule ? [`@${rule.name}`] : [];
    if (rule instanceof CSSStyleRule)
      names.push(...(rule.selectorText.replace(/"[^"]*"/g, "").match(/[.#][\w-]+/g) ?? []));
    const properties = [rule, ...rulesOf(rule)].flatMap((own) => [...(styleOf(own) ?? [])]);
    for (const name of properties.length > 0 ? names : []) {
      const key = name.toLowerCase();
      styles.set(key, new Set([...(styles.get(key) ?? []), ...properties]));
    }
  }
  return styles;
}

export class Meanings {
  /** A class is known by the order in which it came up. */
  private readonly classes = new Map<string, number>();
  private readonly isThorough: boolean;
  private styles: Map<string, Set<string>> | undefined;

  /** One that `isThorough` reads the sheets, and so holds only until they change. */
  constructor(isThorough: boolean) {
    this.isThorough = isThorough;
  }

  of(element: Element, attribute: string, value: string): string {
    const target = (id: string): string => this.targetOf(element, id);
    if (attribute === "class") return value.replace(/\S+/g, (name) => this.classOf(name));
    if (attribute === "id") return `(id${this.stylesOf(`#${value}`)})`;
    if (NAMES_IDS.test(attribute)) return value.replace(/\S+/g, target);
    if (attribute.endsWith("href")) return value.replace(/^#(.+)/, (_, id) => target(id));
    const located = value.replace(/(?<=url\(["']?#)[\w-]+/g, target);
    if (attribute !== "style") return located;
    const keyframes = (name: string): string => `(keyframes${this.stylesOf(`@${name}`)})`;
    // Browsers write the name last.
    return located.replace(/(?<=animation(?:-name)?:[^;]*)[\w-]+(?=,|;|$)/g, keyframes);
  }

  private classOf(name: string): string {
    if (!this.classes.has(name)) this.classes.set(name, this.classes.size);
    return `(class ${this.classes.get(name)}${this.stylesOf(`.${name}`)})`;
  }

  private targetOf(element: Element, id: string): string {
    const root = element.getRootNode() as Partial<Document>;
    const target = root.getElementById?.(id);
    if (!target) return "(nothing)";
    const others = this.isThorough ? [...(root.querySelectorAll?.(CSS.escape(target.localName)) ?? [])] : [];
    return `(${target.localName} ${others.indexOf(target)})`;
  }

  private stylesOf(name: string): string {
    if (!this.isThorough) return "";
    this.styles ??= stylesByName();
    return [...(this.styles.get(name.toLowerCase()) ?? [])].sort().reduce((all, one) => `${all} ${one}`, "");
  }
}
