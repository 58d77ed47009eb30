// Asks the engine about the text at each change, and shows what it says in and under the editor.

import { setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { useLayoutEffect } from "preact/hooks";

import type { Diagnostic, Problem, Report } from "../../engine/index.js";
import { shownProblems } from "../controls/Outcome.js";
import { messageNode } from "../controls/Problems.js";
import { rules } from "../state/desk.js";
import { type Asked, useAnswer } from "../state/useAnswer.js";
import { setTokens } from "./editor/colours.js";
import { setNumbers, spotsOf } from "./editor/numbers.js";
import { ProblemList } from "./ProblemList.js";

const MOST_UNDERLINED = 200;

interface CheckingProps {
  file: string;
  editor: EditorView;
}

/** The answer, if it is about the text as it is now. */
function fresh<Value>({ value, failure, isPending }: Asked<Value>): Value | undefined {
  return isPending || failure ? undefined : value;
}

/** A diagnostic as a problem. One that is about no place in the file goes at its start. */
function problemIn(file: string, diagnostic: Diagnostic): Problem {
  const label = diagnostic.labels.find(({ span }) => span.file === file);
  const span = label?.span ?? { file, from: 0, to: 0, line: 1 };
  return { diagnostic, span, text: diagnostic.message, related: [], fix_title: null };
}

function Shown(props: CheckingProps & { problems: Problem[]; isPending: boolean }) {
  const { editor, problems, isPending } = props;
  useLayoutEffect(() => {
    shownProblems.value = isPending ? undefined : problems.map((problem) => problem.diagnostic);
    if (isPending) return;
    const end = editor.state.doc.length;
    const underlines = problems.slice(0, MOST_UNDERLINED).map(({ span, text, diagnostic }) => ({
      from: Math.min(span.from, end),
      to: Math.min(span.to, end),
      severity: diagnostic.severity,
      message: text,
      renderMessage: () => messageNode(text),
    }));
    editor.dispatch(setDiagnostics(editor.state, underlines));
    // Tests and benchmarks wait for this.
    document.documentElement.dataset.problems = String(problems.length);
  }, [isPending, JSON.stringify(problems)]);
  useLayoutEffect(
    () => () => {
      shownProblems.value = [];
    },
    [],
  );
  // The list may have taken the room where the cursor was.
  useLayoutEffect(() => {
    if (!editor.hasFocus) return;
    editor.dispatch({ effects: EditorView.scrollIntoView(editor.state.selection.main.head) });
  }, [problems.length]);
  return <ProblemList problems={problems} editor={editor} isPending={isPending} />;
}

export function RuleProblems({ file, text, editor }: CheckingProps & { text: string }) {
  // They are answered in this order.
  const { value, failure, isPending } = useAnswer("problems", { file });
  const tokens = fresh(useAnswer("highlight", { text }));
  const outline = fresh(useAnswer("outline", { file }));

  useLayoutEffect(() => {
    if (tokens) editor.dispatch({ effects: setTokens.of(tokens) });
  }, [tokens]);
  useLayoutEffect(() => {
    if (tokens && outline) editor.dispatch({ effects: setNumbers.of(spotsOf(tokens, outline)) });
  }, [tokens, outline]);

  const problems = failure?.map((diagnostic) => problemIn(file, diagnostic)) ?? value?.problems;
  return <Shown file={file} editor={editor} problems={problems ?? []} isPending={isPending} />;
}

export function EncounterProblems({ file, editor }: CheckingProps) {
  const asked = useAnswer("check", { rules: [rules.value], encounters: [file] });
  return <DataProblems file={file} editor={editor} asked={asked} />;
}

/** The problems that an answer has found in an encounter or a bestiary. */
export function DataProblems({
  file,
  editor,
  asked,
}: CheckingProps & { asked: Asked<Report<unknown>> }) {
  const { value, failure, isPending } = asked;
  const isHere = ({ labels }: Diagnostic) => labels.some(({ span }) => span.file === file);
  const diagnostics = (failure ?? value?.diagnostics ?? []).filter(isHere);
  const problems = diagnostics.map((diagnostic) => problemIn(file, diagnostic));
  return <Shown file={file} editor={editor} problems={problems} isPending={isPending} />;
}
