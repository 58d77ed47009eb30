// Opens the built page in the machine's own Firefox, and takes a screenshot once it has a chart.
// Run it with `npm run firefox -- FILE.png`. Playwright can drive only its own build of Firefox.

import { writeFileSync } from "node:fs";

import { launch } from "puppeteer-core";

import { installed } from "./installed.js";

const [path = "firefox.png"] = process.argv.slice(2);
const browser = await launch({
  browser: "firefox",
  executablePath: installed("FIREFOX", ["firefox", "firefox-esr"]),
  defaultViewport: { width: 1366, height: 820 },
  // The page needs no network, so the browser gets none.
  extraPrefsFirefox: { "network.dns.disabled": true },
});
try {
  const page = await browser.newPage();
  page.on("pageerror", (error) => console.error(error));
  await page.goto(new URL("../dist/index.html", import.meta.url).href);
  await page.waitForSelector("html[data-problems] .outcome[aria-busy=false]");
  writeFileSync(path, await page.screenshot());
  console.log(`${await browser.version()}: ${path}`);
} finally {
  await browser.close();
}
