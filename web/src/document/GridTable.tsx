import { useState } from "preact/hooks";

import type { Grid, Square } from "../../engine/index.js";
import { type FigureActions, shade } from "./figure.js";

interface GridTableProps extends FigureActions {
  grid: Grid;
  /** The first column to show, and how many there is room for. */
  first: number;
  size: number;
  labelWidth: number;
}

/** The rows and columns that each key moves by. */
const MOVES: Record<string, [number, number] | undefined> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

function within(index: number, count: number): number {
  return Math.max(0, Math.min(index, count - 1));
}

function inFull({ place, figures, others }: Square): string {
  return [place, ...figures, ...others].join("\n");
}

/** Where in its table the square is that an event came from. */
function placeOf({ target }: Event) {
  const cell = (target as Element).closest<HTMLTableCellElement>("tbody td");
  if (!cell) return undefined;
  const row = cell.parentElement as HTMLTableRowElement;
  return { row: row.sectionRowIndex, column: cell.cellIndex - 1 };
}

/** Some columns of a grid. It is one stop for the Tab key, and the arrows move within it. */
export function GridTable({ grid, first, size, labelWidth, onChoose }: GridTableProps) {
  const columns = grid.columns.slice(first, first + size);
  const [stop, setStop] = useState({ row: 0, column: 0 });
  const stopRow = within(stop.row, grid.rows.length);
  const stopColumn = within(stop.column, columns.length);

  function choose(event: Event) {
    const place = placeOf(event);
    const row = place && grid.rows[place.row];
    const square = place && row?.squares[first + place.column];
    if (!place || !row || !square) return;
    setStop(place);
    const shared = { ...row.case, ...columns[place.column]?.case };
    const { subject } = grid;
    onChoose?.({
      square,
      case: { ...grid.case, ...shared },
      before: subject.type === "difference" ? { ...subject.before, ...shared } : undefined,
    });
  }

  function press(event: KeyboardEvent) {
    const place = placeOf(event);
    const move = MOVES[event.key];
    if (place && move) {
      const row = within(place.row + move[0], grid.rows.length);
      const column = within(place.column + move[1], columns.length);
      (event.currentTarget as HTMLTableElement).rows[row + 1]?.cells[column + 1]?.focus();
      setStop({ row, column });
    } else if (event.key === "Enter" || event.key === " ") {
      choose(event);
    } else {
      return;
    }
    event.preventDefault();
  }

  return (
    <table
      class="grid"
      role={onChoose && "grid"}
      aria-label={grid.title || "Results"}
      style={{ "--label": `${labelWidth}px`, "--room": size, "--columns": columns.length }}
      onClick={onChoose && choose}
      onKeyDown={onChoose && press}
    >
      <thead>
        <tr>
          {grid.across ? <th scope="col">{grid.across}</th> : <td />}
          {columns.map(({ label }) => (
            <th scope="col">{label}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {grid.rows.map(({ label, squares }, row) => (
          <tr>
            <th scope="row">{label}</th>
            {squares.slice(first, first + size).map((square, column) => (
              <td
                class={square.flagged ? "flagged" : undefined}
                style={{ background: shade(square.fill) }}
                title={inFull(square) || square.full}
                tabIndex={onChoose && (row === stopRow && column === stopColumn ? 0 : -1)}
              >
                {square.brief || <span class="unseen">{inFull(square)}</span>}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
