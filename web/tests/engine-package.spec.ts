// The npm package, as someone who installs its tarball finds it.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { expect, test } from "@playwright/test";

import { REPOSITORY } from "./engine.js";

let folder: string;

function run(program: string, ...words: string[]): string {
  return execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** What TypeScript finds wrong with a file. */
function typeErrors(file: string): string {
  const tsc = join(REPOSITORY, "web/node_modules/typescript/bin/tsc");
  const words = [
    tsc,
    "--strict",
    "--noEmit",
    "--allowJs",
    "--checkJs",
    "--module",
    "nodenext",
    file,
  ];
  const { stdout, stderr } = spawnSync("node", words, { cwd: folder, encoding: "utf8" });
  return stdout + stderr;
}

test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "rebuke-package-"));
  const tarball = run("npm", "pack", "--silent", join(REPOSITORY, "web/engine")).trim();
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
});

test.afterAll(() => rmSync(folder, { recursive: true }));

test("the manual's example prints what the manual shows", () => {
  const manual = readFileSync(join(REPOSITORY, "docs/javascript.md"), "utf8");
  const [, example = "", output] = /```js\n(.*?)```.*?```text\n(.*?)```/s.exec(manual) ?? [];
  writeFileSync(join(folder, "example.js"), example);
  expect(run("node", "example.js")).toBe(output);
  expect(typeErrors("example.js")).toBe("");
});

test("it has its licences, and the version of the crate", () => {
  const installed = join(folder, "node_modules/rebuke");
  expect(readdirSync(join(installed, "dist"))).toContain("LICENSE-OGL");
  expect(readFileSync(join(installed, "dist/wasm/notices.txt"), "utf8")).toContain("serde_json");
  const { version } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8")) as {
    version: string;
  };
  expect(readFileSync(join(REPOSITORY, "Cargo.toml"), "utf8")).toContain(
    `\nversion = "${version}"`,
  );
});

test("its types say what each call really gives", () => {
  writeFileSync(
    join(folder, "samples.js"),
    readFileSync(new URL("engine-samples.js", import.meta.url)),
  );
  expect(typeErrors("samples.js")).toBe("");
  writeFileSync(join(folder, "results.ts"), run("node", "samples.js"));
  expect(typeErrors("results.ts")).toBe("");
});
