// Writes the JSON Schema that editors check bytekiln.json against.
import { writeFileSync } from "node:fs";
import { configJsonSchema } from "../src/compile/options.ts";

writeFileSync("bytekiln.schema.json", `${JSON.stringify(configJsonSchema(), undefined, 2)}\n`);
