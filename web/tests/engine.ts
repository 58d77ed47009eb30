// What the tests of the engine share.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { expect, type JSHandle, type Page, test as base } from "@playwright/test";

import type { CallName, RequestOf, ResultOf } from "../engine/index.js";
import type { Answer, Client, FightClient } from "../src/worker/client.js";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

export const GAMES = readdirSync(`${REPOSITORY}/rulesets`)
  .filter((file) => file.endsWith(".turn"))
  .map((file) => file.slice(0, -".turn".length));

/** Runs the `rebuke` command, and gives what it prints. */
export function command(words: string[], input = ""): string {
  const target = process.env.CARGO_TARGET_DIR ?? `${REPOSITORY}/target`;
  return execFileSync(`${target}/debug/rebuke`, words, { input, encoding: "utf8", stdio: "pipe" });
}

/** Opens a page, and waits for its script to be unpacked. */
export async function open(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await expect.poll(() => page.evaluate(() => "rebuke" in globalThis)).toBe(true);
}

/** A client in the built page, as seen from a test. */
export class Remote {
  constructor(readonly client: JSHandle<Client>) {}

  #fight: JSHandle<FightClient> | undefined;

  async put(file: string, text: string): Promise<void> {
    await this.client.evaluate((client, put) => client.put(put.file, put.text), { file, text });
  }

  async answer<Name extends CallName>(
    name: Name,
    request: RequestOf<Name>,
  ): Promise<Answer<ResultOf<Name>>> {
    if (name === "fight")
      this.#fight = await this.client.evaluateHandle((client) => client.fight());
    const isFight = /^(fight|command|answer|call_off|view|status|vocabulary|saved)$/.test(name);
    const asked = (isFight ? this.#fight : this.client) as JSHandle<{
      ask(name: string, request: object): Promise<Answer<unknown>>;
    }>;
    const call: { name: string; request: object } = { name, request };
    const answer = await asked.evaluate((asked, call) => asked.ask(call.name, call.request), call);
    return answer as Answer<ResultOf<Name>>;
  }

  /** The result of a call that must succeed. */
  async call<Name extends CallName>(name: Name, request: RequestOf<Name>): Promise<ResultOf<Name>> {
    const answer = await this.answer(name, request);
    if (answer.status !== "done") throw new Error(`${name}: ${JSON.stringify(answer)}`);
    return answer.value;
  }
}

export const test = base.extend<{ engine: Remote }>({
  engine: async ({ page }, use) => {
    await open(page, "");
    await use(new Remote(await page.evaluateHandle(() => new rebuke.Client())));
  },
});
