// The view's controls as requests. An empty control is left out, for the engine to decide.

import type { CompareRequest, HandoutRequest, OddsRequest, Opponents } from "../../engine/index.js";
import type { View } from "../state/view.js";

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

export function compareRequest(view: View): CompareRequest {
  return {
    rules: [...listed(view.against), view.rules],
    opponents: opponents(view),
    groups: view.asGroup ? listed(view.undead) : [],
    measure: given(view.measure),
    attempt: { action: given(view.action) },
  };
}

export function handoutRequest(view: View): HandoutRequest {
  return {
    rules: { name: view.rules },
    opponents: opponents(view),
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
