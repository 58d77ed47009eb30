// What a fenced block of the manual is. `tests/suite/docs.rs` has the words that follow a fence.

import { slug } from "../state/names.js";

const NAME_WORDS = 5;

export type Sample =
  /** `text` is a whole file, with any `extends` line that the block leaves out. */
  | { kind: "rules"; file: string; text: string; isWrong: boolean }
  | { kind: "encounter"; file: string; text: string; game: string }
  /** Some lines of a shipped file. */
  | { kind: "excerpt"; game?: string }
  | { kind: "terminal" | "plain" };

/** A file's name from the first words of what introduces it. */
function nameFrom(caption: string): string {
  const [phrase = ""] = caption.split(/[(,.:]/);
  return `${slug(phrase.split(/\s+/).slice(0, NAME_WORDS).join(" "))}.turn`;
}

export function sampleOf(fence: string, body: string, caption: string): Sample {
  const [language, ...words] = fence.split(" ");
  const option = (key: string) =>
    words.find((it) => it.startsWith(`${key}=`))?.slice(key.length + 1);
  const file = option("file");
  const game = option("rules");
  const excerpt = option("excerpt");
  const parent = option("extends");

  if (language === "console") return { kind: "terminal" };
  if (language === "toml" && file !== undefined && game !== undefined) {
    return { kind: "encounter", file, text: `${body}\n`, game };
  }
  if (language !== "turn") return { kind: "plain" };
  if (excerpt !== undefined) {
    return { kind: "excerpt", game: /^rulesets\/([\w-]+)\.turn$/.exec(excerpt)?.[1] };
  }
  return {
    kind: "rules",
    file: file ?? (parent === undefined ? "example.turn" : nameFrom(caption)),
    text: parent === undefined ? `${body}\n` : `extends ${parent}\n\n${body}\n`,
    isWrong: words.includes("wrong"),
  };
}
