// Parses a toy's passes, drops those that nothing reads, and refuses what can't be played.
import { lookup } from "mrmime";
import { dataAddress } from "../../../packers/page/data-address.ts";
import { InputError } from "../../../text/input-error.ts";
import type { FileReader } from "../../language-files.ts";
import type { Routine, Variable } from "../../shader/tree.ts";
import { contains } from "../../shader/types.ts";
import { withoutVersion } from "../files/joined.ts";
import type { ShaderFile } from "../front/flat-text.ts";
import type { Host, Parsed } from "../front/parse.ts";
import { tokenise } from "../front/tokens.ts";
import { parseHosted } from "../hosts.ts";
import type { Version } from "../tree.ts";
import { typeNamed } from "../types.ts";
import { type Channel, channelOf, type Pass, SAMPLE_RATE, type Toy } from "./toy.ts";
import { type Use, usesOf } from "./uses.ts";

export interface CheckedPass {
  pass: Pass;
  parsed: Parsed;
  /** With its includes written out, to go below a header. */
  code: ShaderFile;
  entry: Routine;
  /** The entry's declaration, with the qualifiers that the author gave it. */
  prototype: string;
  /** It is a `mainSound` that has a use for the number of its sample. */
  readsSampleNumber: boolean;
  /** The host's variables that the code mentions, and how it reads each, if it can at all. */
  given: Map<Variable, Use | undefined>;
  /** Those whose pixels or size it can read. */
  channels: Map<string, Channel & { isSampled: boolean }>;
}

export interface CheckedToy {
  /** For `getContext`, as JavaScript. */
  attributes?: string;
  version: Version;
  passes: CheckedPass[];
  sound?: CheckedPass & { samples: number };
  /** A `data:` address for each picture's path. */
  addresses: Map<string, string>;
}

/** As on Shadertoy. */
const USUAL_SECONDS = 180;
const MOST_SECONDS = 600;

/** WebGL 2 promises 32 texture units. */
const MOST_TEXTURES = 30;

/** They change from frame to frame, and sound is computed ahead. */
const NOT_FOR_SOUND = /^i(Resolution|(Global)?Time|TimeDelta|Frame|FrameRate|Mouse)$/;

function samplerOf({ feed }: Channel): string {
  return (feed.kind === "refused" && feed.sampler) || "sampler2D";
}

function parsePass(pass: Pass, versions: Version[]): Parsed {
  const hostOf = (version: Version, inputs: Pass["inputs"], channels: [string, Channel][]): Host => ({
    version,
    precision: "highp",
    derivatives: true,
    entry: pass.isSound ? "mainSound" : "mainImage",
    inputs: {
      ...inputs,
      ...Object.fromEntries(channels.map(([name, channel]) => [name, typeNamed(samplerOf(channel))])),
    },
  });
  const all = Object.entries(pass.channels);
  const wired = all.filter(([, { feed }]) => feed.kind !== "refused" || !feed.isUnwired);
  const { inputs, leastInputs = inputs } = pass;
  const hosts = versions.flatMap((version) => [
    hostOf(version, inputs, all),
    hostOf(version, leastInputs, wired),
  ]);
  // The first is tried again last, so that a fault is told in its terms.
  return parseHosted(pass.file, [...hosts, hosts[0]], { include: pass.include });
}

/** A sampler that the code declares itself is never set, and so reads the first channel. That is how Common tabs get at one. */
function withFirstChannelAs({ source }: Variable, pass: Pass, { flat }: Parsed): Pass {
  const { iChannel0 } = pass.channels;
  const declaration = new RegExp(`\\buniform\\s+(\\w+p\\s+)?sampler2D\\s+${source}\\s*;`, "g");
  const text = flat.text.replace(declaration, (found) => found.replace(/./g, " "));
  if (!iChannel0 || text === flat.text)
    throw new InputError(`Nothing supplies the sampler \`${source}\` of ${pass.file.name}.`);
  const file = { name: pass.file.name, text, locate: (at: number) => flat.locate(at) };
  return { ...pass, file, channels: { ...pass.channels, [source]: iChannel0 } };
}

function checkPass(pass: Pass, versions: Version[]): CheckedPass {
  const parsed = parsePass(pass, versions);
  const { shader, flat } = parsed;
  const extension = shader.directives.find((line) => line.startsWith("#extension"));
  if (extension)
    throw new InputError(
      `${pass.file.name} needs \`${extension}\`, which the bootstrap doesn't enable. Give it a \`main\`, and import it from a script.`,
    );
  const { read, mentioned } = usesOf(shader);
  const ownSampler = [...read.keys()].find(
    ({ storage, type }) => storage === "uniform" && contains(type, "sampler"),
  );
  if (ownSampler) return { ...checkPass(withFirstChannelAs(ownSampler, pass, parsed), versions), pass };
  const hosted = [...mentioned].filter(
    ({ source, storage }) => storage === "given" && shader.hostNames.includes(source),
  );
  const given = new Map(hosted.map((variable) => [variable, read.get(variable)]));
  const channels: CheckedPass["channels"] = new Map();
  for (const [{ source }, use] of given) {
    if (!use) continue;
    if (pass.isSound && NOT_FOR_SOUND.test(source))
      throw new InputError(
        `\`mainSound\` is computed ahead, so it can't read \`${source}\`.`,
        flat.locate(use.at),
      );
    const names =
      source === "iChannelResolution" ? [...use.parts].map((index) => `iChannel${index}`) : [source];
    for (const name of names.filter((it) => Object.hasOwn(pass.channels, it))) {
      const channel = pass.channels[name];
      const { feed } = channel;
      // An index that varies may never come to a channel that is not wired.
      if (feed.kind === "refused" && feed.isUnwired && name !== source && use.parts.size >= 4) continue;
      if (feed.kind === "refused") throw new InputError(feed.message, feed.position ?? flat.locate(use.at));
      const isSampled = (name === source && use.isSampled) || Boolean(channels.get(name)?.isSampled);
      channels.set(name, { ...channel, isSampled });
    }
  }
  const [{ routine: entry }] = shader.functions.filter(({ routine }) => routine.kept);
  const parameters = entry.parameters.map(
    ({ readOnly, direction, type }, index) =>
      `${readOnly ? "const " : ""}${direction} ${type.name} given${index}`,
  );
  return {
    pass,
    parsed,
    code: withoutVersion({ name: pass.file.name, text: flat.text, locate: (at) => flat.locate(at) }),
    entry,
    prototype: `${entry.returns.name} ${entry.source}(${parameters.join(", ")});`,
    readsSampleNumber: entry.parameters[0].type.name === "int" && read.has(entry.parameters[0]),
    given,
    channels,
  };
}

