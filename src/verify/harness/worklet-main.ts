// Runs in an audio worklet's scope before its own code. The time there is that of the rendered sound.
import { Random } from "../../search/random.ts";
import { installDate } from "./date.ts";

const random = new Random(0);
Math.random = () => random.fraction();
installDate(() => 1000 * Reflect.get(window, "currentTime"));
