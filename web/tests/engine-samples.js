// Makes every call of the installed package, and prints the results as TypeScript. That compiles
// only if each result has all the fields of its type and no others, and if no call was left out.

import { load, RebukeError } from "rebuke/node";

const engine = await load();
const made = new Set();
console.log('import type { CallName, Diagnostic, ResultOf } from "rebuke";');

/**
 * @template {import("rebuke").CallName} Name
 * @param {Name} name
 * @param {import("rebuke").RequestOf<Name>} request
 */
function sample(name, request) {
  const result = engine.call(name, request);
  made.add(name);
  console.log(`(${JSON.stringify(result)}) satisfies ResultOf<"${name}">;`);
  return result;
}

const file = "ours.turn";
const text = "extends ua\n# Easier.\nchange dc = original - 2\n";
const rules = { name: file };
const sides = { casters: ["level 3, cha 12"], undead: ["2 ghouls at 10"] };
const opponents = { levels: "1-3", undead: ["ghoul", "lich"] };
engine.put(file, text);
engine.put("broken.turn", "extends ua\nchange dc = orignal - 2\nlet dc = 1\n");

sample("highlight", { text: sample("rule_file", { name: "ua" }).text });
sample("problems", { file: "broken.turn" });
sample("hover", { file, offset: text.indexOf("dc") });
sample("complete", { file, offset: text.indexOf("original") });
sample("definition", { file, offset: text.indexOf("dc") });
sample("outline", { file: "ua" });
sample("inherited", { file });
sample("format", { file });
sample("pasted_table", { text: "level\t1\t2\n1\t7\t9\n" });

sample("decode", { file, bytes: new TextEncoder().encode(text) });
const bytes = new TextEncoder().encode("```statblock\nname: Imp\nhd: 2\n```");
sample("join_notes", { folder: "vault", notes: [{ file: "imp.md", bytes }] });
sample("size_limit", { file });
sample("check", { rules: ["broken.turn"], fix: true });
sample("needs", { rules, sides });
sample("show", { rules });
sample("explain", { code: "unknown-name" });
sample("licences", {});
sample("bestiary", { rules });
sample("new_house_rule", { file, parent: "ose" });
sample("new_encounter", { file: "crypt.toml" });
sample("odds", { rules, sides, fractions: true });
sample("odds", { rules, sides, trials: 100 });
const square = { rules: file, level: 3, caster: "cha 12", undead: "ghoul" };
sample("forecast", { rules, sides, rounds: 2, fractions: true });
sample("forecast", { rules, sides, script: "turn\nnext", trials: 100 });
sample("case_odds", { case: square });
sample("case_run", { case: square, seed: 1 });
sample("compare", { rules: [file], opponents, target: "50%", output: { format: "csv" } });
sample("compare", { rules: ["ua"], opponents, vary: "range=30,60" });
sample("compare", { rules: ["ua", "ose", "srd51"], opponents });

for (const { name } of sample("games", {}).data.rulesets) {
  const request = { rules: { name }, sides: { ...sides, casters: ["level 4, cha 14, wis 15"] } };
  sample("run", request);
  sample("odds", request);
  sample("handout", { rules: { name }, opponents: { levels: "1-2" } });
}

sample("fight", { rules, sides, real_dice: true });
sample("command", { line: "turn" });
sample("call_off", {});
let step = sample("command", { line: "turn" });
while (step.kind === "asks") {
  step = sample("answer", { line: step.question.wants.kind === "roll" ? "14" : "" });
}
for (const line of ["next", "help", "odds", "save", "quit"]) sample("command", { line });
sample("view", {});
sample("status", {});
sample("vocabulary", {});
sample("saved", { file: "fight.toml" });

try {
  engine.call("show", { rules: { name: "broken.turn" } });
} catch (error) {
  if (!(error instanceof RebukeError)) throw error;
  console.log(`(${JSON.stringify(error.diagnostics)}) satisfies Diagnostic[];`);
}

const calls = Object.fromEntries([...made].map((name) => [name, true]));
console.log(`(${JSON.stringify(calls)}) satisfies Record<CallName, true>;`);
