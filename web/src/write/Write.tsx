import "./editor.css";
import "./write.css";

import { editing, files, roleOf, rules } from "../state/desk.js";
import { useAnswer } from "../state/useAnswer.js";
import { Weighing } from "../weigh/Weighing.js";
import { Writing } from "./Writing.js";

function ShippedGame({ name }: { name: string }) {
  const { value } = useAnswer("rule_file", { name });
  return <Writing file={name} text={value?.text ?? ""} kind="rules" isReadOnly />;
}

/** One reading of the file gives both its problems and its monsters. */
function Bestiary({ file, text }: { file: string; text: string }) {
  const monsters = useAnswer("bestiary", { rules: { name: rules.value }, bestiaries: [file] });
  return (
    <>
      <Writing file={file} text={text} kind="bestiary" monsters={monsters} />
      <Weighing monsters={monsters} />
    </>
  );
}

/** The first screen: a file, and beside it what it comes to. */
export function Write() {
  const file = editing.value;
  const text = files.value.get(file);
  const kind = roleOf(file);
  return (
    <div class="write">
      <h1 class="unseen">Write a rule, and see what it changes</h1>
      {kind === "bestiary" ? (
        <Bestiary file={file} text={text ?? ""} />
      ) : (
        <>
          {text === undefined ? (
            <ShippedGame name={file} />
          ) : (
            <Writing key={kind} file={file} text={text} kind={kind} />
          )}
          <Weighing />
        </>
      )}
    </div>
  );
}
