import type { LaunchOptions } from "@playwright/test";

import { installed } from "./installed.js";

/** The address of the built page. */
export const PAGE = new URL("../dist/index.html", import.meta.url).href;

/** Starts the machine's own Chromium, and keeps it off the network. */
export const launchOptions: LaunchOptions = {
  executablePath: installed("CHROMIUM", ["chromium", "google-chrome", "chromium-browser"]),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
  ],
};
