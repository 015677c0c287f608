import type { Size } from "../../platform/film.ts";
import { refresh } from "../../verify/harness/pictures.ts";

function largestCanvas(): HTMLCanvasElement {
  const area = ({ width, height }: HTMLCanvasElement): number => width * height;
  const [canvas] = [...document.querySelectorAll("canvas")].sort(
    (first, second) => area(second) - area(first),
  );
  if (!canvas || area(canvas) === 0) throw new Error("The demo has no canvas to take a picture of.");
  refresh(canvas);
  return canvas;
}

export async function picture(): Promise<Uint8Array> {
  const blob = await new Promise<Blob | null>((resolve) => largestCanvas().toBlob(resolve));
  if (!blob) throw new Error("The demo's canvas gave no picture.");
  return new Uint8Array(await blob.arrayBuffer());
}

export function samples({ width, height }: Size): Uint8Array {
  const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(largestCanvas(), 0, 0, width, height);
  return new Uint8Array(context.getImageData(0, 0, width, height).data);
}
