import { expect, test } from "vitest";
import { memberOf } from "../host/interfaces.ts";
import { MODELS } from "./index.ts";

test("each model is listed under a built-in's own name, or it would never be used", () => {
  const strays = Object.keys(MODELS).filter((name) => {
    const [type, key] = name.split(".");
    return memberOf(type, key)?.name !== name;
  });
  expect(strays).toEqual([]);
});
