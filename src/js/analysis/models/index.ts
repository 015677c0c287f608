import type { Models } from "../solver/solver.ts";
import { ARRAYS } from "./arrays.ts";
import { COLLECTIONS } from "./collections.ts";
import { FUNCTIONS } from "./functions.ts";
import { JSON_MODELS } from "./json.ts";
import { MATH } from "./math.ts";
import { OBJECTS } from "./objects.ts";
import { PAGE } from "./page.ts";
import { PROMISES } from "./promises.ts";
import { STRINGS } from "./strings.ts";
import { TYPED } from "./typed-arrays.ts";

/** The built-ins that keep, call or look into their arguments. The others do what their signatures say. */
export const MODELS: Models = {
  ...ARRAYS,
  ...COLLECTIONS,
  ...FUNCTIONS,
  ...JSON_MODELS,
  ...MATH,
  ...OBJECTS,
  ...PAGE,
  ...PROMISES,
  ...STRINGS,
  ...TYPED,
};
