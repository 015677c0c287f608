#!/usr/bin/env node
import { nodePlatform } from "../runtimes/node/index.ts";
import { run } from "./program.ts";

const platform = nodePlatform();
process.exitCode = await run(process.argv.slice(2), platform);
await platform.close();
