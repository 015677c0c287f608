// Each spark leaps along a strange attractor, and adds its light to the pixels where it lands.

struct Inputs {
  size: vec2f,
  time: f32,
}

@group(0) @binding(0) var<uniform> inputs: Inputs;
// Atomic, since many sparks may land on one pixel at once.
@group(0) @binding(1) var<storage, read_write> light: array<atomic<u32>>;

const LEAPS = 20;
// It takes some leaps to get on to the attractor.
const FIRST_SEEN = 8;

// 1 on each beat of the music, and soon 0.
fn pulse() -> f32 {
  return exp(-5.0 * fract(inputs.time * 2.0));
}

// Of the pixel's red. Its green and blue follow.
fn indexOf(pixel: vec2f) -> u32 {
  return 3 * (u32(pixel.y) * u32(inputs.size.x) + u32(pixel.x));
}

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
  // Clifford's attractor, whose four numbers drift. Small changes to them give quite other shapes.
  let shape = vec4f(-1.4, 1.7, 1.0, 0.75) + vec4f(0.08, 0.08, 0.2, 0.15) * sin(inputs.time * vec4f(0.23, 0.31, 0.41, 0.19));
  let zoom = inputs.size.y * (0.25 + 0.008 * pulse());
  var place = 4.0 * fract(f32(id.x) * vec2f(0.7548777, 0.5698403)) + f32(id.x) * 1e-5;
  for (var leap = 0; leap < LEAPS; leap++) {
    let before = place;
    place = sin(shape.xy * place.yx) + shape.zw * cos(shape.xy * place);
    let pixel = inputs.size / 2.0 + place * zoom * vec2f(1.4, 1.0);
    if (leap >= FIRST_SEEN && all(pixel >= vec2f(0.0)) && all(pixel < inputs.size)) {
      // The length of the leap gives the colour.
      let tint = 0.55 + 0.45 * cos(vec3f(0.0, 0.9, 1.8) + distance(place, before) * 1.6 + inputs.time * 0.2);
      for (var channel = 0u; channel < 3; channel++) {
        atomicAdd(&light[indexOf(pixel) + channel], u32(tint[channel] * 100.0));
      }
    }
  }
}

// One triangle that covers the canvas.
@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index / 2) * 4.0 - 1.0, f32(index % 2) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn show(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  var sum = vec3f(0.0);
  for (var channel = 0u; channel < 3; channel++) {
    sum[channel] = f32(atomicLoad(&light[indexOf(pixel.xy) + channel]));
  }
  // A larger window spreads the same sparks over more pixels.
  let exposure = inputs.size.y * inputs.size.y * 4e-9 * (1.0 + 0.6 * pulse());
  return vec4f(pow(1.0 - exp(-sum * exposure - vec3f(0.004, 0.005, 0.015)), vec3f(0.7)), 1.0);
}
