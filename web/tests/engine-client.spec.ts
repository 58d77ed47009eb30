// The client and its workers, in the built page.

import { expect } from "@playwright/test";

import { test } from "./engine.js";

const FILE = "ours.turn";
const SIDES = { casters: ["level 3, cha 12"], undead: ["ghoul"] };
const ODDS = { rules: { name: FILE }, sides: SIDES, fractions: true };
const ENDLESS = { ...ODDS, fractions: false, trials: 10_000_000_000 };

test.beforeEach(async ({ engine }) => {
  await engine.put(FILE, "extends ua\nchange dc = original - 2\n");
});

test("offsets are in UTF-16 units, both ways", async ({ engine }) => {
  const text = "# Löwe 🦁 ½\nextends ua\nchange dc = range + ½ + rnage\n";
  await engine.put(FILE, text);
  const cut = ({ from, to }: { from: number; to: number }) => text.slice(from, to);

  const tokens = await engine.call("highlight", { text });
  expect(tokens.filter((token) => token.class === "number").map(cut)).toEqual(["½"]);
  const { problems } = await engine.call("problems", { file: FILE });
  expect(problems.map((problem) => cut(problem.span))).toEqual(["rnage"]);
  expect(problems[0]?.diagnostic.fix).toMatchObject({
    span: problems[0]?.span,
    replacement: "range",
  });
  const { typed } = await engine.call("complete", { file: FILE, offset: text.indexOf("age\n") });
  expect(cut(typed)).toBe("rn");
  const hover = await engine.call("hover", { file: FILE, offset: text.indexOf("range") });
  expect(hover && cut(hover.span)).toBe("range");
});

test("a rule needs the files that it builds on, and no others", async ({ engine }) => {
  await engine.put("club/base.turn", "extends ua\n");
  await engine.put("club/other.turn", "extends ose\n");
  await engine.put("club/ours.turn", 'extends "base.turn"\nchange dc = oops\n');
  await engine.put("mine.csv", "name,hd\nbog thing,3\n");
  await engine.put("bog.toml", 'bestiary = "mine.csv"\nundead = [{ kind = "bog thing" }]\n');
  const request = { rules: { name: "club/ours.turn" }, sides: { file: "bog.toml" } };
  expect(await engine.call("needs", request)).toEqual([
    "bog.toml",
    "club/base.turn",
    "club/ours.turn",
    "mine.csv",
  ]);
});

test("one table of a report can be written alone", async ({ engine }) => {
  const request = { rules: [FILE], opponents: { levels: "3", undead: ["ghoul"] } };
  const { document } = await engine.call("compare", request);
  const block = document.blocks.findIndex((block) => block.type === "grids");
  const { text } = await engine.call("compare", {
    ...request,
    output: { format: "csv", part: { block } },
  });
  expect(text?.trim().split("\n")).toEqual([
    expect.stringContaining(",3"),
    expect.stringMatching(/^Ghoul.*10/),
  ]);
});

test("a file that is not text, and a wrong request, get a message", async ({ engine }) => {
  const answers = await engine.client.evaluate((client) =>
    Promise.all([
      client.ask("decode", { file: "a.csv", bytes: new Uint8Array([0x50, 0x4b, 3, 4]) }),
      client.ask("hover", { file: "ours.turn", offset: -1 }),
    ]),
  );
  expect(answers).toMatchObject([
    { diagnostics: [{ message: expect.stringContaining("workbook") }] },
    { diagnostics: [{ message: expect.stringContaining("`offset`") }] },
  ]);
});

test("an endless job holds nothing up, and a newer one drops it", async ({ engine }) => {
  const seen = await engine.client.evaluate(
    async (client, { endless, odds }) => {
      let old: Promise<unknown> | undefined;
      await new Promise((onProgress) => {
        old = client.ask("odds", endless, { channel: "odds", onProgress });
      });
      const problems = await client.ask("problems", { file: "ours.turn" });
      const beside = await client.ask("odds", odds);
      const newer = await client.ask("odds", odds, { channel: "odds" });
      return [await old, problems, beside, newer];
    },
    { endless: ENDLESS, odds: ODDS },
  );
  const odds = { value: { data: { affected: ["2/5", "3/5"] } } };
  expect(seen).toMatchObject([{ status: "dropped" }, { value: { runnable: true } }, odds, odds]);
});

test.describe("with a worker that goes wrong", () => {
  // No known rule traps the engine, so the request is what stops the worker or makes it trap.
  test.beforeEach(async ({ page }) => {
    await page.evaluate(() => {
      // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its `this`
      const post = Worker.prototype.postMessage as (this: Worker, order: unknown) => void;
      Worker.prototype.postMessage = function (order: { call?: { request: object } }) {
        const request = JSON.stringify(order.call?.request ?? "");
        if (request.includes("HANG")) return;
        post.call(this, request.includes("TRAP") ? { ...order, call: undefined } : order);
      };
    });
  });

  test("one that does not yield is replaced at the next request", async ({ engine, page }) => {
    await engine.call("odds", ODDS);
    const [stuck] = await Promise.all([
      engine.client.evaluate((client) => client.ask("explain", { code: "HANG" }, { channel: "c" })),
      page.waitForEvent("worker"),
      engine.client
        .evaluate((client, odds) => client.ask("odds", odds, { channel: "c" }), ODDS)
        .then((newer) =>
          expect(newer).toMatchObject({ value: { data: { affected: ["2/5", "3/5"] } } }),
        ),
    ]);
    expect(stuck).toEqual({ status: "dropped" });
  });

  test("a trap gets a plain message, and the files are put back", async ({ engine }) => {
    const before = await engine.call("odds", ODDS);
    expect(await engine.answer("explain", { code: "TRAP" })).toMatchObject({
      diagnostics: [{ code: "stopped" }],
    });
    expect(await engine.call("odds", ODDS)).toEqual(before);
  });

  test("a fight goes on from before a trap, under the rules that it began with", async ({
    engine,
  }) => {
    await engine.call("fight", { rules: ODDS.rules, sides: SIDES, seed: 5, real_dice: true });
    await engine.call("command", { line: "next" });
    const { view } = await engine.call("command", { line: "turn" });
    await engine.put(FILE, "not rules");
    expect((await engine.answer("command", { line: "TRAP" })).status).toBe("failed");
    expect(view).toMatchObject({ round: 2, undoes: "next", question: { name: "check" } });
    expect(await engine.call("view", {})).toEqual(view);
  });
});
