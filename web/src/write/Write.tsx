import "./editor.css";
import "./write.css";

import { editing, files, roleOf } from "../state/desk.js";
import { useAnswer } from "../state/useAnswer.js";
import { Weighing } from "../weigh/Weighing.js";
import { Writing } from "./Writing.js";

function ShippedGame({ name }: { name: string }) {
  const { value } = useAnswer("rule_file", { name });
  return <Writing file={name} text={value?.text ?? ""} kind="rules" isReadOnly />;
}

/** The first screen: a file, and beside it what it comes to. */
export function Write() {
  const file = editing.value;
  const text = files.value.get(file);
  const kind = roleOf(file);
  return (
    <div class="write">
      <h1 class="unseen">Write a rule, and see what it changes</h1>
      {text === undefined ? (
        <ShippedGame name={file} />
      ) : (
        <Writing key={kind} file={file} text={text} kind={kind} />
      )}
      <Weighing />
    </div>
  );
}
