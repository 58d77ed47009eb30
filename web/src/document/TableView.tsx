import { useState } from "preact/hooks";

import type { Table } from "../../engine/index.js";
import { Button } from "../controls/Button.js";

/** Drawing thousands of rows at once would hold up typing. */
const ROWS_AT_A_TIME = 200;

export function TableView({ table }: { table: Table }) {
  const [most, setMost] = useState(ROWS_AT_A_TIME);
  const classOf = (column: number) => (table.columns[column]?.is_figures ? "figures" : undefined);
  return (
    <div class="table-scroll" tabIndex={0}>
      <table class="table">
        <thead>
          <tr>
            {table.columns.map(({ heading }, column) =>
              heading === "" ? (
                <td />
              ) : (
                <th scope="col" class={classOf(column)}>
                  {heading}
                </th>
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {table.rows.slice(0, most).map((cells) => (
            <tr>
              {cells.map(({ text, marked, bar }, column) => {
                const isHeading = column === 0 && text !== "";
                const Cell = isHeading ? "th" : "td";
                return (
                  <Cell scope={isHeading ? "row" : undefined} class={classOf(column)}>
                    {marked ? <mark>{text}</mark> : text}
                    {bar !== undefined && <span class="bar" style={{ "--length": bar }} />}
                  </Cell>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {table.rows.length > most && (
        <Button look="quiet" icon="down" onClick={() => setMost(most + ROWS_AT_A_TIME)}>
          Show more of the {table.rows.length} rows
        </Button>
      )}
    </div>
  );
}
