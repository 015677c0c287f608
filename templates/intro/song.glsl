// What the picture and the sound share, so that they keep time together.
#pragma once

const float BEATS_A_SECOND = 2.0;
const float BARS = 24.0;
const float TAU = 6.2831853;

float barAt(float time) {
  return time * BEATS_A_SECOND / 4.0;
}

// The drums and the bass play from bar 4 to bar 20, but for a break in bar 11.
float drive(float time) {
  float bar = floor(barAt(time));
  return bar >= 4.0 && bar < 20.0 && bar != 11.0 ? 1.0 : 0.0;
}

// 1 on each kick, and soon 0.
float pulse(float time) {
  return drive(time) * exp(-5.0 * fract(time * BEATS_A_SECOND));
}
