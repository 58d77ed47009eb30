import "./play.css";
import "./fight.css";
import "./dock.css";

import { useEffect } from "preact/hooks";

import { awaited, current, takeUpAwaited, unresumed } from "./current.js";
import { FightScreen } from "./FightScreen.js";
import { KeptFights } from "./KeptFights.js";
import { Refusal } from "./Refusal.js";
import { Start } from "./Start.js";

/** The fight under way, or else the ways into one. */
export function Play() {
  useEffect(() => void takeUpAwaited(), [awaited.value]);
  const fight = current.value;
  if (fight) return <FightScreen key={fight} fight={fight} />;
  if (awaited.value) {
    return (
      <div class="page">
        <h1 class="unseen">Play</h1>
        <p class="soft">Taking up the fight…</p>
      </div>
    );
  }
  return (
    <div class="page lobby">
      {unresumed.value && (
        <div class="fight-note trouble">
          <p role="alert">
            <b>That fight could not be taken up.</b> It is still in your list.
          </p>
          <Refusal problems={unresumed.value} />
        </div>
      )}
      <Start />
      <KeptFights />
    </div>
  );
}
