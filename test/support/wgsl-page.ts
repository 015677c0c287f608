// Runs in the browser: gives two WGSL modules the same inputs, and compares all that they store or draw.

export interface Binding {
  group: number;
  binding: number;
  /** `uniform`, `storage`, `storage,read_write`, or the type of a texture or sampler. */
  kind: string;
  /** For a buffer, a letter for each four bytes: `f` for a float, `i` for a whole number. */
  words: string;
}

export interface Entry {
  name: string;
  /** Its name in the result. */
  renamed: string;
  stage: "vertex" | "fragment" | "compute";
  bindings: Binding[];
  /** For the overrides without a default. */
  constants: Record<string, number>;
  /** A module with the other stage. */
  partner: string;
  attributes: { location: number; format: GPUVertexFormat }[];
  targets: (GPUTextureFormat | null)[];
  writesDepth: boolean;
}

export interface Pair {
  source: string;
  result: string;
  entries: Entry[];
}

export interface Comparison {
  sourceError?: string;
  resultError?: string;
  /** The share of the outputs' numbers that differ by more than rounding. */
  differing: number;
  /** How many different numbers the source gave. */
  distinct: number;
}

const SIZE = 16;
const VERTICES = 48;

function filled(words: string, seed: number): ArrayBuffer {
  const view = new DataView(new ArrayBuffer(words.length * 4));
  let state = seed * 7919 + 1;
  for (let index = 0; index < words.length; index++) {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    if (words[index] === "f") view.setFloat32(index * 4, (state >>> 22) / 1024 + 0.05, true);
    else view.setUint32(index * 4, 1 + (state >>> 29), true);
  }
  return view.buffer;
}

function fromHalf(bits: number): number {
  const [power, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (bits >> 15 ? -1 : 1) * (power ? 2 ** (power - 15) * (1 + fraction) : 2 ** -14 * fraction);
}

function numbersOf(data: ArrayBuffer, format: string): number[] {
  if (format.endsWith("32float")) return [...new Float32Array(data)];
  if (format.endsWith("16float")) return [...new Uint16Array(data)].map(fromHalf);
  return [...(format.includes("32") ? new Uint32Array(data) : new Uint8Array(data))];
}

/** One run of one entry point, with resources of its own. */
class Run {
  private readonly device: GPUDevice;
  private readonly commands: GPUCommandEncoder;
  private readonly outputs: (() => { buffer: GPUBuffer; read(data: ArrayBuffer): number[] })[] = [];

  constructor(device: GPUDevice) {
    this.device = device;
    this.commands = device.createCommandEncoder();
  }

  private readable(size: number): GPUBuffer {
    return this.device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  }

  private buffer(words: string, seed: number, usage: number): GPUBuffer {
    const buffer = this.device.createBuffer({
      size: words.length * 4,
      usage: usage | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC,
    });
    this.device.queue.writeBuffer(buffer, 0, filled(words, seed));
    return buffer;
  }

  private output(
    format: GPUTextureFormat,
    usage: number,
    layers = 1,
    dimension: GPUTextureDimension = "2d",
  ): GPUTexture {
    const size = [SIZE, SIZE, layers];
    const texture = this.device.createTexture({
      size,
      format,
      dimension,
      usage: usage | GPUTextureUsage.COPY_SRC,
    });
    this.outputs.push(() => {
      const buffer = this.readable(256 * SIZE * layers);
      this.commands.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 256, rowsPerImage: SIZE }, size);
      return { buffer, read: (data) => numbersOf(data, format) };
    });
    return texture;
  }

  private resource({ kind, words, binding }: Binding): GPUBindingResource {
    const { device } = this;
    if (kind.startsWith("sampler"))
      return device.createSampler(kind === "sampler" ? { magFilter: "linear" } : { compare: "less" });
    if (!kind.startsWith("texture")) {
      const buffer = this.buffer(
        words,
        binding,
        kind === "uniform" ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE,
      );
      const read = (data: ArrayBuffer): number[] => {
        const [floats, integers] = [new Float32Array(data), new Uint32Array(data)];
        return [...words].map((letter, index) => (letter === "f" ? floats : integers)[index]);
      };
      if (kind.endsWith("write")) {
        this.outputs.push(() => {
          const copy = this.readable(buffer.size);
          this.commands.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
          return { buffer: copy, read };
        });
      }
      return { buffer };
    }
    const view = (/2d_array|cube_array|cube|3d/.exec(kind)?.[0].replace("_", "-") ??
      "2d") as GPUTextureViewDimension;
    const [layers, dimension] = [view === "2d" ? 1 : 6, view === "3d" ? ("3d" as const) : ("2d" as const)];
    const stored = /storage.*<(\w+)/.exec(kind)?.[1] as GPUTextureFormat | undefined;
    if (stored)
      return this.output(stored, GPUTextureUsage.STORAGE_BINDING, layers, dimension).createView({
        dimension: view,
      });
    const format = kind.includes("depth")
      ? "depth16unorm"
      : kind.includes("u32")
        ? "rgba8uint"
        : kind.includes("i32")
          ? "rgba8sint"
          : "rgba8unorm";
    const size = [SIZE, SIZE, layers];
    const texture = device.createTexture({
      size,
      format,
      dimension,
      usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    const texels = Uint8Array.from(
      { length: SIZE * SIZE * 4 * layers },
      (_, index) => (index * index * 31 + binding * 57) % 251,
    );
    device.queue.writeTexture({ texture }, texels, { bytesPerRow: SIZE * 4, rowsPerImage: SIZE }, size);
    return texture.createView({ dimension: view });
  }

  /** The layout is automatic, so this fails if the module mentions other bindings than the source does. */
  private bind(pass: GPUBindingCommandsMixin, pipeline: GPUPipelineBase, { bindings }: Entry): void {
    for (const group of new Set(bindings.map((it) => it.group))) {
      const entries = bindings
        .filter((it) => it.group === group)
        .map((it) => ({ binding: it.binding, resource: this.resource(it) }));
      pass.setBindGroup(
        group,
        this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries }),
      );
    }
  }

  compute(stage: GPUProgrammableStage, entry: Entry): void {
    const pipeline = this.device.createComputePipeline({ layout: "auto", compute: stage });
    const pass = this.commands.beginComputePass();
    pass.setPipeline(pipeline);
    this.bind(pass, pipeline, entry);
    // One group, since nothing orders the stores of two.
    pass.dispatchWorkgroups(1);
    pass.end();
  }

  draw(stage: GPUProgrammableStage, entry: Entry): void {
    const { device } = this;
    const { attributes, targets, writesDepth } = entry;
    const partner = { module: device.createShaderModule({ code: entry.partner }) };
    const [vertex, fragment] = entry.stage === "vertex" ? [stage, partner] : [partner, stage];
    const layout = attributes.map(({ location, format }, index) => ({
      shaderLocation: location,
      format,
      offset: index * 16,
    }));
    const pipeline = device.createRenderPipeline({
      layout: "auto",
      vertex: {
        ...vertex,
        buffers: layout.length ? [{ arrayStride: layout.length * 16, attributes: layout }] : [],
      },
      fragment: { ...fragment, targets: targets.map((format) => format && { format }) },
      depthStencil: writesDepth
        ? { format: "depth32float", depthWriteEnabled: true, depthCompare: "always" }
        : undefined,
    });
    const viewOf = (format: GPUTextureFormat): GPUTextureView =>
      this.output(format, GPUTextureUsage.RENDER_ATTACHMENT).createView();
    const pass = this.commands.beginRenderPass({
      colorAttachments: targets.map(
        (format) => format && { view: viewOf(format), loadOp: "clear", storeOp: "store" },
      ),
      depthStencilAttachment: writesDepth
        ? { view: viewOf("depth32float"), depthClearValue: 0, depthLoadOp: "clear", depthStoreOp: "store" }
        : undefined,
    });
    pass.setPipeline(pipeline);
    this.bind(pass, pipeline, entry);
    const vertexWords = attributes
      .map(({ format }) => (format.startsWith("float") ? "ffff" : "iiii"))
      .join("");
    if (vertexWords)
      pass.setVertexBuffer(0, this.buffer(vertexWords.repeat(VERTICES), 1, GPUBufferUsage.VERTEX));
    pass.draw(entry.stage === "vertex" ? VERTICES : 3);
    pass.end();
  }

  async finish(): Promise<number[]> {
    const copies = this.outputs.map((copy) => copy());
    this.device.queue.submit([this.commands.finish()]);
    await Promise.all(copies.map(({ buffer }) => buffer.mapAsync(GPUMapMode.READ)));
    return copies.flatMap(({ buffer, read }) => read(buffer.getMappedRange()));
  }
}

