// Opens the built page in the machine's own Firefox, and takes a screenshot once it has a chart.
// Run it with `npm run firefox -- FILE.png`.

import { firefox } from "@playwright/test";

import { installed } from "./installed.js";

const [path = "test-results/firefox.png"] = process.argv.slice(2);
const browser = await firefox.launch({
  channel: "moz-firefox",
  executablePath: installed("FIREFOX", ["firefox", "firefox-esr"]),
  // The page needs no network, so the browser gets none.
  firefoxUserPrefs: { "network.dns.disabled": true },
});
try {
  const page = await browser.newPage({ viewport: { width: 1366, height: 820 } });
  page.on("pageerror", (error) => console.error(error));
  await page.goto(new URL("../dist/index.html", import.meta.url).href);
  await page.locator("html[data-charts][data-problems]").waitFor();
  await page.screenshot({ path });
  console.log(`Firefox ${browser.version()}: ${path}`);
} finally {
  await browser.close();
}
