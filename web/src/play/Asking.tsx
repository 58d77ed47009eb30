// The roll or the choice that an action is waiting for.

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Question, Step } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Message } from "../controls/Problems.js";
import { titled } from "../controls/words.js";
import { commands } from "./commands.js";
import { leaveFight } from "./current.js";
import type { OpenFight } from "./OpenFight.js";
import { Refusal } from "./Refusal.js";
import type { useMoves } from "./useMoves.js";

const DIGITS = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];

interface PadProps {
  label: string;
  hint: string;
  /** Whether the keys are all that an answer can need, so that a phone's own stay away. */
  isEnough: boolean;
  /** Whether the answer can be a sum of dice. */
  adds?: boolean;
  isBusy: boolean;
  onEnter: (typed: string) => void;
}

function NumberPad({ label, hint, isEnough, adds, isBusy, onEnter }: PadProps) {
  const [typed, setTyped] = useState("");
  const key = (digit: string) => (
    <Button key={digit} onClick={() => setTyped((now) => now + digit)}>
      {digit}
    </Button>
  );
  return (
    <form
      class="pad"
      onSubmit={(event) => {
        event.preventDefault();
        if (isBusy || typed.trim() === "") return;
        onEnter(typed);
        setTyped("");
      }}
    >
      <label class="pad-display">
        <span>{label}</span>
        <input
          class="input"
          type="text"
          inputMode={isEnough ? "none" : "text"}
          autocomplete="off"
          placeholder={hint}
          value={typed}
          data-first
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      {adds && (
        <Button
          class="pad-plus"
          label="Plus the next die"
          onClick={() => setTyped((now) => `${now}+`)}
        >
          +
        </Button>
      )}
      {DIGITS.map(key)}
      <Button class="pad-word" onClick={() => setTyped((now) => now.slice(0, -1))}>
        Delete
      </Button>
      {key("0")}
      <Button type="submit" look="primary" class="pad-word" aria-disabled={isBusy}>
        Enter
      </Button>
    </form>
  );
}

interface AskingProps {
  fight: OpenFight;
  question: Question;
  moves: ReturnType<typeof useMoves>;
}

export function Asking({ fight, question, moves: { attempt, problems } }: AskingProps) {
  const { name, about, purpose, wants } = question;
  const isDieByDie = wants.kind === "roll" && (wants.faces ?? 0) > 1;
  const isBusy = fight.pending.value > 0;
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // A dialog keeps the focus, and so does a key that is being used for one roll after another.
    if (panel.current?.contains(document.activeElement)) return;
    panel.current?.querySelector<HTMLElement>("[data-first]")?.focus({ preventScroll: true });
  }, [question]);

  /** A second tap must not answer a question that has not been seen. */
  const once = (move: () => ReturnType<OpenFight["answer"]>) => ({
    "aria-disabled": isBusy,
    onClick: () => {
      if (fight.pending.peek() === 0) attempt(move());
    },
  });
  const heard = ({ kind }: Step) => {
    if (kind === "quit") leaveFight();
  };
  const pad = { isBusy, onEnter: (typed: string) => attempt(fight.answer(typed), heard) };

  return (
    <div
      ref={panel}
      class="asking"
      role="group"
      aria-label={question.prompt}
      onKeyDown={(event) => {
        if (event.key === "Escape") attempt(fight.callOff());
      }}
    >
      <div class="asking-head">
        <h2>{about ?? titled(name)}</h2>
        {fight.scene.value.view.answers > 0 && (
          <Button
            look="quiet"
            icon="undo"
            label="Take back the last answer"
            {...once(() => fight.answer(commands.undo))}
          />
        )}
        <Button look="quiet" icon="close" onClick={() => attempt(fight.callOff())}>
          Call off
        </Button>
        {purpose && (
          <p class="soft">
            <Message text={purpose} />
          </p>
        )}
      </div>
      <Refusal problems={problems} />
      {wants.kind === "roll" && (
        <>
          <NumberPad
            label={`Your ${wants.dice}${isDieByDie ? ", die by die" : ""}`}
            hint={isDieByDie ? "with + between them" : `${wants.least} to ${wants.most}`}
            isEnough={wants.least >= 0}
            adds={wants.takes_faces}
            {...pad}
          />
          <div class="button-group even">
            <Button look="quiet" icon="die" {...once(() => fight.answer(""))}>
              Roll it for me
            </Button>
            <Button look="quiet" {...once(() => fight.rollTheRest())}>
              Roll all the rest
            </Button>
          </div>
        </>
      )}
      {wants.kind === "choice" && wants.options.length === 0 && (
        <>
          <NumberPad label={titled(name)} hint={wants.allowed} isEnough={false} {...pad} />
          <Button look="quiet" {...once(() => fight.answer(""))}>
            Leave it at {String(wants.default)}
          </Button>
        </>
      )}
      {wants.kind === "choice" && wants.options.length > 0 && (
        <div class="button-group even options">
          {wants.options.map((option) => {
            const word = typeof option === "boolean" ? (option ? "yes" : "no") : String(option);
            const isDefault = option === wants.default;
            return (
              <Button
                key={word}
                look={isDefault ? "primary" : "plain"}
                data-first={isDefault || undefined}
                {...once(() => fight.answer(word))}
              >
                {titled(word)}
              </Button>
            );
          })}
        </div>
      )}
    </div>
  );
}
