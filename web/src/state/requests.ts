// The view's controls as requests. An empty control is left out, for the engine to decide.

import type {
  CompareRequest,
  ForecastRequest,
  HandoutRequest,
  OddsRequest,
  Opponents,
} from "../../engine/index.js";
import { pageProblem } from "../worker/answer.js";
import type { Asked } from "./useAnswer.js";
import type { View } from "./view.js";

function given(text: string): string | undefined {
  return text.trim() || undefined;
}

function listed(text: string): string[] {
  return text.trim() ? [text.trim()] : [];
}

function opponents({ caster, levels, undead, asGroup, bestiaries }: View): Opponents {
  return {
    caster: given(caster),
    levels: given(levels),
    undead: asGroup ? [] : listed(undead),
    bestiaries,
  };
}

/** How many rounds are followed, if the control has a whole number. */
export function rounds(view: View): number | undefined {
  return /^\s*\d{1,9}\s*$/.test(view.rounds) ? Number(view.rounds) : undefined;
}

/** An answer to a request with rounds in it, which fails if their control cannot be read. */
export function withRoundsChecked<Value>(asked: Asked<Value>, view: View): Asked<Value> {
  const typed = given(view.rounds);
  if (typed === undefined || rounds(view) !== undefined) return asked;
  const help = "give a whole number such as `3`, or leave it empty for one attempt";
  return { ...asked, failure: [pageProblem(`rounds cannot be \`${typed}\``, help)] };
}

/** Over some rounds, the action can have another to fall back on. */
function tactic(view: View): string | undefined {
  const hasTwo = rounds(view) !== undefined && view.action !== "" && view.orElse !== "";
  return hasTwo ? `${view.action}, ${view.orElse}` : given(view.action);
}

export function compareRequest(view: View): CompareRequest {
  return {
    rules: [...listed(view.against), view.rules],
    opponents: opponents(view),
    groups: view.asGroup ? listed(view.undead) : [],
    rounds: rounds(view),
    across: given(view.across),
    matching: given(view.matching),
    measure: given(view.measure),
    attempt: { action: tactic(view) },
  };
}

export function handoutRequest(view: View): HandoutRequest {
  return {
    rules: { name: view.rules },
    opponents: opponents({ ...view, asGroup: false }),
    attempt: { action: given(view.action) },
  };
}

export function oddsRequest(view: View): OddsRequest {
  const typed = { casters: listed(view.oddsCaster), undead: listed(view.oddsUndead) };
  return {
    rules: { name: view.rules },
    sides: { ...(view.encounter ? { file: view.encounter } : typed), bestiaries: view.bestiaries },
    attempt: { action: given(view.action) },
  };
}

/** The request for a whole fight, if the controls ask for one. */
export function forecastRequest(view: View): ForecastRequest | undefined {
  const script = given(view.plan)?.replaceAll(";", "\n");
  if (script !== undefined) return { ...oddsRequest(view), script };
  if (rounds(view) === undefined) return undefined;
  return { ...oddsRequest(view), rounds: rounds(view), attempt: { action: tactic(view) } };
}
