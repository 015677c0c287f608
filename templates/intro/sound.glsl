// The music. The GPU runs mainSound once for each sample, and it gives the left and the right level, from -1 to 1.
#pragma sound_seconds 48
#include "song.glsl"

// In semitones above A at 55 Hz.
float hertz(float note) {
  return 55.0 * exp2(note / 12.0);
}

// A minor, F, C and G, a bar each. Past its third note, a chord goes on an octave up.
float chordNote(float time, int index) {
  int chord = int(barAt(time)) % 4;
  float root = vec4(0.0, -4.0, 3.0, -2.0)[chord];
  return root + vec3(0.0, chord == 0 ? 3.0 : 4.0, 7.0)[index % 3] + float(index / 3 * 12);
}

// A sine that bends itself: the more, the brighter.
float tone(float turns, float brightness) {
  float angle = TAU * fract(turns);
  return sin(angle + brightness * sin(angle));
}

// Starts and ends at 0, so that no note clicks.
float envelope(float age, float span, float decay) {
  return min(age * 300.0, 1.0) * min((span - age) * 100.0, 1.0) * exp(-age * decay);
}

float noise(int number) {
  uint bits = uint(number) * 2654435769u;
  bits = (bits ^ bits >> 15) * 2246822519u;
  return float(bits ^ bits >> 13) / 2147483648.0 - 1.0;
}

float pluck(float time) {
  if (time < 0.0) return 0.0;
  float span = 0.25 / BEATS_A_SECOND;
  float age = mod(time, span);
  float note = chordNote(time, int(time / span) % 16 * 5 % 7) + 24.0;
  float brightness = (0.6 + barAt(time) / 9.0) * exp(-age * 18.0);
  return tone(hertz(note) * age, brightness) * envelope(age, span, 14.0);
}

vec2 mainSound(int number, float time) {
  float beat = 1.0 / BEATS_A_SECOND;
  float sinceBar = mod(time, 4.0 * beat);
  vec2 music = vec2(0.0);

  // The pad is a little flat on the left and sharp on the right, which makes it wide.
  for (int index = 0; index < 4; index++) {
    float turns = hertz(chordNote(time, index) + 24.0) * sinceBar;
    music += vec2(tone(turns * 0.997, 0.9), tone(turns * 1.003, 0.9)) * 0.06;
  }
  music *= sqrt(abs(sin(TAU * sinceBar / 8.0 / beat)));

  // An echo is the same tune at an earlier time. These go from side to side.
  vec2 level = vec2(0.2, 0.12);
  for (float echo = 0.0; echo < 3.0; echo++) {
    music += level * pluck(time - echo * 0.75 * beat);
    level = level.yx * 0.5;
  }
  // The kick pushes the rest aside.
  music *= 1.0 - 0.7 * pulse(time) * envelope(mod(time, beat), beat, 0.0);

  float sinceBeat = mod(time, beat);
  float sinceOffbeat = mod(time + beat / 2.0, beat);
  float kick = tone(48.0 * sinceBeat - 4.0 * exp(-sinceBeat * 35.0), 0.0) * envelope(sinceBeat, beat, 9.0);
  float bass = tone(hertz(chordNote(time, 0)) * sinceOffbeat, 2.5 * exp(-sinceOffbeat * 8.0));
  // The difference of two neighbours keeps only the hiss.
  float hat = (noise(number) - noise(number + 1)) * exp(-sinceOffbeat * 45.0);
  float offbeat = sinceOffbeat < beat / 2.0 ? envelope(sinceOffbeat, beat / 2.0, 3.0) : 0.0;
  music += drive(time) * (0.55 * kick + (0.3 * bass + 0.14 * hat) * offbeat);

  return 1.3 * music * (1.0 - smoothstep(BARS - 3.0, BARS, barAt(time)));
}
