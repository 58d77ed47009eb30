import { readFile } from "node:fs/promises";

import { lexer } from "marked";
import type { Plugin } from "vite";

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
      // Each token repeats its source, which the page has no use for.
      const json = JSON.stringify(tokens, (key, value: unknown) => (key === "raw" ? "" : value));
      return `export default ${json};`;
    },
  };
}
