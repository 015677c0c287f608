/** The program takes the shell's place, and a copy of the shell stays behind to wait for the end of its input. */
const TETHER = `signal=$1; shift; exec 9<&0
(read _ <&9; kill -s "$signal" -- "-$$") &
exec "$@" </dev/null 9<&-`;

/**
 * A command that runs this one, and ends it with all its children when the process that spawned it ends, however that
 * comes. Telling a watchdog the id would leave a moment in which a kill strands it. Spawn it detached, with piped input.
 */
export function tethered(command: string[], signal: "KILL" | "TERM"): string[] {
  // There Node ends its children with itself.
  if (process.platform === "win32") return command;
  return ["/bin/sh", "-c", TETHER, "sh", signal, ...command];
}
