import "./document.css";

import type { Block, Document } from "../../engine/index.js";
import { Fold } from "../controls/Fold.js";
import { Message } from "../controls/Problems.js";
import { ChartsView } from "./ChartsView.js";
import { type FigureActions, FigureHead } from "./figure.js";
import { GridsView } from "./GridsView.js";
import { TableView } from "./TableView.js";
import { Line, Lines, textOf } from "./text.js";

type Level = 1 | 2 | 3;

interface BlockProps extends FigureActions {
  block: Block;
  /** Its place in the document. */
  index: number;
  /** The level of the document's title. */
  level: Level;
  /** Whether the working and the licence notices wait for a tap. */
  isFolded?: boolean;
}

export function BlockView({ block, index, level, isFolded, ...actions }: BlockProps) {
  const Heading = `h${level + 1}` as "h2";
  switch (block.type) {
    case "heading":
      return <Heading class="document-heading">{block.text}</Heading>;
    case "lead":
      return <p class="lead">{block.text}</p>;
    case "paragraph":
      return (
        <p>
          <Message text={block.text} />
        </p>
      );
    case "list":
      return (
        <ul class="points">
          {block.items.map(({ opening, text }) => (
            <li>
              {opening && <b>{opening} </b>}
              <Message text={text} />
            </li>
          ))}
        </ul>
      );
    case "steps":
      return (
        <ol class="steps">
          {block.items.map((step) => (
            <li>{step}</li>
          ))}
        </ol>
      );
    case "notes":
    case "notices": {
      const print = (
        <div class={`small-print ${block.type}-block`}>
          {block.items.map((item) => (
            <p>{block.type === "notes" ? <Message text={item} /> : item}</p>
          ))}
        </div>
      );
      if (block.type === "notes" || !isFolded) return print;
      return <Fold summary={<span class="soft small">Licence notices</span>}>{print}</Fold>;
    }
    case "lines":
      return <Lines lines={block.lines} />;
    case "code":
      return (
        <pre class="snippet" tabIndex={0}>
          {block.lines.map(textOf).join("\n")}
        </pre>
      );
    case "working":
      return (
        <div class="working">
          {block.items.map(({ summary, lines }) =>
            lines.length === 0 ? (
              <Line line={summary} />
            ) : (
              <Fold summary={<Line line={summary} />} startsOpen={!isFolded}>
                <Lines lines={lines} />
              </Fold>
            ),
          )}
        </div>
      );
    case "table":
      return (
        <figure class="table-figure">
          <FigureHead title={block.caption} part={{ block: index }} kind="table" {...actions} />
          <TableView table={block} />
        </figure>
      );
    case "grids":
      return <GridsView grids={block.grids} legend={block.key} block={index} {...actions} />;
    case "charts":
      return <ChartsView charts={block.charts} legend={block.key} block={index} {...actions} />;
    default:
      return null;
  }
}

interface DocumentProps extends FigureActions {
  document: Document;
  /** The level of its title, 2 unless given. */
  level?: Level;
  /** Whether to leave out the title, where the screen has said it already. */
  isUntitled?: boolean;
  isFolded?: boolean;
}

/** Any result of the engine, laid out. */
export function DocumentView({ document, level = 2, isUntitled, ...rest }: DocumentProps) {
  const Title = `h${level}` as "h1";
  const title = isUntitled ? "" : document.title;
  return (
    <div class="document">
      {(title || document.subtitle) && (
        <div class="document-head">
          {title && <Title>{title}</Title>}
          {document.subtitle && <p class="soft">{document.subtitle}</p>}
        </div>
      )}
      {document.blocks.map((block, index) => (
        <BlockView block={block} index={index} level={level} {...rest} />
      ))}
    </div>
  );
}

/** A document's licence notices for paper, where a fold could not be opened. */
export function PrintedNotices({ blocks }: { blocks: Block[] }) {
  return (
    <div class="printed-notices">
      {blocks.map(
        (block, index) =>
          block.type === "notices" && <BlockView block={block} index={index} level={1} />,
      )}
    </div>
  );
}
