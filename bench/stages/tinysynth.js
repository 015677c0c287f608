// Stands in for the JZZ MIDI library, and plays the synthesiser through it.
window.JZZ = {
  lib: {
    getAudioContext: () => new AudioContext(),
    registerMidiOut: (name, engine) => console.log("registered", engine._info(name)),
    openMidiOut(name, engine) {
      const port = { _resume: () => console.log("open"), _crash: console.log };
      engine._openOut(port, name);
      return port;
    },
  },
};

setTimeout(() => {
  const { Tiny } = JZZ.synth;
  Tiny.register("first");
  const port = Tiny("second");
  console.log(Tiny.version(), port._info);
  for (let voice = 0; voice < 128; voice++) console.log(JSON.stringify(port.getSynth(voice)));
  for (let drum = 35; drum < 82; drum++) console.log(JSON.stringify(port.getSynth(drum, true)));
  port.setSynth(3, port.getSynth(40));

  const controllers = [1, 7, 10, 11, 64, 100, 101, 6, 38, 121, 123];
  let beat = 0;
  const timer = setInterval(() => {
    const channel = beat % 9;
    const note = 48 + ((beat * 5) % 24);
    port._receive([0xc0 + channel, (beat * 11) % 128]);
    port._receive([0xb0 + channel, controllers[beat % controllers.length], 70]);
    port._receive([0xe0 + channel, 0, 60 + (beat % 8)]);
    port._receive([0x90 + channel, note, 100]);
    port._receive([0x99, 35 + beat * 3, 90]);
    setTimeout(() => port._receive([0x80 + channel, note, 0]), 120);
    if (++beat === 14) clearInterval(timer);
  }, 100);
}, 20);
