import { crush } from "./crush/crush.ts";
import { mixScript } from "./mix/script.ts";
import type { Packer } from "./packer.ts";
import { plain } from "./plain/plain.ts";
import { vote } from "./vote/vote.ts";

/** The packers whose result is a UTF-8 script that can be pasted into a page. */
export const scriptPackers: Packer[] = [plain, crush, vote, mixScript];
