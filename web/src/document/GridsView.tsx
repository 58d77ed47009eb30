import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Grid, KeyEntry } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { type FigureActions, FigureHead, Legend } from "./figure.js";
import { GridTable } from "./GridTable.js";

/** About the pixels that a character takes, and the least that a square and its labels do. */
const CHARACTER = 7.2;
const NARROWEST_SQUARE = 27;
const WIDEST_LABEL = 170;

/** More than this would hold up typing, and so are drawn only when asked for. */
const MOST_SQUARES = 4000;

interface GridsProps extends FigureActions {
  grids: Grid[];
  legend: KeyEntry[];
  block: number;
}

function useWidth(element: RefObject<HTMLElement | null>): number | undefined {
  const [width, setWidth] = useState<number>();
  useLayoutEffect(() => {
    const measure = () => setWidth(element.current?.clientWidth);
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return width;
}

function widthOf(texts: string[]): number {
  return CHARACTER * texts.reduce((longest, text) => Math.max(longest, text.length), 0);
}

/** A grid, in even parts one below another if its columns do not fit side by side. */
function Parts({ grid, width, onChoose }: FigureActions & { grid: Grid; width: number }) {
  const labels = [grid.across, ...grid.rows.map((row) => row.label)];
  const labelWidth = Math.min(widthOf(labels) + 12, WIDEST_LABEL, width / 3);
  const figures = grid.rows.flatMap((row) => row.squares.map((square) => square.brief));
  const words = grid.columns.flatMap((column) => column.label.split(" "));
  const squareWidth = Math.max(NARROWEST_SQUARE, widthOf([...figures, ...words]) + 5);

  const fitting = Math.max(1, Math.floor((width - labelWidth) / squareWidth));
  const parts = Math.ceil(grid.columns.length / fitting);
  const size = Math.ceil(grid.columns.length / parts);
  return Array.from({ length: parts }, (_, part) => (
    <GridTable
      grid={grid}
      first={part * size}
      size={size}
      labelWidth={labelWidth}
      onChoose={onChoose}
    />
  ));
}

/** What the marks mean that stand in place of a figure. */
function Gaps({ grids }: { grids: Grid[] }) {
  const squares = grids.flatMap(({ rows }) => rows.flatMap((row) => row.squares));
  const gaps = squares.filter(({ fill }) => fill.type === "gap");
  const meanings = new Set(gaps.map(({ brief, full }) => `${brief} means ${full}.`));
  return meanings.size > 0 && <p class="soft small">{[...meanings].join(" ")}</p>;
}

export function GridsView({ grids, legend, block, onSave, onChoose }: GridsProps) {
  const element = useRef<HTMLDivElement>(null);
  const width = useWidth(element);
  const [isWanted, setWanted] = useState(false);
  const squares = grids.reduce((sum, { rows, columns }) => sum + rows.length * columns.length, 0);
  const isDrawn = isWanted || squares <= MOST_SQUARES;
  return (
    <div ref={element} class="figures-block">
      {grids.length > 1 && <Legend entries={legend} />}
      {grids.map((grid, item) => (
        <figure>
          <FigureHead title={grid.title} part={{ block, item }} kind="grid" onSave={onSave} />
          {isDrawn && width !== undefined && (
            <Parts grid={grid} width={width} onChoose={onChoose} />
          )}
        </figure>
      ))}
      {grids.length === 1 && <Legend entries={legend} />}
      <Gaps grids={grids} />
      {!isDrawn && (
        <div class="row">
          <Button onClick={() => setWanted(true)}>Draw all {squares} squares</Button>
        </div>
      )}
    </div>
  );
}
