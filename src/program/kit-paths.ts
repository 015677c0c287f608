/** The kit seems to be installed beside every file. Its text comes from the compiler, never from the disk. */
export const KIT_FOLDER = "node_modules/bytekiln/kit";
const IN_KIT = new RegExp(`/${KIT_FOLDER}/(.+)$`);

/** The name within the kit, such as `space.ts`, of a path that a position gives. Undefined for the author's files. */
export function kitFileName(path: string): string | undefined {
  return IN_KIT.exec(path)?.[1];
}
