import { percentEscape, toLatin1 } from "../bytes.ts";

export const isBase64 = (type: string): boolean => !/^text\/|json$|xml$/.test(type);

/** Text is only escaped, which packs far better than base64. Quotes are too, so it may stand in any string. */
export function dataAddress(type: string, bytes: Uint8Array): string {
  const binary = toLatin1(bytes);
  if (isBase64(type)) return `data:${type};base64,${btoa(binary)}`;
  const charset = /[\x80-\xff]/.test(binary) ? ";charset=utf-8" : "";
  return `data:${type}${charset},${binary.replace(/[^ -~]|[%#"'\\]|<(?=\/script|!--)|^ | $/gi, percentEscape)}`;
}
