// A worker that turns the packed engine into a compiled one, while the page draws itself.

import { XzReadableStream } from "xz-decompress";

import { fromBase91 } from "./base91.js";

function compile(text: string): Promise<WebAssembly.Module> {
  const stream = new XzReadableStream(new Blob([fromBase91(text)]).stream());
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(stream, { headers }));
}

addEventListener("message", (event: MessageEvent<string>) => {
  // The page hears of a failure as this worker's error.
  compile(event.data).then((wasm) => postMessage(wasm), reportError);
});