/** For an image that is read back, and so has to be drawn into a buffer first. */
function showing(pass: Pass): Pass {
  const text = "void mainImage(out vec4 colour, vec2 at) { colour = texelFetch(iChannel0, ivec2(at), 0); }";
  return {
    label: "screen",
    file: { name: pass.file.name, text, locate: () => undefined },
    inputs: {},
    channels: { iChannel0: channelOf({ kind: "buffer", pass }) },
  };
}

/** The image, and the buffers that it depends on. */
function checkPasses({ passes }: Toy, versions: Version[]): CheckedPass[] {
  const checked = new Map<Pass, CheckedPass>();
  const wanted = new Set(passes.slice(-1));
  for (const pass of wanted) {
    const one = checkPass(pass, versions);
    checked.set(pass, one);
    for (const { feed } of one.channels.values()) if (feed.kind === "buffer") wanted.add(feed.pass);
  }
  const drawn = passes.flatMap((pass) => checked.get(pass) ?? []);
  const { pass: image } = drawn[drawn.length - 1];
  const feeds = drawn.flatMap(({ channels }) => [...channels.values()].map(({ feed }) => feed));
  const isReadBack = feeds.some((feed) => feed.kind === "buffer" && feed.pass === image);
  return isReadBack ? [...drawn, checkPass(showing(image), [300])] : drawn;
}

function secondsOf({ parsed: { flat } }: CheckedPass): number {
  const tokens = tokenise(flat.text);
  const at = tokens.findIndex(
    ({ text }, index) => text === "sound_seconds" && tokens[index - 1]?.text === "pragma",
  );
  if (at < 0) return USUAL_SECONDS;
  const seconds = tokens[at + 1]?.startsLine ? Number.NaN : Number(tokens[at + 1]?.text);
  if (seconds * SAMPLE_RATE >= 1 && seconds <= MOST_SECONDS) return seconds;
  throw new InputError(
    `\`#pragma sound_seconds\` takes a number above 0 and up to ${MOST_SECONDS}.`,
    flat.locate(tokens[at].at),
  );
}

/** What keeps a toy from WebGL 1, if anything. */
function modernFeature(passes: CheckedPass[], sound?: Pass): string | undefined {
  const reads = passes.flatMap(({ given }) => [...given].flatMap(([variable, use]) => (use ? variable : [])));
  const name = reads.find(({ type }) => type.kind === "sampler" || type.kind === "array")?.source;
  return sound ? "mainSound" : name;
}

/** `versions` are those that the target can run, the better first. */
export async function checkToy(
  toy: Toy,
  versions: Version[],
  target: string,
  reader: FileReader,
): Promise<CheckedToy> {
  let passes = checkPasses(toy, versions);
  const feature = modernFeature(passes, toy.sound);
  if (feature && !versions.includes(300))
    throw new InputError(`\`${feature}\` needs WebGL 2 here, and ${target} has only WebGL 1.`);
  if (feature && passes.some(({ parsed }) => parsed.shader.version === 100)) passes = checkPasses(toy, [300]);
  const sound = toy.sound && checkPass(toy.sound, [300]);

  const addresses = new Map<string, string>();
  const channels = [...passes, ...(sound ? [sound] : [])].flatMap((pass) => [...pass.channels.values()]);
  const others = channels.filter(({ feed }) => feed.kind !== "buffer");
  if (passes.length + new Set(others.map((channel) => JSON.stringify(channel))).size > MOST_TEXTURES)
    throw new InputError(`${toy.passes.at(-1)?.file.name} has over ${MOST_TEXTURES} passes and textures.`);
  for (const { feed } of others) {
    if (feed.kind === "picture")
      addresses.set(feed.path, dataAddress(lookup(feed.path) ?? "image/png", await reader.bytes(feed.path)));
  }
  return {
    version: passes[0].parsed.shader.version,
    // Where the image discards a pixel, the page would otherwise show through.
    attributes: passes[passes.length - 1].entry.effects.discards
      ? `{ alpha: false${toy.keepsPicture ? ", preserveDrawingBuffer: true" : ""} }`
      : undefined,
    passes,
    sound: sound && { ...sound, samples: Math.round(secondsOf(sound) * SAMPLE_RATE) },
    addresses,
  };
}
