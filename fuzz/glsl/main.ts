import { runFuzzer } from "../shader-command.ts";
import * as fuzzer from "./fuzz.ts";

await runFuzzer("fuzz:glsl", fuzzer);
