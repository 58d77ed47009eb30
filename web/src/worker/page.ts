// What the built page holds besides its code, and how it copies itself.

import Unpacker from "./unpacker.js?worker&inline";

/** The build puts this in. */
declare const REBUKE_NOTICES: string;

/** The page as it was loaded. Modules run before anything is drawn. */
const pristine = document.documentElement.cloneNode(true) as HTMLElement;
pristine.querySelector("#rebuke-unpacked")?.remove();

function block(id: string): string {
  return pristine.querySelector(`script#${id}`)?.textContent ?? "";
}

/** The engine, which is compiled once for all workers. It is nothing if that cannot be done. */
export const compiledEngine = new Promise<WebAssembly.Module>((resolve, reject) => {
  const worker = new Unpacker();
  worker.onerror = reject;
  worker.onmessage = (event: MessageEvent<WebAssembly.Module>) => {
    resolve(event.data);
    worker.terminate();
  };
  worker.postMessage(block("rebuke-wasm"));
}).catch(() => undefined);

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
