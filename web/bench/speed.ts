// Measures the built page, and prints the figures beside their targets. No figure fails it.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";

import { type Page, test } from "@playwright/test";

import { launchOptions, PAGE } from "../scripts/chromium.js";
import { GAMES } from "../tests/engine.js";
import { openWith } from "../tests/fixture.js";

const OPENINGS = 5;
const KEYSTROKES = 15;

/** What a variant of each game adds a number to. In the others, it is `dc`. */
const CHANGED: Record<string, string> = {
  bfrpg: "lowest_roll",
  onn: "score",
  "onn-extended": "score",
  ose: "hit_dice",
  srd35: "bonus",
};

/** Milliseconds from the last keystroke, or from opening, until each was drawn. */
interface Delays {
  problems?: number;
  charts?: number;
}

declare global {
  var delays: Delays;
}

/** Runs in the page. Each check sets `data-problems`, and results are `aria-busy` until fresh. */
function keepTime(): void {
  const fresh = ".outcome[aria-busy=false]:not(:has(.stale))";
  let start = 0;
  globalThis.delays = {};
  const restart = (event: Event) => {
    start = event.timeStamp;
    globalThis.delays = {};
  };
  addEventListener("keydown", restart, true);
  const observer = new MutationObserver((changes) => {
    for (const { attributeName, target } of changes) {
      const mark = attributeName === "aria-busy" ? "charts" : "problems";
      if (mark === "charts" && !(target as Element).matches(fresh)) continue;
      // A task that a frame's callback queues runs once that frame has been drawn.
      requestAnimationFrame(() => setTimeout(() => (delays[mark] ??= performance.now() - start)));
    }
  });
  observer.observe(document, { subtree: true, attributeFilter: ["data-problems", "aria-busy"] });
}

async function drawn(page: Page): Promise<Required<Delays>> {
  const both = await page.waitForFunction(
    () => delays.problems !== undefined && delays.charts !== undefined && delays,
    undefined,
    { polling: 100 },
  );
  return (await both.jsonValue()) as Required<Delays>;
}

function summary(times: number[]): string {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  return `${sorted[sorted.length >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`;
}

function load(): string {
  return `load ${loadavg()[0]?.toFixed(1)} on ${availableParallelism()} cores`;
}

test("opening", async ({ playwright }) => {
  const times = [];
  for (let count = 0; count < OPENINGS; count++) {
    // A new browser has compiled nothing yet. It gets a moment to finish starting.
    const browser = await playwright.chromium.launch(launchOptions);
    const page = await browser.newPage();
    await page.addInitScript(keepTime);
    await page.waitForTimeout(1000);
    await page.goto(PAGE);
    times.push((await drawn(page)).charts);
    await browser.close();
  }
  console.log(`Size: ${statSync(new URL(PAGE)).size} bytes, against 2000000`);
  console.log(`First chart: ${summary(times)}, against 1000; ${load()}`);
  console.log("Medians from a keystroke, against 50 ms for problems and 100 ms for charts:");
});

for (const game of GAMES) {
  test(`typing in ${game}`, async ({ page }) => {
    const rule = `extends ${game}\nchange ${CHANGED[game] ?? "dc"} = original + 1`;
    await page.addInitScript(keepTime);
    await openWith(page, { "ours.turn": rule }, { rules: "ours.turn" });
    await drawn(page);
    await page.locator(".cm-content").first().focus();
    await page.keyboard.press("ControlOrMeta+End");

    const all = [];
    for (let count = 0; count < KEYSTROKES; count++) {
      await page.keyboard.press("Shift+ArrowLeft");
      await page.waitForTimeout(200);
      await page.keyboard.press(String(2 + (count % 3)));
      all.push(await drawn(page));
    }
    const problems = summary(all.map((each) => each.problems));
    const charts = summary(all.map((each) => each.charts));
    console.log(`${game.padEnd(13)} problems ${problems}, charts ${charts}; ${load()}`);
  });
}

test("rules of other shapes, and fights", async ({ page }) => {
  const folder = new URL("../../benches/rules/", import.meta.url);
  const rules = readdirSync(folder).map((name) => {
    return [name, readFileSync(new URL(name, folder), "utf8")] as const;
  });
  await page.goto("");
  await page.waitForSelector(".outcome[aria-busy=false]");
  const lines = await page.evaluate(async (rules) => {
    const client = new rebuke.Client();
    const median = async (job: () => Promise<{ status: string }>) => {
      const times = [];
      for (let count = 0; count < 5; count++) {
        const start = performance.now();
        if ((await job()).status !== "done") return "refused";
        times.push(performance.now() - start);
      }
      return `${times.sort((a, b) => a - b)[2]?.toFixed(0)} ms`;
    };
    const lines = [];
    const undead = [1, 2, 3, 4, 5, 7, 8, 9].map((dice) => `3 x ${dice} HD at ${dice}`);
    for (const [name, text] of rules) {
      client.put(name, text);
      const sides = { casters: ["level 12"], undead };
      const odds = await median(() => client.ask("odds", { rules: { name }, sides }));
      let edits = 0;
      const compare = await median(() => {
        client.put(name, `${text}# ${++edits}`);
        return client.ask("compare", { rules: [name] });
      });
      lines.push(`${name.padEnd(21)} odds ${odds}, compare ${compare}`);
    }
    for (const [level, undead, rounds] of [
      [5, "6 ghouls, 5 wights, 4 wraiths, 3 mummies", 5],
      [6, "10 ghouls, 8 wights, 6 wraiths, 4 mummies", 7],
    ] as const) {
      const sides = { casters: [`level ${level}, cha 18`], undead: [undead] };
      const fight = () => client.ask("forecast", { rules: { name: "ua" }, sides, rounds });
      lines.push(`${undead}, ${rounds} rounds: ${await median(fight)}`);
    }
    return lines;
  }, rules);
  console.log(lines.join("\n"));
});
