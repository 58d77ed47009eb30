import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * The path of a browser: the one in the environment's `setting`, or else the first on the PATH.
 * @param {string} setting
 * @param {string[]} names
 */
export function installed(setting, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env[setting] ?? paths.find((path) => existsSync(path));
  if (path === undefined) throw new Error(`install ${names[0]}, or set ${setting} to its path`);
  return path;
}
