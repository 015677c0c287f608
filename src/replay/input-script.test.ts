import { expect, test } from "vitest";
import { compileInput, faultIn } from "./input-script.ts";

test("steps follow each other from the second frame", () => {
  const right = ["ArrowRight", "ArrowRight", 39];
  const digit = ["1", "Digit1", 49];
  expect(compileInput(["Hold right+1 0.5", " wait 1 ", "click #menu > button"])).toEqual({
    cues: [
      { frame: 2, action: "keydown", key: right },
      { frame: 2, action: "keydown", key: digit },
      { frame: 32, action: "keyup", key: right },
      { frame: 32, action: "keyup", key: digit },
      { frame: 94, action: "find", selector: "#menu > button" },
      { frame: 94, action: "down" },
      { frame: 94, action: "up" },
    ],
    frames: 100,
  });
});

test("a drag presses at its start and lets go at its end", () => {
  const { cues } = compileInput(["drag 0 0 30 60 0.05"]);
  expect(cues.map((cue) => ("x" in cue ? `${cue.x},${cue.y}` : cue.action))).toEqual([
    "0,0",
    "down",
    "10,20",
    "20,40",
    "30,60",
    "up",
  ]);
});

test("roaming leaves nothing pressed, wherever it ends", () => {
  for (let frames = 1; frames < 100; frames++) {
    const { cues } = compileInput([`roam ${frames / 60}`]);
    const count = (action: string): number => cues.filter((cue) => cue.action === action).length;
    expect([count("up"), count("keyup")]).toEqual([count("down"), count("keydown")]);
  }
});

test.each([
  [["jump"], "wait SECONDS, press KEY"],
  [[""], "is not a step"],
  [["hold w"], "Write: hold KEY SECONDS."],
  [["press F13"], 'Unknown key "F13"'],
  [["wait soon"], "not a number of seconds"],
  [["click 800 0"], "not a point in a window of 800 by 600"],
  [["roam 1e9"], "at most 600 seconds"],
  [["wait 600", "wait 1"], "at most 600 seconds"],
])("%j is refused", (steps, message) => {
  expect(faultIn(steps)).toContain(message);
});
