// The manual's tokens as elements. No HTML in them is ever used as HTML.

import type { ComponentChild } from "preact";
import type { MarkedToken, Token, Tokens } from "marked";

import { Fold } from "../controls/Fold.js";
import { Example } from "./Example.js";
import { Link } from "./Link.js";
import { anchorOf, plainText } from "./pages.js";

function Table({ header, rows }: Pick<Tokens.Table, "header" | "rows">) {
  return (
    <div class="table-scroll" tabIndex={0}>
      <table class="table">
        <thead>
          <tr>
            {header.map((cell) => (
              <th scope="col">{drawn(cell.tokens)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {cells.map((cell) => (
                <td>{drawn(cell.tokens)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** `caption` is the paragraph before it, which says what an example is. */
function element(token: MarkedToken, caption: string): ComponentChild {
  switch (token.type) {
    case "heading": {
      const Heading = `h${token.depth}` as "h1";
      return (
        <Heading data-anchor={anchorOf(token.tokens)} tabIndex={-1}>
          {drawn(token.tokens)}
        </Heading>
      );
    }
    case "paragraph":
      return <p>{drawn(token.tokens)}</p>;
    case "blockquote":
      return <blockquote>{drawn(token.tokens)}</blockquote>;
    case "list": {
      const List = token.ordered ? "ol" : "ul";
      return (
        <List>
          {token.items.map((item) => (
            <li>{drawn(item.tokens)}</li>
          ))}
        </List>
      );
    }
    case "table":
      return <Table header={token.header} rows={token.rows} />;
    case "code":
      return <Example fence={token.lang ?? ""} text={token.text} caption={caption} />;
    case "link":
      return (
        <Link href={token.href} text={plainText(token.tokens)}>
          {drawn(token.tokens)}
        </Link>
      );
    case "strong":
      return <b>{drawn(token.tokens)}</b>;
    case "em":
      return <em>{drawn(token.tokens)}</em>;
    case "codespan":
      return <code class="quoted">{token.text}</code>;
    case "text":
      return token.tokens ? drawn(token.tokens) : token.text;
    case "escape":
    case "html":
      return token.text;
    default:
      return null;
  }
}

function htmlOf(token: MarkedToken): string {
  return token.type === "html" ? token.text : "";
}

/** What the manual puts between `<details>` and `</details>` is folded away here too. */
export function drawn(tokens: Token[]): ComponentChild[] {
  const rest = [...tokens] as MarkedToken[];
  const elements: ComponentChild[] = [];
  let caption = "";
  for (let token = rest.shift(); token; token = rest.shift()) {
    const summary = /^<details>\s*<summary>(.*)<\/summary>/.exec(htmlOf(token))?.[1];
    if (summary === undefined) {
      elements.push(element(token, caption));
      if (token.type === "paragraph") caption = plainText(token.tokens);
      continue;
    }
    const end = rest.findIndex((later) => htmlOf(later).startsWith("</details>"));
    const inside = rest.splice(0, end + 1).slice(0, -1);
    elements.push(
      <Fold summary={summary} class="manual-aside">
        <div class="prose">{drawn(inside)}</div>
      </Fold>,
    );
  }
  return elements;
}
