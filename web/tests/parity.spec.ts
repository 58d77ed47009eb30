// The page and the command line give the same results, to the last digit.

import { expect } from "@playwright/test";

import { command, GAMES, test } from "./engine.js";

const CASTER = "level 4, cha 14, wis 15";
const UNDEAD = "3 skeletons at 10, 2 ghouls at 20, skeleton at 25";
const SEED = 2027;

/** The fields of a command's JSON that are the result itself. */
function printed(words: string[], input?: string): Record<string, unknown> {
  const fields = JSON.parse(command([...words, "--json"], input)) as Record<string, unknown>;
  delete fields.format;
  delete fields.diagnostics;
  return fields;
}

test("the page has every shipped game", async ({ engine }) => {
  const { data } = await engine.call("games", {});
  expect(data.rulesets.map((game) => game.name).sort()).toEqual(GAMES.toSorted());
});

for (const game of GAMES) {
  test(`${game} has the same odds and the same seeded fight`, async ({ engine }) => {
    const request = { rules: { name: game }, sides: { casters: [CASTER], undead: [UNDEAD] } };
    const flags = [game, "--caster", CASTER, "--vs", UNDEAD];
    const seed = ["--seed", String(SEED)];

    const odds = await engine.call("odds", request);
    expect(odds.data).toEqual(printed(["odds", ...flags]));
    const fractions = await engine.call("odds", { ...request, fractions: true });
    expect(fractions.data).toEqual(printed(["odds", ...flags, "--fractions"]));
    const sample = await engine.call("odds", { ...request, trials: 500, seed: SEED });
    expect(sample.data).toEqual(printed(["odds", ...flags, "--trials", "500", ...seed]));
    const comparison = await engine.call("compare", { rules: [game] });
    expect(comparison.data).toEqual(printed(["compare", game]));

    const { view } = await engine.call("fight", { ...request, seed: SEED });
    const act = `do ${view.actions[0]?.name ?? ""}`;
    const script = [act, "next", "new day", act, "next"];
    const attempts = [];
    for (const line of script) {
      let step = await engine.call("command", { line });
      while (step.kind === "asks") step = await engine.call("answer", { line: "" });
      if (step.kind === "done" && line === act) attempts.push(step.reply.data);
    }
    const { data } = await engine.call("status", {});
    expect(attempts).toHaveLength(2);
    expect({ ...data, attempts }).toEqual(printed(["play", ...flags, ...seed], script.join("\n")));
  });
}
