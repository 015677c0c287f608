export const formatCost = (cost: number): string => cost.toFixed(1);

/** With a true minus sign. */
export const formatChange = (change: number): string =>
  change > 0 ? `+${change}` : change < 0 ? `−${-change}` : "±0";

/** The class that colours a change of size. */
export const toneOf = (change: number): string => (change > 0 ? "worse" : change < 0 ? "better" : "same");

export function formatTime(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return new Date(time).toLocaleString(
    undefined,
    isToday ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" },
  );
}

export const formatFileSize = (bytes: number): string =>
  bytes < 10_000 ? `${bytes} B` : `${Math.round(bytes / 1000)} kB`;
