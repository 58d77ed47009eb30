// The built file itself: its size, its policy, its notices and its copies.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";

import { expect, type Page, test } from "@playwright/test";

import { PAGE } from "../scripts/chromium.js";
import { open } from "./engine.js";

async function expectEngine(page: Page): Promise<void> {
  const answer = await page.evaluate(() => new rebuke.Client().ask("problems", { file: "ua" }));
  expect(answer).toEqual({ status: "done", value: { runnable: true, problems: [] } });
}

test("it is under 2 MB", () => {
  expect(readFileSync(new URL(PAGE)).length).toBeLessThan(2_000_000);
});

test("its modules can be told apart on a disk that ignores capitals", () => {
  const files = readdirSync(new URL("../src", import.meta.url), { recursive: true });
  const modules = files.map((file) =>
    String(file)
      .toLowerCase()
      .replace(/\.tsx$/, ".ts"),
  );
  expect(modules.filter((name, at) => modules.indexOf(name) !== at)).toEqual([]);
});

test("it carries the notices of the code in it", async ({ page }) => {
  await open(page, "");
  const notices = await page.evaluate(() => rebuke.bundledNotices());
  for (const name of ["preact", "@codemirror/view", "xz-decompress", "serde_json"]) {
    expect(notices.match(/^== .*/gm)?.join()).toContain(`${name} `);
  }
});

test("a copy holds any data, runs, and can be copied again", async ({ page }) => {
  await open(page, "");
  for (const [at, data] of [
    "</script><script>ran = 1</script><!-- 🦁 $& \u2028",
    "second",
  ].entries()) {
    const path = test.info().outputPath(`${at}.html`);
    writeFileSync(path, await page.evaluate((data) => rebuke.copyOfPage(data, "</title>"), data));
    await open(page, pathToFileURL(path).href);
    expect(await page.evaluate(() => rebuke.carriedData())).toBe(data);
    await expectEngine(page);
  }
});

test("a file that is cut short says so", async ({ page }) => {
  const whole = readFileSync(new URL(PAGE));
  for (const kept of [whole.length >> 1, whole.length - 1000]) {
    const path = test.info().outputPath(`${kept}.html`);
    writeFileSync(path, whole.subarray(0, kept));
    await page.goto(pathToFileURL(path).href);
    await expect(page.getByText("may be cut short")).toBeVisible();
  }
});

test.describe("from a static host", () => {
  test.use({ offline: false });

  test("it asks for nothing more, and can run no other script", async ({ page }) => {
    const asked: (string | undefined)[] = [];
    const server = createServer((request, response) => {
      asked.push(request.url);
      response.setHeader("Content-Type", "text/html").end(readFileSync(new URL(PAGE)));
    });
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    try {
      await open(page, `http://127.0.0.1:${(server.address() as AddressInfo).port}/rebuke/`);
      await expectEngine(page);
      const allowed = await page.evaluate(async () => {
        const script = document.createElement("script");
        script.textContent = "window.ran = true";
        document.body.append(script);
        const fetched = await fetch("/more").then(
          () => true,
          () => false,
        );
        return { ran: "ran" in window, fetched };
      });
      expect(allowed).toEqual({ ran: false, fetched: false });
      expect(asked.filter((path) => path !== "/favicon.ico")).toEqual(["/rebuke/"]);
    } finally {
      server.closeAllConnections();
      server.close();
    }
  });
});
