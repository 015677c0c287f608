// The music: sixteen bars that loop. The GPU runs `compose` once for each sample.

// The left channel, and then the right, from -1 to 1.
@group(0) @binding(0) var<storage, read_write> levels: array<f32>;

const RATE = 44100.0;
const BEAT = 0.5;
const BAR = 4.0 * BEAT;
const LENGTH = 16.0 * BAR;
const TAU = 6.2831853;

// In semitones above D at 73 Hz.
fn hertz(note: f32) -> f32 {
  return 73.4 * exp2(note / 12.0);
}

fn sine(turns: f32) -> f32 {
  return sin(TAU * fract(turns));
}

// Starts and ends at 0, so that no note clicks.
fn envelope(age: f32, span: f32, decay: f32) -> f32 {
  return min(age * 300.0, 1.0) * min((span - age) * 100.0, 1.0) * exp(-age * decay);
}

// One sine bends another, less and less. The notes walk through a pentatonic scale, and get quicker in the second half.
fn bell(given: f32) -> f32 {
  let time = (given + LENGTH) % LENGTH;
  let span = select(BEAT, BEAT / 2.0, time >= LENGTH / 2.0);
  let age = time % span;
  let count = u32(time / span);
  let degree = (count % 8 * 3 + count / 16 * 2) % 9;
  let turns = hertz(array(0.0, 3.0, 5.0, 7.0, 10.0)[degree % 5] + f32(24 + degree / 5 * 12)) * age;
  return sine(turns + 0.3 * exp(-age * 9.0) * sine(turns * 4.0)) * envelope(age, span, 6.0);
}

@compute @workgroup_size(64)
fn compose(@builtin(global_invocation_id) id: vec3u) {
  let time = f32(id.x) / RATE;
  let sinceBeat = time % BEAT;
  var music = vec2f(0.4 * sine(46.0 * sinceBeat - 3.0 * exp(-sinceBeat * 30.0)) * envelope(sinceBeat, BEAT, 10.0));

  // A drone on the chord's root, which swells between the kicks. Its harmonics beat against each other from side to side.
  let sinceChord = time % (2.0 * BAR);
  let root = hertz(array(0.0, -4.0, 3.0, -2.0)[u32(time / BAR / 2.0) % 4]) * sinceChord;
  let swell = envelope(sinceChord, 2.0 * BAR, 0.0) * (0.65 - 0.35 * cos(TAU * sinceBeat / BEAT));
  for (var harmonic = 1.0; harmonic < 7.0; harmonic += 1.0) {
    let drift = (harmonic - 1.0) * 0.2 * sinceChord;
    music += vec2f(sine(root * harmonic + drift), sine(root * harmonic - drift)) * swell * 0.14 / harmonic;
  }

  // An echo is the same tune at an earlier time. These go from side to side.
  var level = vec2f(0.24, 0.16);
  for (var echo = 0.0; echo < 4.0; echo += 1.0) {
    music += level * bell(time - echo * 0.75 * BEAT);
    level = level.yx * 0.55;
  }

  levels[id.x] = music.x;
  levels[id.x + arrayLength(&levels) / 2] = music.y;
}
