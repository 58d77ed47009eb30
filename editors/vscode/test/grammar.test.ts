// The highlighting grammar, run by the library that VS Code uses. `npm test` runs this from
// `editors/vscode`.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const GRAMMAR = "turn.tmLanguage.json";
const read = (path: string): string => readFileSync(path, "utf8");

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner: (patterns: string[]) => new OnigScanner(patterns),
    createOnigString: (text: string) => new OnigString(text),
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(read(GRAMMAR), GRAMMAR)),
});

interface Line {
  text: string;
  /** Each piece that has a colour, as its text and its scope: `d20 constant.numeric.dice`. */
  coloured: string[];
  /** Whether the line ends outside any table or example. */
  outside: boolean;
}

async function highlight(file: string): Promise<Line[]> {
  const grammar = await registry.loadGrammar("source.turn");
  assert.ok(grammar);
  let state = INITIAL;
  return file.split("\n").map((text) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(text, state);
    state = ruleStack;
    const coloured = tokens.flatMap(({ startIndex, endIndex, scopes }) => {
      const scope = scopes.findLast((name) => !/^(source|meta)\./.test(name));
      return scope ? [`${text.slice(startIndex, endIndex)} ${scope.replace(/\.turn$/, "")}`] : [];
    });
    return { text, coloured, outside: state.depth === 1 };
  });
}

void test("its keywords are those of the parser", () => {
  const parsed = [...read("../../grammar/turn.pest").matchAll(/^kw_\w+\s*= @\{ \^"(\w+)"/gm)];
  const { repository } = JSON.parse(read(GRAMMAR)) as { repository: { keyword: { match: string } } };
  const highlighted = /\(\?:([\w|]+)\)/.exec(repository.keyword.match)?.[1]?.split("|");
  assert.deepEqual(highlighted?.sort(), parsed.map((found) => found[1]).sort());
});

void test("each part of the language has its colour", async () => {
  const cases: [string, ...string[]][] = [
    ["Roll check = 2d20kh1 once", "Roll keyword.control", "2d20kh1 constant.numeric.dice"],
    ["roll r = (n)d6 + d% once", "d6 constant.numeric.dice", "d% constant.numeric.dice"],
    ["let défi = round(undead.hd)", "défi entity.name.type", "round entity.name.function"],
    ["let a = caster.level", "caster variable.language", "level variable.other.property"],
    ["roll pool = 5d10!cs>=7 + 4d6dl1 once", "5d10!cs>=7 constant.numeric.dice", "4d6dl1 constant.numeric.dice"],
    ["change action turn {", "action keyword.control", "turn entity.name.type"],
    ["extends onn-extended", "onn-extended entity.name.namespace"],
    ['card a "#1" # "b', '"#1" string.quoted.double', '# "b comment.line.number-sign'],
    ['  step a for b: "In {range} ft"', "step keyword.control", "{range} variable.other"],
    ['example "}" { do turn; expect none }', "do keyword.control", "expect keyword.control"],
  ];
  for (const [text, ...expected] of cases) {
    const [line] = await highlight(text);
    assert.deepEqual(expected.filter((piece) => !line?.coloured.includes(piece)), [], text);
  }
});

void test("a table's cells are not keywords or comments", async () => {
  const [, row, , after] = await highlight("table t (hd down) {\nWight or 5\tD# # Note\n}\nuse a");
  assert.deepEqual(row?.coloured, ["5 constant.numeric", "# Note comment.line.number-sign"]);
  assert.equal(after?.coloured[0], "use keyword.control");
});

void test("every statement and comment in the shipped files is highlighted", async () => {
  const paths = ["../../rulesets", "../../examples"].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".turn"))
      .map((name) => join(folder, name)),
  );
  assert.ok(paths.length > 0);
  for (const path of paths) {
    for (const { text, coloured, outside } of await highlight(read(path))) {
      const where = `${path}: ${text}`;
      const keyword = /^\w+/.exec(text)?.[0];
      if (keyword) assert.equal(coloured[0], `${keyword} keyword.control`, where);
      if (/^\s*#/.test(text)) assert.deepEqual(coloured, [`${text.trim()} comment.line.number-sign`], where);
      if (text === "}" || /^(let|roll|stat) /.test(text)) assert.ok(outside, where);
    }
  }
});
