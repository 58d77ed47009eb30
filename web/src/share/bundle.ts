import { type Bundle, files, view } from "../state/desk.js";
import { engine } from "../state/engine.js";

/** What is on the desk, with only the files that it needs. Gives nothing if they cannot be found. */
export async function bundleOfDesk(): Promise<Bundle | undefined> {
  const all = files.peek();
  const shown = { ...view.peek() };
  // An encounter that is out of sight may be one that the players should not see.
  if (!shown.showsOdds && shown.open !== shown.encounter) shown.encounter = "";

  const { rules, against, open, encounter, bestiaries } = shown;
  const sides = { file: encounter || undefined, bestiaries };
  const needed = new Set([rules, against, open, encounter, ...bestiaries]);
  for (const name of [rules, against].filter(Boolean)) {
    const answer = await engine.ask("needs", { rules: { name }, sides });
    if (answer.status !== "done") return undefined;
    for (const file of answer.value) needed.add(file);
  }
  return { files: new Map([...all].filter(([name]) => needed.has(name))), view: shown };
}
