// Makes the page one file, which can run only its own script and can reach no network.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import type { Plugin, Rollup } from "vite";

import { npmNotices } from "./notices.js";

const WASM = new URL("../engine/wasm/rebuke_bg.wasm", import.meta.url);
const CRATE_NOTICES = new URL("../engine/wasm/notices.txt", import.meta.url);
const MOST_BYTES = 2_000_000;

function policy(script: string): string {
  const hash = createHash("sha256").update(script).digest("base64");
  return [
    "default-src 'none'",
    `script-src 'sha256-${hash}' 'wasm-unsafe-eval'`,
    "worker-src blob:",
    // CodeMirror writes its own style sheets.
    "style-src 'unsafe-inline'",
    "img-src blob: data:",
    "font-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

/** Text that the browser does not run, and that `src/worker/page.ts` reads. */
function block(id: string, text: string): string {
  if (/<\/script|<!--/i.test(text)) throw new Error(`${id} would end its own element`);
  return `<script type="text/plain" id="rebuke-${id}">${text}</script>\n`;
}

function blocks(notices: string): string {
  const wasm = gzipSync(readFileSync(WASM), { level: 9 }).toString("base64");
  return block("carried", "") + block("wasm", wasm) + block("notices", notices);
}

/** `html` with `text` before the last `mark`. */
function before(html: string, mark: string, text: string): string {
  const at = html.lastIndexOf(mark);
  if (at < 0) throw new Error(`the page has no ${mark}`);
  return html.slice(0, at) + text + html.slice(at);
}

function inlined(html: string, bundle: Rollup.OutputBundle): string {
  let script = "";
  let style = "";
  let notices = readFileSync(CRATE_NOTICES, "utf8");
  for (const [name, file] of Object.entries(bundle)) {
    if (name.endsWith(".html")) continue;
    if (file.type === "chunk") {
      script += file.code.replace(/<(?=\/script|!--)/gi, "\\x3C");
      notices += npmNotices(file.moduleIds);
    } else if (name.endsWith(".css")) {
      style += String(file.source);
    } else {
      throw new Error(`${name} cannot go inside the page`);
    }
    Reflect.deleteProperty(bundle, name);
  }

  const meta = `<meta http-equiv="Content-Security-Policy" content="${policy(script)}">`;
  html = html.replace(/<script type="module"[^>]*><\/script>|<link rel="stylesheet"[^>]*>/g, "");
  html = html.replace(/<meta charset[^>]*>/i, (charset) => `${charset}\n${meta}`);
  if (!html.includes(meta)) throw new Error("the page has no <meta charset>");
  html = before(html, "</head>", `<style>${style}</style>\n`);
  return before(html, "</body>", `${blocks(notices)}<script type="module">${script}</script>\n`);
}

export function singleFile(): Plugin {
  return {
    name: "single-file",
    enforce: "post",
    transformIndexHtml: (html, { server }) => (server ? before(html, "</body>", blocks("")) : html),
    generateBundle(_, bundle) {
      const page = Object.values(bundle).find((file) => file.fileName.endsWith(".html"));
      if (page?.type !== "asset") throw new Error("the build has no page");
      page.source = inlined(String(page.source), bundle);
      const bytes = Buffer.byteLength(page.source);
      if (bytes >= MOST_BYTES) this.warn(`the page is ${String(bytes)} bytes, which is over 2 MB`);
    },
  };
}
