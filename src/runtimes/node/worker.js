// Lets a thread run the TypeScript source. In the built package, worker-main.ts takes this file's place.
import { register } from "tsx/esm/api";

register();
export default (await import("./worker-main.ts")).default;
