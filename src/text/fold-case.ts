/** The same for two paths that Windows or macOS may take for one file. */
export function foldCase(path: string): string {
  return path.normalize().toLowerCase();
}
