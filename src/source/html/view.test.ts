import { expect, test } from "vitest";
import { viewOf } from "./view.ts";

function seenBy(code: string): string {
  const view = viewOf([{ code, kind: "script" }], ["box"], false);
  const seen = Object.entries(view).filter(([, value]) => value);
  if (seen.length === Object.keys(view).length) return "everything";
  return seen.map(([name, value]) => (value === true ? name : value)).join(" ");
}

test.each([
  ['box.getContext("2d").fillText(grid[y][x], 0, 0); box.textContent = 1; box.style.display = "none"', ""],
  ["class Label { show() { draw(this.text, this.sheet, this.children) } } speed.normalize()", ""],
  ["fetch('a').then((response) => response.text())", ""],
  ["for (const key in settings) copy[key] = settings[key]", ""],
  ["function a(e) { e.style.top = 0 } function b(e, k) { return e[atob(k)] } a(box)", ""],
  ['Function("return this")()', ""],
  ["log(box.innerText)", "text"],
  ["const list = [box]; list.forEach((item) => log(item.text))", "text"],
  ['log(box["text" + kind], "Content")', "text"],
  ['log(document.querySelector("style").textContent)', "text sheetTexts headElements"],
  ["with (box) log(firstChild)", "nodes text"],
  ['setTimeout("log(box.firstChild)")', "nodes text"],
  ["log(box.innerHTML)", "nodes text styleAttributes handlerTexts reparses"],
  ['box.innerHTML += "<p>"', "reparses appends"],
  ['const get = (name) => box.getAttribute(name); get("style")', "styleAttributes"],
  ['const get = (name) => box.getAttribute(name); get("title"); log("style")', ""],
  ["const { sheet } = box", "rules"],
  ["box.style.whiteSpace = mode", "showsSpace"],
  ["Object.assign(box.style, { whiteSpace: mode })", "showsSpace"],
  ['box.style["white-space"] = mode', "showsSpace"],
  ['box["textContent"] = 1', ""],
  ['document.createElement("pre").append(box)', "showsSpace appends"],
  ['box.style.display = shown ? "inline-block" : "none"', "restyles"],
  ["log(document.readyState)", "parsing"],
  ["box.href = base + name", "addresses"],
  ['box.setAttribute("href", "?q=é")', "addresses"],
  ["const go = (to) => open(to); go('a.html'); list.forEach(go)", "addresses"],
  [
    'const play = (uri) => new Audio(uri); let uri = "data:,"; uri += next(); play(uri); box.src = "a.png"',
    "",
  ],
  ["log(document.characterSet)", "utf-8"],
  ['document.createElement("link")', "showsSpace utf-8"],
  ["for (const key in box) log(box[key])", "everything"],
  ["log(box[atob(name)])", "everything"],
  ["eval(code)", "everything"],
  ['const make = (tag) => document.createElement(tag); make("script")', "everything"],
])("%s sees: %s", (code, seen) => {
  expect(seenBy(code)).toBe(seen);
});
