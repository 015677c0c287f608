/** Numbers the keys that repeat, as those of inlined copies do. */
export function uniqueKeys(keys: string[]): string[] {
  const counts = new Map<string, number>();
  return keys.map((key) => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count === 0 ? key : `${key} +${count}`;
  });
}

/** Three characters that stand for a key within a short list. */
export function tagOf(key: string): string {
  let hash = 0;
  for (let index = 0; index < key.length; index++) hash = (hash * 131 + key.charCodeAt(index)) % 46649;
  return hash.toString(36).padStart(3, "0");
}
