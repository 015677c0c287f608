// Traces Web Audio's calls, so that a difference is noticed after the seconds that are rendered too.
import { membersOf, wrapAccessor, wrapConstructor, wrapMethod } from "./patch.ts";
import { digesters, digests, mix, mixText, mixValues, significant, trace, untraced } from "./trace.ts";
import { hashSamples } from "./web-audio.ts";

let made = 0;

function note(name: string, self: object, args: unknown[]): void {
  // The time of these is 0 if it is left out.
  const required = name === "start" || name === "stop" ? 0 : args.length;
  if (!trace.isPaused)
    trace.sound = mixValues(mixText(trace.sound, name), [self, ...significant(args, required)]);
}

/** A node or a parameter is known by when it first came up. */
function digestOf(value: object): number | undefined {
  // One that is played is in the journal, and one that is to be filled holds nothing yet.
  if (value instanceof AudioBuffer) return value.length;
  if (!(value instanceof AudioNode || value instanceof AudioParam || value instanceof BaseAudioContext))
    return undefined;
  digests.set(value, ++made);
  return made;
}

export function traceAudio(): void {
  digesters.push(digestOf);
  const nodes = Object.getOwnPropertyNames(window).filter(
    (name) => name.endsWith("Node") && Reflect.get(window, name)?.prototype instanceof AudioNode,
  );
  for (const kind of [...nodes, "AudioNode", "AudioParam", "AudioListener", "BaseAudioContext"]) {
    const { prototype } = Reflect.get(window, kind);
    const { methods, settings } = membersOf(prototype);
    // The harness makes calls of its own inside these.
    const traced =
      (name: string) => (self: object, args: unknown[], original: (...given: unknown[]) => unknown) => {
        note(name, self, args);
        if (self instanceof ConvolverNode && args[0] instanceof AudioBuffer)
          note(hashSamples(args[0]), self, []);
        return untraced(() => original(...args));
      };
    for (const name of methods) if (!name.startsWith("get")) wrapMethod(prototype, name, traced(name));
    for (const name of settings)
      if (!name.startsWith("on")) wrapAccessor(prototype, name, { set: traced(name) });
    for (const name of Object.keys(prototype).filter(
      (key) => !methods.includes(key) && !settings.includes(key),
    )) {
      wrapAccessor<object>(prototype, name, {
        get(self, _args, original) {
          const value = original();
          if (value instanceof AudioParam)
            digests.set(value, mixText(mix(0, digests.get(self) ?? digestOf(self) ?? 0), name));
          return value;
        },
      });
    }
  }
  for (const name of [...nodes, "PeriodicWave"]) {
    wrapConstructor(name, (args, original) => {
      const node = original(...args);
      note(name, node, args);
      return node;
    });
  }
}
