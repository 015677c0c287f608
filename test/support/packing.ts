import fc from "fast-check";
import { type Needs, NO_NEEDS, type Packed, type Packer, type PackJob } from "../../src/packers/packer.ts";
import { nodeCodecs } from "../../src/runtimes/node/codecs.ts";
import type { Random } from "../../src/search/random.ts";

export function jobFor(text: string, needs: Partial<Needs> = {}): PackJob {
  return { text, needs: { ...NO_NEEDS, ...needs }, codecs: nodeCodecs };
}

/** Packs as a build does, with a tuning that has been through JSON. Given `random`, the tuning is stirred first. */
export function packWith(packer: Packer, job: PackJob, random?: Random): Packed & { promised: number } {
  const scorer = packer.open(job);
  if (!scorer) throw new Error(`${packer.id} refused the job`);
  for (let step = 0; random && step < 20; step++) {
    if (scorer.retune(random) !== undefined) scorer.settle(random.chance(0.7));
  }
  return { ...packer.pack(job, JSON.parse(JSON.stringify(scorer.save()))), promised: scorer.exact() };
}

const HAZARDS = [
  ...[
    "\0",
    "\r",
    "\n",
    "\\",
    "`",
    "'",
    '"',
    "${",
    "$",
    "{",
    "1",
    "0",
    "u",
    "uD",
    "%",
    "//",
    "/*",
    "*/",
    "-",
    "]",
    "^",
  ],
  ...[
    "</script",
    "</SCRIPT>",
    "<!--",
    "-->",
    "eval(",
    "\u2028",
    "\ufeff",
    "\x7f",
    "\x80",
    "é",
    "€",
    "😀",
    "\ud83d",
    "\ude00",
  ],
];

const anyUnit = fc.integer({ min: 0, max: 0xffff }).map((unit) => String.fromCharCode(unit));

const anyWord = fc.oneof(
  fc.string({ maxLength: 9 }),
  fc.string({ unit: fc.constantFrom(...HAZARDS), maxLength: 4 }),
  fc.string({ unit: fc.oneof(anyUnit, fc.string({ minLength: 1, maxLength: 1 })), maxLength: 3 }),
);

function repeating(words: fc.Arbitrary<string>): fc.Arbitrary<string> {
  return fc
    .array(words, { minLength: 1, maxLength: 30, size: "max" })
    .chain((vocabulary) => fc.string({ unit: fc.constantFrom(...vocabulary), maxLength: 120, size: "max" }));
}

const EVERY_BYTE = String.fromCharCode(...Array(256).keys());

/** Repetitive, incompressible, empty and awkward texts, lone surrogates and every byte value among them. */
export const anyText: fc.Arbitrary<string> = fc.oneof(
  repeating(anyWord),
  repeating(fc.string({ maxLength: 6 })),
  repeating(fc.string({ unit: fc.constantFrom(..."abc368"), maxLength: 4 })),
  fc.string({ unit: fc.constantFrom(...EVERY_BYTE), maxLength: 300, size: "max" }),
  anyWord,
  fc.constantFrom("", EVERY_BYTE, EVERY_BYTE.repeat(2), "a".repeat(900)),
);

/** A minified demo of the usual kind. */
export const SAMPLE = [
  "p=[];for(i=0;i<400;i++)p[i]={x:Math.random()*a.width,y:Math.random()*a.height,u:0,v:0,h:Math.random()*60};",
  "m=a.width/2,n=a.height/2,t=0;onmousemove=e=>{m=e.clientX,n=e.clientY};onclick=e=>{for(q of p)q.u+=Math.cos(q.h)*9,",
  'q.v+=Math.sin(q.h)*9};setInterval(e=>{t++,c.globalCompositeOperation="source-over",c.fillStyle="rgba(0,0,0,.1)",',
  'c.fillRect(0,0,a.width,a.height),c.globalCompositeOperation="lighter";for(q of p)r=Math.hypot(q.x-m,q.y-n)+9,',
  "q.u+=(m-q.x)/r/9,q.v+=(n-q.y)/r/9,q.u*=.99,q.v*=.99,c.beginPath(),c.moveTo(q.x,q.y),q.x+=q.u,q.y+=q.v,",
  '(q.x<0||q.x>a.width)&&(q.u*=-1),(q.y<0||q.y>a.height)&&(q.v*=-1),c.lineTo(q.x,q.y),c.strokeStyle="hsl("+(q.h+t/9)+',
  '",90%,50%)",c.lineWidth=Math.min(4,99/r),c.stroke();for(i=0;i<9;i++)c.beginPath(),c.arc(m+Math.cos(t/20+i*.7)*40,',
  'n+Math.sin(t/20+i*.7)*40,3+Math.sin(t/9+i)*2,0,7),c.fillStyle="hsl("+(i*40+t/9)+",90%,50%)",c.fill()},16)',
].join("");
