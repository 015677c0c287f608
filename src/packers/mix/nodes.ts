/**
 * The decoder's fragments that keep its statistics. A node is the count of 0s and of 1s, the time of the last
 * 0 and of the last 1 (if there is an input for recency), and the node that follows a 0 and a 1.
 */
import type { Store } from "./outline.ts";
import { boxesCounts, type Tuning } from "./tuning.ts";

export interface NodeFragments {
  setUp: string[];
  /** An expression for a new node. */
  fresh: string;
  /** A function that adds what a node says to `$inputs`. */
  read: string;
  /** A function that counts `$bit` in a node, and gives the node for the next bit. */
  update: string;
}

/** Only ever parameters, so they may share a letter with a variable that the callbacks don't use. */
export const PARAMETERS = ["$item", "$index", "$other", "$fourth"];

export const shortNumber = (value: number): string => String(value).replace(/^0\./, ".");

const fieldCount = (rates: Tuning["rates"]): number => (rates.recencyScale ? 4 : 2);

/** In the pool, with its two children. */
export const placesPerNode = ({ rates }: Tuning): number => fieldCount(rates) + 2;

/** Nodes as arrays of their own, or for a long text as places in one array, which takes a third of the memory. */
export function nodeFragments(
  { rates }: Tuning,
  store: Store,
  nodeCount: number,
  firstPlace: number,
): NodeFragments {
  const fields = fieldCount(rates);
  if (store === "pool") {
    const places = firstPlace + (nodeCount + 1) * (fields + 2);
    const field = (offset: number): string => `$pool[$item${offset ? `+${offset}` : ""}]`;
    const fresh = `$used+=${fields + 2}`;
    const counts = countsOf(rates, "$pool[$item+=$bit]", "$pool[$item^1]", field(2));
    return {
      setUp: [`$pool=new ${boxesCounts(rates) ? "Float64" : "Int32"}Array(${Math.ceil(places / 1e6)}e6)`],
      fresh,
      read: `$item=>$inputs.push(${inputsOf(rates, [0, 1, 2, 3].map(field))})`,
      update: `$item=>(${counts},${field(fields)}||=${fresh})`,
    };
  }
  // Holes for the children save the array from growing.
  const fresh = `[${Array(fields).fill(0)}${store === "roomy" ? ",,," : ""}]`;
  const counts = countsOf(rates, "$item[$bit]", "$item[1-$bit]", "$item[$bit+2]");
  return {
    setUp: [],
    fresh,
    read: `([${PARAMETERS.slice(0, fields)}])=>$inputs.push(${inputsOf(rates, PARAMETERS)})`,
    update: `$item=>(${counts},$item[$bit+${fields}]??=${fresh})`,
  };
}

function inputsOf(rates: Tuning["rates"], [zeros, ones, zeroTime, oneTime]: string[]): string {
  const { countScale, countPrior, countStep, certainty, recencyScale } = rates;
  // Without a step the counts are sums of errors, and those of the 1s are negative.
  const [minus, plus] = countStep ? "-+" : "+-";
  const scale = countScale > 1 ? `*${countScale}` : "";
  const inputs = [`(${zeros}${minus}${ones})/(${zeros}${plus}${ones}+${shortNumber(countPrior)})${scale}`];
  if (certainty) inputs.push(recencyScale ? `!${oneTime}-!${zeroTime}` : `!${ones}-!${zeros}`);
  if (recencyScale) inputs.push(`${recencyScale}/($time-${zeroTime})-${recencyScale}/($time-${oneTime})`);
  return inputs.join();
}

function countsOf(rates: Tuning["rates"], count: string, otherCount: string, time: string): string {
  const { countStep, surprise, discount, recencyScale, recencyDelay } = rates;
  // A bit that came as a surprise counts for more. Whole counts are quicker, as they needn't be boxed.
  const error = countStep ? "($bit?-$chance:$chance)" : "$chance";
  const whole = `${error}*${surprise}${countStep ? `+${countStep}` : ""}|0`;
  const gain = [countStep, error][surprise] ?? whole;
  const steps = [gain === 1 ? `${count}++` : `${count}+=${gain}`];
  if (discount < 1) steps.push(`${otherCount}*=${shortNumber(discount)}`);
  if (recencyScale) steps.push(`${time}=$time-${recencyDelay}`);
  return steps.join();
}
