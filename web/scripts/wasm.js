// Builds `binding/` into `engine/wasm/`.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { crateNotices } from "./notices.js";

const TARGET = "wasm32-unknown-unknown";
const binding = fileURLToPath(new URL("../binding", import.meta.url));
const out = fileURLToPath(new URL("../engine/wasm", import.meta.url));

/**
 * @param {string} program
 * @param {string[]} words
 * @param {string} advice What to do if it fails.
 */
function run(program, words, advice) {
  try {
    execFileSync(program, words, { cwd: binding, stdio: "inherit" });
  } catch {
    console.error(`\n${program} failed or is not installed. ${advice}`);
    process.exit(1);
  }
}

run(
  "cargo",
  ["build", "--locked", "--release", "--target", TARGET, "--target-dir", "target"],
  `The build needs Rust, with \`rustup target add ${TARGET}\`.`,
);

const id = execFileSync("cargo", ["pkgid", "wasm-bindgen"], { cwd: binding, encoding: "utf8" });
const version = id.trim().split("@").at(-1);
run(
  "wasm-bindgen",
  [
    `target/${TARGET}/release/rebuke_binding.wasm`,
    "--target=web",
    "--omit-default-module-path",
    "--remove-name-section",
    "--remove-producers-section",
    "--out-name=rebuke",
    `--out-dir=${out}`,
  ],
  `Get it with \`cargo install --locked wasm-bindgen-cli@${version}\`.`,
);

writeFileSync(join(out, "notices.txt"), crateNotices(binding, TARGET));
