// The reader's own character against some undead: their chances, and a roll.

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { RunRequest } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { TextField } from "../controls/fields.js";
import { Problems } from "../controls/Problems.js";
import { Stepper } from "../controls/Stepper.js";
import { UndeadField, useUndead } from "../controls/UndeadField.js";
import { titled } from "../controls/words.js";
import { Chances } from "../document/Chances.js";
import { Result } from "../document/Result.js";
import { leaveFight } from "../play/current.js";
import { rules, setView, view } from "../state/desk.js";
import { goTo } from "../state/navigation.js";
import { freshSeed } from "../state/seed.js";
import { useAnswer } from "../state/useAnswer.js";
import { described, isUsual, statNamed } from "./stats.js";

function Rolled({ request }: { request: RunRequest }) {
  const { value, failure, isPending } = useAnswer("run", request);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    box.current?.scrollIntoView({ block: "nearest" });
  }, [value]);
  if (failure) return <Problems diagnostics={failure} />;
  if (!value) return null;
  return (
    <div ref={box} class="rolled" aria-busy={isPending}>
      <Result key={value} document={value.document} />
    </div>
  );
}

interface TrialProps {
  request: RunRequest;
  /** Hears of stats that the rule needs and the caster lacks. */
  onMissing: (names: string[]) => void;
}

function Trial({ request, onMissing }: TrialProps) {
  const { value, failure, isPending } = useAnswer("odds", request);
  const [roll, setRoll] = useState<{ seed: number; of: string }>();
  const asked = JSON.stringify(request);
  useLayoutEffect(() => {
    if (failure) onMissing([...new Set(failure.flatMap(({ caster_lacks }) => caster_lacks ?? []))]);
  }, [failure]);

  // The first failures only find which stats to ask for.
  if (failure && (value || !isPending)) return <Problems diagnostics={failure} />;
  if (!value) return <p class="soft">Working out your chances…</p>;
  return (
    <>
      <section class="chances" aria-label="Your chances" aria-busy={isPending}>
        <h3>Your chances</h3>
        <Chances document={value.document} level={3} />
      </section>
      <Button look="primary" icon="die" onClick={() => setRoll({ seed: freshSeed(), of: asked })}>
        {roll?.of === asked ? "Roll again" : "Roll"}
      </Button>
      <div role="status" class="reader-roll">
        {roll?.of === asked && <Rolled request={{ ...request, seed: roll.seed }} />}
      </div>
    </>
  );
}

/** `onCaster` hears of the reader's character, once they have changed any of it. */
export function TryIt({ onCaster }: { onCaster: (caster: string) => void }) {
  const { bestiaries, action } = view.value;
  const { monsters, usual } = useUndead();
  const [stats, setStats] = useState([statNamed("level")]);
  const [more, setMore] = useState("");
  const [typedUndead, setUndead] = useState<string>();
  const undead = typedUndead ?? usual;
  const caster = described(stats, more);
  const isTheirs = more !== "" || stats.some((it) => it.value !== statNamed(it.name).value);
  const hasSpoken = useRef(false);
  useLayoutEffect(() => {
    hasSpoken.current ||= isTheirs;
    if (hasSpoken.current) onCaster(caster);
  }, [caster]);

  function addStats(names: string[]) {
    const added = names.filter((name) => !stats.some((stat) => stat.name === name));
    if (added.length > 0) setStats([...stats, ...added.map(statNamed)]);
  }

  function playOn() {
    setView({ oddsCaster: caster, oddsUndead: undead, encounter: "" });
    leaveFight();
    goTo("play");
  }

  return (
    <section class="try-it card stack no-print" aria-label="Try it">
      <h2>Try it with your character</h2>
      <div class="try-stats">
        {stats.map((stat, at) => {
          const Field = isUsual(stat) ? Stepper : TextField;
          return (
            <Field
              key={stat.name}
              label={titled(stat.name)}
              value={stat.value}
              onChange={(value) => setStats(stats.with(at, { ...stat, value }))}
            />
          );
        })}
        <TextField
          label="Anything else"
          placeholder="such as paladin"
          value={more}
          onChange={setMore}
        />
      </div>
      <UndeadField monsters={monsters} value={undead} onChange={setUndead} />
      {undead.trim() === "" ? (
        <p class="soft">Pick some undead to see your chances.</p>
      ) : (
        <Trial
          request={{
            rules: { name: rules.value },
            sides: { casters: [caster], undead: [undead], bestiaries },
            attempt: { action: action || undefined },
          }}
          onMissing={addStats}
        />
      )}
      <Button onClick={playOn}>Play a whole fight, with your own dice</Button>
    </section>
  );
}
