// The feedback pass: each frame moves and fades the last one, and draws a wire cube into it.
#iChannel0 "self"
#iChannel0::WrapMode "Clamp"
#include "song.glsl"

mat2 turn(float angle) {
  return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

float toLine(vec2 place, vec2 from, vec2 to) {
  place -= from;
  to -= from;
  return length(place - to * clamp(dot(place, to) / dot(to, to), 0.0, 1.0));
}

float toCube(vec2 place) {
  float nearest = 1.0;
  // Most pixels are too far out to be on it.
  if (length(place) > 0.3) return nearest;
  // The three bits of a corner's number are its x, y and z, so an edge joins two that differ in one bit.
  vec2 corners[8];
  for (int number = 0; number < 8; number++) {
    vec3 point = vec3(number & 1, number >> 1 & 1, number >> 2) - 0.5;
    point.xz *= turn(iTime * 0.6 + 0.5);
    point.yz *= turn(iTime * 0.37 + 0.5);
    corners[number] = point.xy * (0.62 + 0.1 * pulse(iTime)) / (2.4 + point.z);
    for (int bit = 1; bit < 8; bit *= 2) {
      if ((number & bit) > 0) nearest = min(nearest, toLine(place, corners[number], corners[number - bit]));
    }
  }
  return nearest;
}

// Outwards, and through eddies of four sizes. Each wave blows across its own direction, so the smoke never piles up.
vec2 wind(vec2 place) {
  vec2 sum = place * (0.35 + 1.5 * pulse(iTime));
  vec2 direction = vec2(1.0, 0.0);
  for (float size = 6.0; size < 60.0; size *= 1.9) {
    direction *= turn(2.2);
    sum += vec2(-direction.y, direction.x) * sin(dot(place, direction) * size + iTime + size) * 0.7 / size;
  }
  return sum;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  // The middle of the window is (0, 0), and its height is 1.
  vec2 place = (fragCoord - iResolution.xy / 2.0) / iResolution.y;
  float bar = barAt(iTime);
  // All change goes by the frame's length, so that it looks the same on any screen.
  float elapsed = clamp(iTimeDelta, 0.0, 0.05);

  // After the break, the wind is mirrored.
  vec2 side = bar < 12.0 ? vec2(1.0) : sign(place);
  vec2 from = fragCoord - side * wind(place * side) * elapsed * iResolution.y;
  vec3 smoke = textureLod(iChannel0, from / iResolution.xy, 0.0).rgb;
  // Each colour fades at its own pace, so the smoke changes its hue as it ages.
  smoke *= exp(-elapsed * (1.5 + 1.0 * cos(vec3(3.0, 0.6, 1.6) + floor(bar / 4.0) * 1.3)));

  float brightness = (14.0 + 40.0 * pulse(iTime)) * (1.0 - smoothstep(BARS - 2.0, BARS, bar));
  vec3 tint = 0.55 + 0.45 * cos(vec3(0.0, 1.2, 2.4) + place.y * 6.0 + iTime * 0.4);
  fragColor = vec4(smoke + tint * max(1.0 - toCube(place) * 200.0, 0.0) * brightness * elapsed, 1.0);
}
