import { replyTo } from "../reply.ts";
import { openCodecs } from "./codecs.ts";

const codecs = openCodecs();

self.onmessage = ({ data }) => {
  codecs.then(async (opened) => postMessage(await replyTo(data, opened))).catch(reportError);
};
