import { historyField } from "@codemirror/commands";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type ReadonlySignal, signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { editing, writeFile } from "../../state/desk.js";
import type { FileKind } from "../../state/names.js";
import { changeBetween } from "./edits.js";
import { extensionsFor } from "./setup.js";

const KEPT_FIELDS = { history: historyField };

/** How each file's editor was left, so that Undo still works after a look at another screen. */
const left = new Map<string, EditorState>();

export interface Editor {
  view: EditorView;
  /** Its state, for what is drawn from that. */
  state: ReadonlySignal<EditorState>;
}

function create(file: string, doc: string, kind: FileKind, isReadOnly: boolean): Editor {
  const config = { extensions: extensionsFor(kind, isReadOnly) };
  const old = left.get(file);
  const state = signal(
    old?.doc.toString() === doc
      ? EditorState.fromJSON(old.toJSON(KEPT_FIELDS), config, KEPT_FIELDS)
      : EditorState.create({ ...config, doc }),
  );
  const view = new EditorView({
    state: state.peek(),
    dispatchTransactions(transactions) {
      view.update(transactions);
      state.value = view.state;
      const isEdit = (done: Transaction) => done.docChanged && !done.annotation(Transaction.remote);
      if (transactions.some(isEdit)) writeFile(editing.peek(), view.state.doc.toString());
    },
  });
  return { view, state };
}

/** An editor of the file that is being edited. It writes each change, and follows another tab's. */
export function useEditor(file: string, text: string, kind: FileKind, isReadOnly: boolean): Editor {
  const doc = text.replace(/\r\n?/g, "\n");
  const [editor] = useState(() => create(file, doc, kind, isReadOnly));
  const { view } = editor;

  useLayoutEffect(() => {
    const shown = view.state.doc.toString();
    if (shown === doc) return;
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
    view.dispatch({ changes: changeBetween(shown, doc), annotations });
  }, [doc]);

  const name = useRef(file);
  name.current = file;
  useLayoutEffect(
    () => () => {
      left.set(name.current, view.state);
      view.destroy();
    },
    [],
  );
  return editor;
}
