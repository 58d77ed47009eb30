// Makes the page one file, which can run only its own script and can reach no network.
//
// To fit in 2 MB, the WebAssembly is packed with xz and the script with gzip, which a browser can
// undo by itself. `loader.js` unpacks the script, and `src/worker/unpacker.ts` the WebAssembly.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import type { Plugin, Rollup } from "vite";

import { toBase91 } from "../src/worker/base91.js";
import { npmNotices } from "./notices.js";

const LOADER = new URL("loader.js", import.meta.url);
const WASM = new URL("../engine/wasm/rebuke_bg.wasm", import.meta.url);
const CRATE_NOTICES = new URL("../engine/wasm/notices.txt", import.meta.url);

/** The modules of the workers, which are bundled before the page is. */
const inWorkers: string[] = [];

function policy(scripts: string[]): string {
  const hashes = scripts.map(
    (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`,
  );
  return [
    "default-src 'none'",
    `script-src ${hashes.join(" ")} 'wasm-unsafe-eval'`,
    "worker-src blob:",
    // CodeMirror writes its own style sheets.
    "style-src 'unsafe-inline'",
    "img-src blob: data:",
    "font-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

/** An element that the browser does not run. */
function block(id: string, text = ""): string {
  return `<script type="text/plain" id="rebuke-${id}">${text}</script>\n`;
}

function dataBlocks(): string {
  const options = ["--check=crc32", "--threads=1", "--lzma2=preset=9,pb=0,dict=4MiB"];
  const packed = execFileSync("xz", options, { input: readFileSync(WASM), maxBuffer: 1e8 });
  return block("carried") + block("wasm", toBase91(packed));
}

/** `html` with `text` before the last `mark`. */
function before(html: string, mark: string, text: string): string {
  const at = html.lastIndexOf(mark);
  if (at < 0) throw new Error(`the page has no ${mark}`);
  return html.slice(0, at) + text + html.slice(at);
}

/** Takes the script and the styles out of the bundle. */
function takeParts(bundle: Rollup.OutputBundle): { script: string; style: string } {
  let script = "";
  let style = "";
  for (const [name, file] of Object.entries(bundle)) {
    if (name.endsWith(".html")) continue;
    if (file.type === "chunk") {
      const notices =
        npmNotices([...file.moduleIds, ...inWorkers]) + readFileSync(CRATE_NOTICES, "utf8");
      script = `const REBUKE_NOTICES = ${JSON.stringify(notices)};\n${file.code}`;
    } else if (name.endsWith(".css")) {
      style += String(file.source);
    } else {
      throw new Error(`${name} cannot go inside the page`);
    }
    Reflect.deleteProperty(bundle, name);
  }
  return { script, style };
}

function inlined(html: string, bundle: Rollup.OutputBundle): string {
  const { script, style } = takeParts(bundle);
  // A browser hashes a script with `\n` at the end of each line, whatever the file had.
  const loader = readFileSync(LOADER, "utf8").replaceAll("\r", "");
  const meta = `<meta http-equiv="Content-Security-Policy" content="${policy([loader, script])}">`;
  html = html.replace(/<script type="module"[^>]*><\/script>|<link rel="stylesheet"[^>]*>/g, "");
  html = html.replace(/<meta charset[^>]*>/i, (charset) => `${charset}\n${meta}`);
  if (!html.includes(meta)) throw new Error("the page has no <meta charset>");
  html = before(
    html,
    "</head>",
    `<style>${style}</style>\n<script type="module">${loader}</script>\n`,
  );
  // The script is last, so that the loader can tell when the file is cut short.
  return before(
    html,
    "</body>",
    dataBlocks() + block("packed", gzipSync(script, { level: 9 }).toString("base64")),
  );
}

export function singleFile(): Plugin {
  return {
    name: "single-file",
    enforce: "post",
    config: (_, { command }) => (command === "serve" ? { define: { REBUKE_NOTICES: '""' } } : null),
    transformIndexHtml: (html, { server }) =>
      server ? before(html, "</body>", dataBlocks()) : html,
    generateBundle(_, bundle) {
      const page = Object.values(bundle).find((file) => file.fileName.endsWith(".html"));
      if (page?.type !== "asset") throw new Error("the build has no page");
      page.source = inlined(String(page.source), bundle);
    },
  };
}

/** Goes with each worker's build, so that the page has the notices of its packages too. */
export function noteModules(): Plugin {
  return {
    name: "note-modules",
    moduleParsed({ id }) {
      inWorkers.push(id);
    },
  };
}
