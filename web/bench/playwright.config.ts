import { defineConfig } from "@playwright/test";

import { launchOptions, PAGE } from "../scripts/chromium.js";

export default defineConfig({
  testMatch: "speed.ts",
  outputDir: "../test-results",
  reporter: "dot",
  timeout: 300_000,
  use: { baseURL: PAGE, offline: true, launchOptions, viewport: { width: 1366, height: 820 } },
});
