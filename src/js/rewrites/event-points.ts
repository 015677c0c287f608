import { isSubtype } from "../analysis/host/interfaces.ts";
import { holdsOf, isNumeric, keyName } from "../analysis/queries.ts";
import * as make from "../syntax/make.ts";
import { walk } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";

const ALIASES = new Map([
  ["clientX", "x"],
  ["clientY", "y"],
]);

/** `e.x` for `e.clientX`, which CSSOM View defines as the same, on what can only be a mouse's or a pointer's event. */
export const eventPoints: Rewrite = {
  name: "event-points",
  apply(draft) {
    const { additions } = draft.script.uses.flow;
    const isRedefined = (key: string): boolean => additions.fields.get(key)?.isPresent === true;
    if ([...ALIASES].flat().some(isRedefined)) return;
    walk(draft.root, (node) => {
      const alias = ALIASES.get(keyName(node) ?? "");
      if (!alias || node.type !== "Member" || node.use !== "read" || !isNumeric(node)) return;
      const { kinds, things } = holdsOf(node.object);
      const isMouse =
        kinds === 0 &&
        things.every(
          ({ kind, type, escaped }) => kind === "host" && !escaped && isSubtype(type, "MouseEvent"),
        );
      if (isMouse && draft.offer(node, true)) node.key = make.literal(alias, node.key.at);
    });
  },
};
