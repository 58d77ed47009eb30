// The licence notices of other people's code that goes into a build.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{ name: string, version: string, license: string, folder: string }} Package */

/**
 * The licence files of a package. Of a choice between MIT and others, it is MIT that is taken.
 * @param {Package} each
 */
function terms({ name, license, folder }) {
  const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  let files = entries
    .map(({ name }) => name)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.some((file) => /mit/i.test(file)))
    files = files.filter((file) => !/apache/i.test(file));
  if (files.length === 0) return `The authors of ${name} offer it under ${license}.`;
  const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8"));
  return texts.map((text) => text.replaceAll("\r", "").trim()).join("\n\n");
}

/**
 * Each different notice once, under the packages that it is for.
 * @param {Package[]} packages
 */
function notices(packages) {
  /** @type {Map<string, string[]>} */
  const names = new Map();
  for (const each of packages.toSorted((a, b) => a.name.localeCompare(b.name, "en"))) {
    const text = terms(each);
    names.set(text, [...(names.get(text) ?? []), `${each.name} ${each.version} (${each.license})`]);
  }
  return [...names].map(([text, names]) => `== ${names.join(", ")}\n\n${text}\n\n`).join("");
}

/**
 * The notices of the crates that are linked into the crate in `folder`.
 * @param {string} folder
 * @param {string} target
 */
export function crateNotices(folder, target) {
  /** @param {string[]} words */
  const cargo = (...words) =>
    execFileSync("cargo", [...words, "--locked"], {
      cwd: folder,
      encoding: "utf8",
      maxBuffer: 1e8,
    });
  const tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", `--target=${target}`);
  const linked = new Set(tree.split("\n").map((line) => line.trim().split(" ", 2).join(" ")));
  /** @type {{ packages: (Package & { source: string | null, manifest_path: string })[] }} */
  const { packages } = JSON.parse(
    cargo("metadata", "--format-version=1", `--filter-platform=${target}`),
  );
  const crates = packages.filter(
    (each) => each.source && linked.has(`${each.name} v${each.version}`),
  );
  const standard =
    "== The Rust standard library (MIT OR Apache-2.0)\n\nCopyright (c) The Rust Project Contributors\n\n";
  return (
    standard + notices(crates.map((each) => ({ ...each, folder: dirname(each.manifest_path) })))
  );
}

/**
 * The notices of the npm packages that these files belong to.
 * @param {string[]} files
 */
export function npmNotices(files) {
  const folders = files.flatMap(
    (file) => /^[^\0]*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  /** @param {string} folder */
  const read = (folder) => ({
    ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")),
    folder,
  });
  return notices([...new Set(folders)].map(read));
}
