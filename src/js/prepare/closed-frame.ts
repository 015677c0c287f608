// A dweet that ends its own function, as with `};{`. It is read as a script whose first statement declares that function.
import type { Host } from "../../program/host.ts";
import { share } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";

/** The site runs such a dweet once, in a `catch (e)`, and only its function has a `t`. */
export function hostOfClosedFrame(host: Host): Host {
  const { t: _, ...globals } = host.globals;
  return { ...host, runs: "once", globals: { ...globals, e: "unknown" } };
}

/** The site writes the function's head, so that has to stay as it is. */
export function fixFrameHead(root: T.FunctionNode): void {
  const frame = (root.body.body[0] as T.Declare).value as T.FunctionNode;
  const { binding } = frame.params[0] as T.Store;
  share(binding, "variable");
  binding.named = true;
  frame.keepsLength = true;
  frame.isFrame = true;
}
