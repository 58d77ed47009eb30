import { readFile } from "node:fs/promises";

import { lexer } from "marked";
import type { Plugin } from "vite";

/** The fields that the page has no use for. `raw` is each token's source over again. */
const UNUSED = new Set(["raw", "escaped", "align", "task", "loose", "title"]);

function withoutRepeats(this: object, key: string, value: unknown): unknown {
  const isInTokens = key === "text" && "tokens" in this;
  const isCellFlag = key === "header" && typeof value === "boolean";
  return UNUSED.has(key) || isInTokens || isCellFlag ? undefined : value;
}

/** Lets the page import `NAME.md?tokens`, and so show the manual with no parser and no HTML. */
export function markdownTokens(): Plugin {
  return {
    name: "markdown-tokens",
    enforce: "pre",
    async load(id) {
      if (!id.endsWith(".md?tokens")) return null;
      const path = id.slice(0, -"?tokens".length);
      this.addWatchFile(path);
      const tokens = lexer(await readFile(path, "utf8"));
      return `export default ${JSON.stringify(tokens, withoutRepeats)};`;
    },
  };
}
