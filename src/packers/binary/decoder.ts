/**
 * The code that puts the files back into a text, as base64. `model.ts` does the same arithmetic for the encoder.
 *
 * $past    each byte so far, plus 256   $keys     where each context's counts are   $table  counts of 0s and 1s
 * $symbol  a 1 and the bits so far      $inputs   what the counts say               $known  sets of weights, and files
 */
import { fromUtf8 } from "../bytes.ts";
import { SCALE } from "../mix/fragments.ts";
import { VARIABLE } from "../mix/names.ts";
import { shortNumber } from "../mix/nodes.ts";
import { decodeBit, digitsOf, encodeBits } from "../mix/payload.ts";
import { around, type Layer } from "../page/layers.ts";
import { type Contexts, type Distance, distancesOf } from "./contexts.ts";
import { HASH, type Prediction, RATES, type Stretch, tableFor } from "./model.ts";

/** Stands in the text for a file, with its length and that of its rows. */
export const PLACEHOLDER = /~(\d+),(\d+)~/g;

export interface Blueprint {
  stretches: Stretch[];
  contexts: Contexts;
  shave: number;
  /** Some file is in the text more than once. */
  repeats: boolean;
}

/** All are parameters, so the program sees none of them. The most used have the letters that deflate likes. */
const NAMES: Record<string, string> = {
  $item: "e",
  $chance: "a",
  $table: "r",
  $symbol: "o",
  $sum: "m",
  $index: "t",
  $state: "p",
  $bit: "f",
  $other: "h",
  $inputs: "C",
  $keys: "d",
  $row: "s",
  $at: "n",
  $past: "i",
  $scale: "g",
  $known: "u",
  $sets: "l",
  $file: "v",
  $unseen: "S",
  $length: "b",
  $cursor: "c",
  $payload: "j",
  $text: "k",
  $mark: "q",
};
const named = (code: string): string => code.replace(VARIABLE, (name) => NAMES[name]);

const OPENING = named("(($text,$payload,$table=new Float32Array(");
const CLOSING = "}))(";

function spelled([rows, bytes]: Distance): string {
  if (rows === 0) return `${bytes}`;
  // The row's length is a string.
  return rows > 1 ? `$row*${rows}` : bytes > 0 ? `+$row+${bytes}` : `$row${bytes || ""}`;
}

function codeOf({ stretches, contexts, shave, repeats }: Blueprint): string {
  const { prior, countScale, step, divisor, patience } = RATES;
  const { places, length } = tableFor(stretches);
  const short = (count: number): string => count.toExponential().replace("+", "");
  const lists = contexts.map((context) => `[${distancesOf(context).map(spelled)}]`);
  const hash = `($index*${HASH.shift}+$past[$at-$item])*${HASH.factor}%${short(places)}|0`;
  const keys = `$keys=[${lists}].map(($item,$index)=>$item.reduce(($index,$item)=>${hash},$index))`;
  const says = `($index-$other)/($index+$other+${prior})*${countScale},!$other-!$index`;
  const counts = "$index=$table[$item=($item+$symbol)*2],$other=$table[$item+1]";
  const each = (step: string): string => `$sets.map($other=>$inputs.map(($item,$index)=>${step}))`;
  const steps = [
    `$keys.map(($item,$index,$other)=>(${counts},$unseen-=!($index+$other),$inputs.push(${says})),$inputs=[$sum=0],$unseen=-1)`,
    "$sets=[0,$symbol,$past[$at-1],$unseen].map($item=>$known[$item]??=[])",
    each("$sum+=$item*($other[$index]??=1)"),
    decodeBit(divisor, shave),
    `$inputs[0]=$chance/${patience}`,
    each("$other[$index]+=$item*$chance/$other[0]"),
    `$keys.map($item=>($table[$item=($item+$symbol)*2+$bit]+=($bit?-$chance:$chance)+${shortNumber(step)},$table[$item^1]/=2))`,
    "$symbol+=$symbol+$bit",
  ];
  const { hungry, feed } = digitsOf({ kind: "sixBit" }).reader;
  const loops = [
    'for($file="";$length--;$file+=String.fromCharCode(($past[$at++]=$symbol)-256))',
    `for(${keys},$symbol=1;$symbol<256;${steps})`,
    `for(;${hungry};)${feed};`,
  ].join("");
  const body = repeats
    ? `if(!$known[$mark])${loops}return $known[$mark]??=btoa($file)`
    : `${loops}return btoa($file)`;
  const variables = `$known=[],$past=[],$at=0,$cursor=0,$state=0,$scale=${SCALE},$file,$keys,$symbol,$inputs,$sum,$unseen,$sets,$chance,$bit`;
  return `${OPENING}${named(`${short(length)}),${variables})=>$text.replace(${PLACEHOLDER},($mark,$length,$row)=>{${body}`)}${CLOSING}`;
}

/** What goes around the expression that gives the text. Without a prediction, it has an empty payload. */
export function restorerOf(blueprint: Blueprint, prediction?: Prediction): Layer {
  const digits = digitsOf({ kind: "sixBit" });
  const payload = prediction && digits.write(encodeBits(prediction.bits, prediction.chances, digits.radix));
  return around(codeOf(blueprint), `,\`${payload ? fromUtf8(payload) : ""}\`)`);
}

/** Finds it in a finished script. A payload holds no backtick, and none follows it. */
export function restorerIn(script: string): Layer {
  const start = script.indexOf(OPENING);
  if (start < 0) throw new Error("The file lacks its decoder of bytes.");
  const end = script.lastIndexOf("`)");
  return around(
    script.slice(start, script.indexOf(CLOSING, start) + CLOSING.length),
    script.slice(script.lastIndexOf(",`", end - 1), end + 2),
  );
}

/** Runs it, for the check that every build makes. */
export function restored(text: string, { before, after }: Layer): string {
  return new Function("text", `return ${before}text${after}`)(text);
}
