// A table pasted from a web page or a spreadsheet arrives as a table.

import { isolateHistory } from "@codemirror/commands";
import { EditorView } from "@codemirror/view";

import { engine } from "../../state/engine.js";
import { notify } from "../../state/notices.js";
import { isInBraces } from "./colours.js";

const LONGEST_HTML = 2_000_000;
/** Past these, it is no table for a rule, and its plain text is pasted. */
const MOST_ROWS = 1000;
const MOST_COLUMNS = 200;

const OPENING = "table pasted (row down, column across) {\n";

/** The cells as they look on the page: one that spans several is repeated in each. */
function cellsOf(table: HTMLTableElement): string[][] | undefined {
  if (table.rows.length > MOST_ROWS) return undefined;
  const rows = Array.from(table.rows, (): (string | undefined)[] => []);
  for (const [top, { cells }] of [...table.rows].entries()) {
    let left = 0;
    for (const cell of cells) {
      while (rows[top]?.[left] !== undefined) left++;
      const right = left + cell.colSpan;
      if (right > MOST_COLUMNS) return undefined;
      const text = cell.textContent.replace(/\s+/g, " ").trim();
      for (const row of rows.slice(top, top + Math.max(1, cell.rowSpan))) {
        for (let column = left; column < right; column++) row[column] = text;
      }
    }
  }
  // A cell that is as wide as the table is its title.
  return rows.map((row, at) => {
    const texts = Array.from(row, (text) => text ?? "");
    return table.rows[at]?.cells.length === 1 && at === 0 ? texts.slice(0, 1) : texts;
  });
}

/** The one table in some HTML, with tabs between its cells. Parsing it runs and loads nothing. */
function rowsIn(html: string): string | undefined {
  if (html.length > LONGEST_HTML || !/<table/i.test(html)) return undefined;
  const page = new DOMParser().parseFromString(html, "text/html");
  page.querySelectorAll("script, style").forEach((unseen) => unseen.remove());
  page.querySelectorAll("br").forEach((lineBreak) => lineBreak.replaceWith(" "));
  const [table, another] = page.querySelectorAll("table");
  const cells = table && !another ? cellsOf(table) : undefined;
  // Some sites lay code out in a table, with its line numbers, which were not copied.
  const isTable = cells?.slice(1).every((row) => row.length > 1 && row[0] !== "") ?? false;
  return isTable ? cells?.map((row) => row.join("\t")).join("\n") : undefined;
}

/** Puts a tidy table in place of what was just pasted. Undo brings the pasted text back. */
async function makeTable(editor: EditorView, text: string, from: number, to: number) {
  const { doc } = editor.state;
  const isInside = isInBraces(editor.state, from);
  const answer = await engine.ask("pasted_table", { text });
  if (answer.status !== "done" || answer.value === null) return;
  if (editor.state.sliceDoc(0, to) !== doc.sliceString(0, to)) return;

  const rows = answer.value.trimEnd().replace(/^/gm, "  ");
  const line = doc.lineAt(from);
  const isFirstOnLine = doc.sliceString(line.from, from).trim() === "";
  const table = isInside ? rows : `${OPENING}${rows}\n}`;
  const insert = `${isFirstOnLine ? "" : "\n"}${table}\n`;
  editor.dispatch({
    changes: { from: isFirstOnLine ? line.from : from, to, insert },
    annotations: isolateHistory.of("full"),
    scrollIntoView: true,
  });
  if (!isInside) notify({ text: "Pasted as a table. Now name it, its `row` and its `column`." });
}

export const tablePasting = EditorView.domEventHandlers({
  paste({ clipboardData }, editor) {
    const plain = clipboardData?.getData("text/plain") ?? "";
    const text = rowsIn(clipboardData?.getData("text/html") ?? "") ?? plain;
    if (editor.state.readOnly || !/[\t|]/.test(text)) return false;
    const { from } = editor.state.selection.main;
    const pasting = editor.state.replaceSelection(plain || text);
    editor.dispatch(pasting, { userEvent: "input.paste", scrollIntoView: true });
    void makeTable(editor, text, from, editor.state.selection.main.head);
    return true;
  },
});
