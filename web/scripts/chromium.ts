import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import type { LaunchOptions } from "@playwright/test";

/** The address of the built page. */
export const PAGE = new URL("../dist/index.html", import.meta.url).href;

function installed(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "google-chrome", "chromium-browser"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const path = process.env.CHROMIUM ?? paths.find((path) => existsSync(path));
  if (path === undefined) throw new Error("install Chromium, or set CHROMIUM to its path");
  return path;
}

/** Starts the machine's own Chromium, and keeps it off the network. */
export const launchOptions: LaunchOptions = {
  executablePath: installed(),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
  ],
};
