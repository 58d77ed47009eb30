import { defineConfig } from "@playwright/test";

import { launchOptions, PAGE } from "./scripts/chromium.js";

/** Tests of the engine, which are the same at any size of screen. */
const ENGINE = /(engine|parity)[^/\\]*\.spec\.ts$/;

export default defineConfig({
  testDir: "tests",
  workers: 1,
  forbidOnly: true,
  // A test that passes only on a later try is listed as flaky.
  retries: 2,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  // `page.goto("")` opens the built file.
  use: { baseURL: PAGE, offline: true, launchOptions },
  projects: [
    { name: "engine", testMatch: ENGINE },
    { name: "desktop", testIgnore: ENGINE, use: { viewport: { width: 1366, height: 820 } } },
    {
      name: "phone",
      testIgnore: ENGINE,
      use: { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true },
    },
  ],
});
