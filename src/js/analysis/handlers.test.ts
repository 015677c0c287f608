import { expect, test } from "vitest";
import { compare, describeFailure } from "../../../fuzz/js/compare.ts";
import { pageWith } from "../../../fuzz/js/generate/program.ts";
import { cook, recipesFor } from "../../../fuzz/js/recipe.ts";
import { behaviourOf } from "../../../fuzz/js/sandbox.ts";

const programOf = (code, handler, kind = "script") => ({ code, kind, hot: [], page: pageWith([handler]) });

test.each([
  ["passes other arguments", "function go(n,m){console.log(m)}go(1,2);b.click()", "go(3,4)"],
  [
    "calls a method",
    "const o={run(n,m){return m}};console.log(o.run(1,2));b.click()",
    "console.log(o.run(3,4))",
  ],
  ["writes a property", "const o={speed:1};const k=o.speed;b.click();console.log(k,o.speed)", "o.speed=2"],
  [
    "reads a property",
    "const o={speed:1};o.speed=2;b.click();o.speed=3;console.log(o.speed)",
    "console.log(o.speed)",
  ],
  ["writes a variable", "let paused=false;const k=paused;b.click();console.log(k,paused)", "paused=!paused"],
  ["makes a global", "b.click();console.log(made)", "made=5"],
  ["changes an array", "const l=[{hp:1},{hp:2}];b.click();console.log(l[0].hp,l.length)", "l.shift()"],
  [
    "reads a record",
    "const l=[{hp:1,mp:3}];for(const e of l)console.log(e.hp);b.click()",
    "console.log(l[0].mp)",
  ],
  [
    "makes an instance",
    "class Game{constructor(n){console.log(this.n=n)}}new Game(1);b.click()",
    "new Game(2)",
  ],
  ["patches a built-in", "const seven=()=>7;b.click();console.log(Math.random()<1)", "Math.random=seven"],
  ["finds a member of its element", "var title=1;b.click();console.log(title,b.title)", "title=7"],
  [
    "finds a member of every object",
    "const valueOf=()=>({title:1});function tell(n){console.log(n.title)}b.title='its';b.click()",
    "tell(valueOf())",
  ],
  ["finds what was put on its element", "b.jump=n=>console.log(n);function jump(){}b.click()", "jump(4)"],
  ["is given its element", "b.cell={row:2};function pick(e){console.log(e.cell.row)}b.click()", "pick(this)"],
  ["schedules a string", "function later(){console.log(1)}b.click()", "setTimeout('later()')"],
  ["has a function", "let n=0;function on(f){const k=n;f();console.log(k,n)}b.click()", "on(()=>n++)"],
])("a handler %s", (_, code, handler) => {
  const program = programOf(code, handler);
  const expected = behaviourOf(program);
  expect(expected.fault).toBe("");
  expect(expected.lines).not.toEqual([]);
  const failures = recipesFor(0).flatMap((recipe) => compare(program, expected, recipe) ?? []);
  expect(failures.map(describeFailure)).toEqual([]);
});

test.each(["evt", "lineno"])("a handler's %s may be its parameter, and not the script's variable", (name) => {
  const code = `const ${name}={clientX:1};function tell(given){console.log(given.clientX)}`;
  expect(cook(programOf(code, `tell(${name})`), recipesFor(0)[0]).text).toContain(".clientX");
});

test.each([
  [
    "its test and its call",
    "let gold=5;function buy(){gold--}if(b.onclick)b.onclick();console.log(gold)",
    "buy()",
    /\.onclick\(\)/,
  ],
  [
    "a value from before",
    "let gold=5;function buy(){gold--}const had=gold;b.onclick();console.log(had-gold)",
    "buy()",
    /\.onclick\(\).*log\((\w+)-(?!\1)/,
  ],
  [
    "the order",
    "let scale=2;function fit(){console.log(scale)}onresize();onclick=()=>scale++",
    "fit()",
    /=2.*onresize\(\)/,
  ],
  [
    "its argument",
    "function aim(e){console.log(e.clientX)}b.onclick({clientX:Math.random()})",
    "aim(event)",
    /\{clientX:/,
  ],
])("a handler that is called through its property keeps %s", (_, code, handler, kept) => {
  expect(cook(programOf(code, handler), recipesFor(0)[0]).text).toMatch(kept);
});

test("only the names that a handler uses stay", () => {
  const code = `const game={lives:3,restart(){console.log(--this.lives,helper(this))},unused(){}};
    function helper(g){return g.lives*Math.random()}counter=0;onkeydown=()=>console.log(counter++)`;
  const { text } = cook(programOf(code, "game.restart()"), recipesFor(0)[0]);
  expect(text).toMatch(/game.*restart/);
  expect(text).not.toMatch(/lives|unused|helper|counter/);
});
