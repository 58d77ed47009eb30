// What the built page holds besides its code, and how it copies itself.

import { XzReadableStream } from "xz-decompress";

/** The build puts this in. */
declare const REBUKE_NOTICES: string;

/** The page as it was loaded. Modules run before anything is drawn. */
const pristine = document.documentElement.cloneNode(true) as HTMLElement;
pristine.querySelector("#rebuke-unpacked")?.remove();

function block(id: string): string {
  return pristine.querySelector(`script#${id}`)?.textContent ?? "";
}

function unpackedWasm(): Response {
  const binary = atob(block("rebuke-wasm"));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new XzReadableStream(new Blob([bytes]).stream());
  return new Response(stream, { headers: { "Content-Type": "application/wasm" } });
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** The engine, which is compiled once for all workers. */
export async function compiledEngine(): Promise<WebAssembly.Module> {
  compiled ??= WebAssembly.compileStreaming(unpackedWasm());
  return compiled;
}

/** The licence notices of the npm packages and Rust crates in the page, as plain text. */
export function bundledNotices(): string {
  return REBUKE_NOTICES;
}

/** The whole page as HTML, with `data` inside it for {@link carriedData} to find. */
export function copyOfPage(data: string, title?: string): string {
  const copy = pristine.cloneNode(true) as HTMLElement;
  const carried = copy.querySelector("script#rebuke-carried");
  // With no `<` in it, the data cannot end its element.
  if (carried) carried.textContent = JSON.stringify(data).replaceAll("<", "\\u003c");
  const heading = copy.querySelector("title");
  if (heading && title !== undefined) heading.textContent = title;
  return `<!doctype html>\n${copy.outerHTML}\n`;
}

/**
 * The data that this page was saved with, if any. It is a stranger's input: if the file has been
 * tampered with, it can be any text.
 */
export function carriedData(): string | undefined {
  const text = block("rebuke-carried");
  if (text === "") return undefined;
  try {
    const data: unknown = JSON.parse(text);
    return typeof data === "string" ? data : text;
  } catch {
    return text;
  }
}
