// A result, or one figure of it, as a file. The engine writes each format but PNG.

import type { RequestOf } from "../../engine/index.js";
import { download } from "../controls/download.js";
import { rules } from "../state/desk.js";
import { engine } from "../state/engine.js";
import { slug, stemOf } from "../state/names.js";
import { notify } from "../state/notices.js";
import type { Part, SaveFormat } from "./figure.js";

type Saved = "compare" | "odds" | "forecast" | "handout";

/** The question whose answer is saved. */
export type Question = { [Name in Saved]: { name: Name; request: RequestOf<Name> } }[Saved];

const EXTENSIONS = { png: "png", svg: "svg", csv: "csv", markdown: "md", html: "html" };
/** Pixels to each of the drawing's, which keeps it sharp on any screen. */
const SCALE = 3;

async function png(svg: string): Promise<Blob | null> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = image.width * SCALE;
  canvas.height = image.height * SCALE;
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

export async function saveResult(
  { name, request }: Question,
  format: SaveFormat | "html",
  title: string,
  part?: Part,
): Promise<void> {
  const file = `${slug(`${stemOf(rules.peek())} ${title}`)}.${EXTENSIONS[format]}`;
  const output = { format: format === "png" ? "svg" : format, part } as const;
  const answer = await engine.ask(name, { ...request, output });
  const text = answer.status === "done" ? answer.value.text : null;
  const content = text && format === "png" ? await png(text).catch(() => null) : text;
  if (content) download(file, content);
  else notify({ text: `\`${file}\` could not be made.`, isTrouble: true });
}

/** What a figure's menu does. */
export function figureSaver(question: Question) {
  return (part: Part, format: SaveFormat, title: string) =>
    void saveResult(question, format, title, part);
}
