import { brotli } from "../brotli/brotli.ts";
import type { Packer } from "../packer.ts";
import { png } from "../png/png.ts";
import { zip } from "../zip/zip.ts";
import { plainPage } from "./bare.ts";
import { containerPacker } from "./container.ts";
import { linked } from "./linked.ts";
import { selfReading } from "./self-reading.ts";

const always = (): boolean => true;

export const htmlPackers: Packer[] = [
  containerPacker(linked, { name: "deflate", id: "deflate-linked", suits: always }),
  plainPage,
];

export const introPackers: Packer[] = [
  containerPacker(selfReading, { name: "deflate", id: "deflate-self-reading", suits: always }),
  plainPage,
  containerPacker(png, { name: "png", id: "png", suits: () => false }),
];

export const brotliPackers: Packer[] = [
  containerPacker(brotli, { name: "brotli", id: "brotli", suits: always }),
];

export const zipPackers: Packer[] = [
  containerPacker(zip, { name: "deflate", id: "deflate-zip", suits: always }),
];
