// Who is there: in a few words, or from a file.

import { useState } from "preact/hooks";

import type { Diagnostic } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Segments, SelectField, TextField } from "../controls/fields.js";
import { FileButton } from "../controls/FileButton.js";
import { UndeadField, useUndead } from "../controls/UndeadField.js";
import { filesOfKind, rules, view } from "../state/desk.js";
import { kindOf } from "../state/names.js";
import type { Files } from "../worker/client.js";
import { DiceSwitch } from "./DiceSwitch.js";
import { Refusal } from "./Refusal.js";
import { readChosen, startFromFile, startFromWords } from "./starting.js";

function Casters({ value, onChange }: { value: string[]; onChange: (value: string[]) => void }) {
  return (
    <>
      {value.map((words, at) => (
        <div key={at} class="field-and-button">
          <TextField
            label={at === 0 ? "Caster" : `Caster ${at + 1}`}
            placeholder="'Jana' level 3, charisma 14"
            value={words}
            onChange={(typed) => onChange(value.with(at, typed))}
          />
          {at === 0 ? (
            <Button icon="plus" label="Add a caster" onClick={() => onChange([...value, ""])} />
          ) : (
            <Button
              icon="close"
              label={`Remove caster ${at + 1}`}
              onClick={() => onChange(value.toSpliced(at, 1))}
            />
          )}
        </div>
      ))}
    </>
  );
}

export function Start() {
  const { encounter, oddsCaster } = view.value;
  const { title, monsters, usual } = useUndead();
  const [source, setSource] = useState<"words" | "file">(encounter === "" ? "words" : "file");
  const [casters, setCasters] = useState([oddsCaster]);
  const [typedUndead, setUndead] = useState<string>();
  const [opened, setOpened] = useState<Files>(new Map());
  const [chosenFile, setFile] = useState(encounter);
  const [areDiceReal, setDiceReal] = useState(true);
  const [problems, setProblems] = useState<Diagnostic[]>([]);
  const [isStarting, setStarting] = useState(false);

  const undead = typedUndead ?? usual;
  const isEncounter = (name: string) => kindOf(name) === "encounter";
  const encounters = [...new Set([...opened.keys(), ...filesOfKind("encounter")])].filter(
    isEncounter,
  );
  const file = chosenFile || encounters[0];
  const isReady = !isStarting && (source === "words" ? undead.trim() !== "" : file !== undefined);

  async function start() {
    setStarting(true);
    const named = casters.filter((words, at) => at === 0 || words.trim() !== "");
    setProblems(
      source === "file" && file !== undefined
        ? await startFromFile(file, opened, areDiceReal)
        : await startFromWords(named, undead, areDiceReal),
    );
    setStarting(false);
  }

  async function open(chosen: File[]) {
    const read = await readChosen(chosen);
    setProblems(Array.isArray(read) ? read : []);
    if (Array.isArray(read)) return;
    setOpened(new Map([...opened, ...read]));
    setFile([...read.keys()].find(isEncounter) ?? chosenFile);
  }

  return (
    <form
      class="fight-start card stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (isReady) void start();
      }}
    >
      <div>
        <h1>Start a fight</h1>
        <p class="soft">
          Under <b>{title ?? rules.value}</b>
        </p>
      </div>
      <Segments
        label="Who is there"
        value={source}
        options={[
          { value: "words", label: "In a few words" },
          { value: "file", label: "From a file" },
        ]}
        onChange={(chosen) => {
          setSource(chosen);
          setProblems([]);
        }}
      />
      {source === "words" ? (
        <>
          <Casters value={casters} onChange={setCasters} />
          <UndeadField monsters={monsters} value={undead} onChange={setUndead} />
        </>
      ) : (
        <>
          {file !== undefined && (
            <SelectField
              label="Encounter or saved fight"
              value={file}
              options={encounters.map((name) => ({ value: name, label: name }))}
              onChange={setFile}
            />
          )}
          <FileButton onChoose={(chosen) => void open(chosen)}>Open files</FileButton>
          <p class="soft small">
            An encounter is a <code>.toml</code> file. A saved fight is one too, and goes on under
            its own rules: open any rule files that came with it.
            {opened.size > 0 && <b> Opened: {[...opened.keys()].join(", ")}.</b>}
          </p>
        </>
      )}
      <Refusal problems={problems} />
      <div class="start-end">
        <DiceSwitch areReal={areDiceReal} onChange={setDiceReal} />
        <Button type="submit" look="primary" icon="die" aria-disabled={!isReady}>
          Start the fight
        </Button>
      </div>
    </form>
  );
}
