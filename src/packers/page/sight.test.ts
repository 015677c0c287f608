import { expect, test } from "vitest";
import { countsSiblings, findsLink, findsMeta, findsScripts } from "./sight.ts";

function seenBy(text: string): string {
  if (findsScripts({ text })) return "scripts";
  if (countsSiblings({ text })) return "siblings";
  if (findsMeta({ text })) return "meta";
  return findsLink({ text }, "e") ? "link" : "nothing";
}

test.each([
  ["document.body.children[1]", "scripts"],
  ["b=document.body;b.lastChild", "scripts"],
  ["with(document)f(firstChild)", "scripts"],
  ["c.previousElementSibling", "scripts"],
  ["document.all[4]", "scripts"],
  ["document.scripts[0].text", "scripts"],
  ["document.getElementsByTagName`script`", "scripts"],
  ['document.querySelectorAll("body>*")', "scripts"],
  ['document.querySelector("p,:not(b)")', "scripts"],
  ['f=s=>document.querySelector(s);f("script")', "scripts"],
  ['s.display=innerWidth>300?"grid":"block"', "link"],
  ['m="flex";s.setProperty("display",m)', "link"],
  ['b.innerHTML="<style>canvas:first-child{top:0}</style>"', "siblings"],
  ['b.innerHTML="<style>p+p{top:0}</style>"', "siblings"],
  ['document.querySelector("meta").content=1', "meta"],
  ['document.querySelector("a")', "link"],
  ['document.querySelector("[href]")', "link"],
  ['document.querySelector("#e")', "link"],
  ['document.getElementById("e")', "link"],
  ["b.innerHTML=`<p id=${n}>`;document.getElementById(n)", "link"],
  ["document.links.length", "link"],
  ['document.body.style="display:grid"', "link"],
  ['b.innerHTML+="<style>a{padding:1em}"', "link"],
  ['b.innerHTML+="<style>p{top:0}*{border:solid}"', "link"],
  ['document.querySelector("canvas");f("a","*")', "nothing"],
  ['document.querySelector("a.next,#end,script[type=x],p:hover")', "nothing"],
  ['document.getElementById("c").firstChild;document.body.append(c)', "nothing"],
  ['b.innerHTML="<style>*{margin:0}canvas{display:block}li:first-child,#m>:last-child{top:0}"', "nothing"],
  ["s.children=[];d=document;d.body.append(c);s.children.map(f)", "nothing"],
  ["s.children=[];d=document;d.body.children[1]", "scripts"],
  ['s.children=[];s.children.map(f);t="<body><style>body {top:0}"', "nothing"],
  ["Promise.all(a);for(a=b+c;;){d:f()}", "nothing"],
])("%s could meet %s", (text, seen) => {
  expect(seenBy(text)).toBe(seen);
});
