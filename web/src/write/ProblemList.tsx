import { isolateHistory } from "@codemirror/commands";
import type { EditorView } from "@codemirror/view";
import { useState } from "preact/hooks";

import type { Fix, Problem } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { Message, Problems } from "../controls/Problems.js";
import { DocumentView } from "../document/DocumentView.js";
import { files, showFile } from "../state/desk.js";
import { useAnswer } from "../state/useAnswer.js";
import { STOPPED } from "../worker/client.js";

function Explanation({ code, onClose }: { code: string; onClose: () => void }) {
  const { value, failure } = useAnswer("explain", { code });
  return (
    <Dialog title={value?.data.title ?? "About this problem"} onClose={onClose}>
      <Problems diagnostics={failure ?? []} />
      {value && <DocumentView document={value.document} isUntitled />}
    </Dialog>
  );
}

interface ProblemListProps {
  problems: Problem[];
  editor: EditorView;
  /** Whether the text has changed since, so that their places may be wrong. */
  isPending: boolean;
}

export function ProblemList({ problems, editor, isPending }: ProblemListProps) {
  const [explained, setExplained] = useState<string>();

  function select({ span }: Problem) {
    if (isPending) return;
    editor.dispatch({ selection: { anchor: span.from, head: span.to }, scrollIntoView: true });
    editor.focus();
  }

  function mend({ span, replacement }: Fix) {
    if (isPending) return;
    editor.dispatch({
      changes: { from: span.from, to: span.to, insert: replacement },
      selection: { anchor: span.from + replacement.length },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
    editor.focus();
  }

  function actions(index: number) {
    const problem = problems[index];
    if (!problem) return null;
    const { fix, code, labels } = problem.diagnostic;
    const here = problem.span.file;
    const cause = labels[0]?.span;
    return (
      <>
        {fix?.span.file === here && problem.fix_title !== null && (
          <Button onClick={() => mend(fix)}>
            <span>
              <Message text={problem.fix_title} />
            </span>
          </Button>
        )}
        {cause && cause.file !== here && files.value.has(cause.file) && (
          <Button onClick={() => showFile(cause.file)}>Open {cause.file}</Button>
        )}
        <Button look="quiet" onClick={() => select(problem)}>
          Line {problem.span.line}
        </Button>
        {code !== STOPPED && (
          <Button look="quiet" onClick={() => setExplained(code)}>
            Explain
          </Button>
        )}
      </>
    );
  }

  return (
    <>
      <p class="unseen" role="status">
        <Message
          text={problems[0] ? `Problem: ${problems[0].diagnostic.message}` : "No problems"}
        />
      </p>
      {problems.length > 0 && (
        <section class="problem-list" aria-label="Problems">
          <Problems diagnostics={problems.map((problem) => problem.diagnostic)} actions={actions} />
        </section>
      )}
      {explained && <Explanation code={explained} onClose={() => setExplained(undefined)} />}
    </>
  );
}
