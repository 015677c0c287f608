// Starts the LittleJS engine on whichever callbacks an example has left as globals.
canvasFixedSize = vec2(800, 600);
setTimeout(() => {
  const names = ["gameInit", "gameUpdate", "gameUpdatePost", "gameRender", "gameRenderPost"];
  engineInit(...names.map((name) => window[name]), ["tiles.png"]);
}, 20);

// Where the sequencer has its play button.
for (const [index, type] of ["mousemove", "mousedown", "mouseup"].entries()) {
  const send = () => document.dispatchEvent(new MouseEvent(type, { clientX: 660, clientY: 500 }));
  setTimeout(send, 300 + index * 3);
}