async function outputsOf(
  device: GPUDevice,
  code: string,
  entries: Entry[],
  key: "name" | "renamed",
): Promise<number[] | string> {
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code });
  const outputs: number[][] = [];
  for (const entry of entries) {
    const run = new Run(device);
    run[entry.stage === "compute" ? "compute" : "draw"](
      { module, entryPoint: entry[key], constants: entry.constants },
      entry,
    );
    outputs.push(await run.finish().catch(() => []));
  }
  return (await device.popErrorScope())?.message.slice(0, 600) ?? outputs.flat();
}

function isClose(one: number, other: number): boolean {
  if (Number.isInteger(one) && Number.isInteger(other) && Math.abs(one) < 2 ** 12) return one === other;
  return Object.is(one, other) || Math.abs(one - other) <= 1e-3 * Math.max(1, Math.abs(one));
}

export async function compare(pairs: Pair[]): Promise<Comparison[]> {
  const adapter = await navigator.gpu.requestAdapter();
  const device = await adapter?.requestDevice({
    requiredFeatures: [...adapter.features] as GPUFeatureName[],
  });
  if (!device) throw new Error("There is no WebGPU device.");
  const comparisons: Comparison[] = [];
  for (const { source, result, entries } of pairs) {
    const [before, after] = [
      await outputsOf(device, source, entries, "name"),
      await outputsOf(device, result, entries, "renamed"),
    ];
    if (typeof before === "string") comparisons.push({ sourceError: before, differing: 0, distinct: 0 });
    else if (typeof after === "string") comparisons.push({ resultError: after, differing: 0, distinct: 0 });
    else {
      const differing =
        before.filter((value, index) => !isClose(value, after[index])).length / (before.length || 1);
      comparisons.push({ differing, distinct: new Set(before).size });
    }
  }
  device.destroy();
  return comparisons;
}
