import { fill } from "./patterns.ts";
import type { Form, Scope } from "./scope.ts";

/** Each is fulfilled with `$$`. */
const STARTS = [
  "Promise.resolve($$)",
  "new Promise(fulfil=>fulfil($$))",
  "new Promise(fulfil=>setTimeout(fulfil,9,$$))",
  "new Promise(fulfil=>setTimeout(()=>fulfil($$),9))",
  "new Promise(fulfil=>{fulfil(Promise.resolve($$));fulfil('late')})",
  "((fulfil,made=new Promise(given=>fulfil=given))=>(fulfil($$),made))()",
  "new Promise((_,reject)=>reject($$)).catch(reason=>reason)",
  "new Promise(()=>{throw $$}).then(()=>'never',reason=>reason)",
  "Promise.resolve({then(fulfil){fulfil(this.kept)},kept:$$})",
  "Promise.resolve(Object.create({then(fulfil){fulfil($$)}}))",
  "(async()=>$$)()",
  "(async()=>await{then:fulfil=>fulfil($$)})()",
  "(async function*(){yield $$})().next().then(step=>step.value)",
  "(async function*(){return Promise.resolve($$)})().next().then(step=>step.value)",
];

/** Each is fulfilled with what the promise `$$` is. */
const LINKS = [
  "$$.then(held=>(~~~,held))",
  "$$.then(held=>Promise.resolve(held))",
  "$$.then(async held=>(await @,held))",
  "$$.then(held=>({then(fulfil){~~~;fulfil(held)}}))",
  "$$.then(null,()=>'never')",
  "$$.then(7)",
  "$$.catch(()=>'never')",
  "$$.finally(()=>~~~)",
  "$$.then(held=>{throw held}).then(()=>'never').catch(reason=>reason)",
  "$$.then(held=>Promise.reject([held])).finally(()=>'lost').catch(([held])=>held)",
  "$$.then(Array.of).then(list=>list[0])",
  "Promise.resolve($$)",
  "Promise.all([@,$$]).then(([,held])=>held)",
  "Promise.all(new Set([$$])).then(list=>list.pop())",
  "Promise.race([new Promise(()=>{}),$$])",
  "Promise.any([$$])",
  "Promise.allSettled([$$]).then(([outcome])=>outcome.value)",
  "new Promise(fulfil=>$$.then(fulfil))",
  "(async given=>{const held=await given;~~~;return held})($$)",
  "(async given=>{try{await given.then(held=>{throw held})}catch(reason){return reason}})($$)",
  "(async given=>{for await(const held of [given])return held})($$)",
];

const CARGOES = [
  ["@", "held"],
  ["'a'+@", "held"],
  ["({speed:@,life:2})", "held.speed++,held.life"],
  ["[@,'a']", "held[0],held.length"],
  ["(by=>by+@)", "held(1)"],
];

/** A value goes through a chain of promises. At its end it is used, and compared with what went in. */
function chain(scope: Scope): string {
  const name = scope.unique("cargo");
  const [cargo, use] = scope.one(...CARGOES);
  let promise = fill(scope, name, ...STARTS);
  for (let links = scope.random.below(3); links > 0; links--) promise = fill(scope, promise, ...LINKS);
  const end = `console.log(${use}${scope.one("", `,held===${name}`)},@)`;
  const awaits = scope.pauses === "await" && scope.random.chance(0.5);
  const ending = awaits ? `{const held=await $$;${end}}` : `$$.then(held=>${end});`;
  return `const ${name}=${fill(scope, name, cargo)};\n${fill(scope, promise, ending)}`;
}

export const PROMISES: Form[] = [[20, "promises", chain]];
