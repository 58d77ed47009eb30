// A browser's stack is small. Each limit on depth must be met before its end.

import { expect } from "@playwright/test";

import { type Remote, test } from "./engine.js";

const FILE = "deep.turn";
const REQUEST = {
  rules: { name: FILE },
  sides: { casters: ["level 3, cha 12"], undead: ["2 ghouls"] },
};

function times(count: number, line: (at: number) => string): string {
  return Array.from({ length: count }, (_, at) => line(at)).join("");
}

/** Names that each use the one before. */
function chain(depth: number, step: (before: string) => string): string {
  const lets = times(depth, (at) => `let n${at + 1} = ${step(`n${at}`)}\n`);
  return `roll luck = d2 for each undead\nlet n0 = luck + undead.hd\n${lets}change dc = original + n${depth}`;
}

const SHAPES: Record<string, (depth: number) => string> = {
  brackets: (depth) => `change dc = ${"(1 + ".repeat(depth)}original${")".repeat(depth)}`,
  calls: (depth) => `change dc = ${"max(1, ".repeat(depth)}original${")".repeat(depth)}`,
  "a long sum": (depth) => `change dc = original${" + undead.hd".repeat(depth)}`,
  signs: (depth) => `change dc = ${"- ".repeat(depth)}original`,
  conditions: (depth) =>
    `change dc = ${times(depth, (at) => `if undead.hd > ${2000 - at} then 1 else `)}original`,
  names: (depth) => chain(depth, (before) => before),
  "names with sums": (depth) => chain(depth, (before) => `${before} + 1`),
  "names with calls": (depth) => chain(depth, (before) => `max(${before}, 1)`),
  functions: (depth) =>
    `let f0(x) = x\n${times(depth, (at) => `let f${at + 1}(x) = f${at}(x)\n`)}change dc = f${depth}(original)`,
};

/** The greatest depth that the rules are allowed. Any greater must be refused by the checker. */
async function deepest(engine: Remote, put: (depth: number) => Promise<void>): Promise<number> {
  let allowed = 0;
  let refused = 2000;
  for (let depth = refused; depth > allowed; depth = (allowed + refused) >> 1) {
    await put(depth);
    const answer = await engine.answer("show", REQUEST);
    if (answer.status === "failed") {
      expect(answer.diagnostics[0]?.code).toMatch(/^too-(deep|large)$/);
      refused = depth;
    } else {
      allowed = depth;
    }
  }
  return allowed;
}

async function expectToWork(engine: Remote): Promise<void> {
  expect((await engine.call("problems", { file: FILE })).runnable).toBe(true);
  await engine.call("format", { file: FILE });
  expect((await engine.call("run", REQUEST)).data.undead).toHaveLength(2);
  expect((await engine.call("odds", REQUEST)).data.affected).toHaveLength(3);
  await engine.call("handout", { rules: REQUEST.rules, opponents: { levels: "1", hd: "1" } });
}

for (const [name, shape] of Object.entries(SHAPES)) {
  test(`the deepest formula of ${name} works`, async ({ engine }) => {
    const put = (depth: number) => engine.put(FILE, `extends ua\n${shape(depth)}\n`);
    const depth = await deepest(engine, put);
    expect(depth).toBeGreaterThan(30);
    await put(depth);
    await expectToWork(engine);
  });
}

test("the longest line of files works", async ({ engine }) => {
  await engine.put("0.turn", "extends ua\n");
  for (let at = 1; at <= 100; at++) await engine.put(`${at}.turn`, `extends "${at - 1}.turn"\n`);
  const put = (depth: number) => engine.put(FILE, `extends "${Math.min(depth, 100)}.turn"\n`);
  const depth = await deepest(engine, put);
  expect(depth).toBeGreaterThan(50);
  await put(depth);
  await expectToWork(engine);
});

test("the largest encounter works, and a larger file is refused", async ({ engine }) => {
  const sides = { ...REQUEST.sides, undead: ["10000 skeletons"] };
  const { data } = await engine.call("run", { rules: { name: "ose" }, sides });
  expect(data.undead).toHaveLength(10_000);
  await engine.put(FILE, "#".repeat(2 ** 20 + 1));
  expect(await engine.answer("problems", { file: FILE })).toMatchObject({
    diagnostics: [{ code: "unreadable" }],
  });
});
