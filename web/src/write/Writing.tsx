import { useLayoutEffect, useRef } from "preact/hooks";

import type { Report } from "../../engine/index.js";
import type { FileKind } from "../state/names.js";
import type { Asked } from "../state/useAnswer.js";
import { DataProblems, EncounterProblems, RuleProblems } from "./checking.js";
import { Dials } from "./Dials.js";
import { useEditor } from "./editor/useEditor.js";
import { FileBar } from "./FileBar.js";
import { Parent } from "./Parent.js";

interface WritingProps {
  file: string;
  text: string;
  kind: FileKind;
  isReadOnly?: boolean;
  /** For a bestiary, what the engine makes of it. */
  monsters?: Asked<Report<unknown>>;
}

/** The editor, with all that goes around it. */
export function Writing({ file, text, kind, isReadOnly = false, monsters }: WritingProps) {
  const editor = useEditor(file, text, kind, isReadOnly);
  const { view } = editor;
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    frame.current?.append(view.dom);
  }, []);

  return (
    <section class="writing" aria-label="Editor">
      <FileBar file={file} text={text} kind={kind} editor={view} />
      <div ref={frame} class="editor" />
      {kind === "rules" && <Dials editor={editor} />}
      <div class="drawer">
        {kind === "rules" && <RuleProblems file={file} text={text} editor={view} />}
        {kind === "encounter" && <EncounterProblems file={file} editor={view} />}
        {monsters && <DataProblems file={file} editor={view} asked={monsters} />}
        {kind === "rules" && !isReadOnly && <Parent file={file} editor={view} />}
      </div>
    </section>
  );
}
