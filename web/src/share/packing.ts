// A bundle as text for a link or a saved page: `v1.`, then JSON, deflated, in URL-safe Base64.

import type { Bundle } from "../state/desk.js";
import { isSafeName } from "../state/names.js";
import { isObject, isText } from "../state/storage.js";
import { readView } from "../state/view.js";

const VERSION = 1;
const MOST_BYTES = 4 << 20;
const MOST_FILES = 100;
/** Deflated bytes go in this few at a time, since each can unpack to a thousand. */
const SIP = 1024;

/** Why a bundle cannot be packed or unpacked. */
export type Refusal = "damaged" | "too-large" | "newer";

function base64(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

/** Gives nothing for a bundle that {@link unpack} would refuse as too large. */
export async function pack({ files, view }: Bundle): Promise<string | undefined> {
  const json = new Blob([JSON.stringify({ files: [...files], view })]);
  if (json.size > MOST_BYTES || files.size > MOST_FILES) return undefined;
  const deflated = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  return `v${VERSION}.${base64(new Uint8Array(await deflated.arrayBuffer()))}`;
}

/** Gives nothing, and stops at once, when the text passes the limit. */
async function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<string | undefined> {
  let sent = 0;
  const sips = new ReadableStream<BufferSource>({
    pull(stream) {
      if (sent < bytes.length) stream.enqueue(bytes.subarray(sent, sent + SIP));
      else stream.close();
      sent += SIP;
    },
  });
  const reader = sips.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_BYTES) {
      await reader.cancel();
      return undefined;
    }
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}

function isFile(entry: unknown): entry is [string, string] {
  return Array.isArray(entry) && isText(entry[0]) && isText(entry[1]) && isSafeName(entry[0]);
}

function readBundle(data: unknown): Bundle | Refusal {
  if (!isObject(data) || !Array.isArray(data.files)) return "damaged";
  if (data.files.length > MOST_FILES) return "too-large";
  if (!data.files.every(isFile)) return "damaged";
  return { files: new Map(data.files), view: readView(data.view) };
}

/** Reads a stranger's text. */
export async function unpack(packed: string): Promise<Bundle | Refusal> {
  const [head, version] = /^v(\d+)\./.exec(packed) ?? [];
  if (Number(version) > VERSION) return "newer";
  if (head === undefined || Number(version) !== VERSION) return "damaged";
  if (packed.length > 2 * MOST_BYTES) return "too-large";
  try {
    const json = await inflate(fromBase64(packed.slice(head.length)));
    return json === undefined ? "too-large" : readBundle(JSON.parse(json));
  } catch {
    return "damaged";
  }
}
