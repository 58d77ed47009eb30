// A worker that turns the packed engine into a compiled one, while the page draws itself.

import { XzReadableStream } from "xz-decompress";

function compile(base64: string): Promise<WebAssembly.Module> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new XzReadableStream(new Blob([bytes]).stream());
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(stream, { headers }));
}

addEventListener("message", (event: MessageEvent<string>) => {
  // The page hears of a failure as this worker's error.
  compile(event.data).then((wasm) => postMessage(wasm), reportError);
});
