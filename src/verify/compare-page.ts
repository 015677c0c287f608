// Each function gives a clause on how two views of a page differ, or undefined.
import { decode } from "fast-png";
import type { Fact, Moment, Picture } from "../replay/protocol.ts";
import { deviation } from "./deviation.ts";
import { quote } from "./quote.ts";

/** Of 255. A rearranged shader may round differently. */
const SHADER_TOLERANCE = 2;

export function comparePictures(source?: Picture, result?: Picture): string | undefined {
  // Screenshots stand in for these.
  if (source?.content === "unreadable" || result?.content === "unreadable" || source?.hash === result?.hash)
    return undefined;
  if (!source?.pixels || source.pixels.length !== result?.pixels?.length) return "a canvas has other pixels";
  const { most } = deviation(
    Buffer.from(source.pixels, "base64"),
    Buffer.from(result.pixels, "base64"),
    SHADER_TOLERANCE,
  );
  return most > SHADER_TOLERANCE
    ? `a ${source.api} canvas has pixels that are off by up to ${most} of 255`
    : undefined;
}

export function compareScreenshots(source: Moment, result: Moment): string | undefined {
  if (!source.screenshot || !result.screenshot || Buffer.compare(source.screenshot, result.screenshot) === 0)
    return undefined;
  const [expected, actual] = [decode(source.screenshot), decode(result.screenshot)];
  const { first } = deviation(expected.data, actual.data, SHADER_TOLERANCE);
  if (first < 0) return undefined;
  const pixel = Math.floor(first / expected.channels);
  return `the window looks different, first at x = ${pixel % expected.width}, y = ${Math.floor(pixel / expected.width)}`;
}

/** A build gives names of one or two characters, so any other word has to be the source's. */
function isRenamed(expected: Fact, actual: Fact): boolean {
  if (expected.meaning === undefined || expected.meaning !== actual.meaning) return false;
  return (actual.text.match(/[\w-]{3,}/g) ?? []).every((word) => expected.text.includes(word));
}

function mismatch(expected?: Fact, actual?: Fact): string | undefined {
  if (
    expected &&
    actual &&
    (expected.text === actual.text || isRenamed(expected, actual)) &&
    expected.depth === actual.depth
  )
    return comparePictures(expected.picture, actual.picture);
  const show = (own?: Fact, other?: Fact) => (own ? quote(own.text, other?.text) : "nothing");
  return `the source's page has ${show(expected, actual)} where the result's has ${show(actual, expected)}`;
}

/**
 * The result must hold the source's facts in order, and besides them only optional ones. An optional fact that
 * matches may still be the bootstrap's, so every place in the source that the result could have reached is kept.
 * Where the source `hasBootstrap`, the result may lack what stood in its markup, but for a canvas. A payload
 * that is lost from view shows in the screenshots.
 */
export function compareFacts(source: Moment, result: Moment, hasBootstrap = false): string | undefined {
  const mayLack = (fact?: Fact): boolean =>
    hasBootstrap &&
    fact !== undefined &&
    (fact.optional || fact.isParsed === true) &&
    !fact.text.startsWith("<canvas");
  const onwards = (place: number): number[] => [
    place,
    ...(mayLack(source.facts[place]) ? onwards(place + 1) : []),
  ];
  let places = onwards(0);
  let nearMiss: { place: number; message?: string } | undefined;
  for (const fact of result.facts) {
    const furthest = Math.max(...places);
    const advanced = places
      .filter((place) => !mismatch(source.facts[place], fact))
      .flatMap((place) => onwards(place + 1));
    // A host's canvas is optional too, so its wrong pixels are passed over, and are what to tell of in the end.
    if (!advanced.includes(furthest + 1) && nearMiss?.place !== furthest) {
      if (!fact.optional || fact.text.split("=")[0] === source.facts[furthest]?.text.split("=")[0]) {
        nearMiss = { place: furthest, message: mismatch(source.facts[furthest], fact) };
      }
    }
    places = [...new Set(fact.optional ? [...places, ...advanced] : advanced)];
    if (places.length === 0) return nearMiss?.message;
  }
  const furthest = Math.max(...places);
  if (furthest === source.facts.length) return undefined;
  return nearMiss?.place === furthest ? nearMiss.message : mismatch(source.facts[furthest]);
}
