// Writes the `generated/` modules that the source imports. Arguments pick generators by name.
import { generateHarness } from "./generators/harness.ts";
import { generateInterfaces } from "./generators/interfaces.ts";
import { generateKit } from "./generators/kit.ts";
import { generateMembers } from "./generators/members.ts";
import { generateWasm } from "./generators/wasm.ts";

const generators: Record<string, () => Promise<void>> = {
  wasm: generateWasm,
  harness: generateHarness,
  members: generateMembers,
  interfaces: generateInterfaces,
  kit: generateKit,
};

const wanted = process.argv.slice(2);
for (const [name, generate] of Object.entries(generators)) {
  if (wanted.length === 0 || wanted.includes(name)) await generate();
}
