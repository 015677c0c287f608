/** The largest sprite, in pixels across. */
export const MAX_DIAMETER = 48;

/** Discs of diameter 1, 2, 3... stand side by side, so each starts at the sum of those before it. */
export function sheetOffset(diameter: number): number {
  return (diameter * (diameter - 1)) / 2;
}

/**
 * Paints one glowing disc of each diameter. Copying a disc is much faster than filling a gradient,
 * and since size stands for depth, the sheet can hold the colours of depth too.
 */
export function makeSheet(): HTMLCanvasElement {
  const sheet = document.createElement("canvas");
  sheet.width = sheetOffset(MAX_DIAMETER + 1);
  const context = sheet.getContext("2d") as CanvasRenderingContext2D;

  for (let diameter = 1; diameter <= MAX_DIAMETER; diameter++) {
    const radius = diameter / 2;
    const left = sheetOffset(diameter);
    // Cyan far away, through violet and red, to gold close up.
    const hue = Math.min(395, 85 + diameter * 15);
    const glow = context.createRadialGradient(left + radius, radius, 0, left + radius, radius, radius);
    glow.addColorStop(0, `hsl(${hue} 100% 95%)`);
    glow.addColorStop(0.3, `hsl(${hue} 100% 60% / .75)`);
    glow.addColorStop(1, `hsl(${hue} 100% 50% / 0)`);
    context.fillStyle = glow;
    context.fillRect(left, 0, diameter, diameter);
  }
  return sheet;
}
