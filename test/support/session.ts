import { afterAll } from "vitest";
import type { Platform } from "../../src/platform/platform.ts";
import type { BrowserName } from "../../src/platform/verdict.ts";
import { openSession, type Session } from "../../src/verify/session.ts";
import { openVerifier, type VerifierSettings } from "../../src/verify/verifier.ts";
import { oneThread } from "./compile.ts";

/** A browser for the tests of one file or suite. Its replays share a tab, since a fresh one costs more than most of them. */
export async function sessionForTests(browser: BrowserName = "chromium"): Promise<Session> {
  const session = await openSession(browser);
  afterAll(() => session.close());
  return { ...session, replay: (site, options) => session.replay(site, { reusesPage: true, ...options }) };
}

/** A platform on which the builds of one file or suite share their browsers, and are verified with these settings. */
export function verifyingWith(settings: VerifierSettings): Platform {
  const verifier = openVerifier(settings);
  afterAll(() => verifier.close());
  return { ...oneThread, openVerifier: async () => ({ ...verifier, async close() {} }) };
}
