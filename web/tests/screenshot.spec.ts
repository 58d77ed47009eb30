import { writeFile } from "node:fs/promises";

import { expect, test } from "./fixture.js";
import { button, square } from "./workbench.js";

const PICTURE = new URL("../../docs/workbench.png", import.meta.url);

test("the README's picture is small enough, and SCREENSHOT=1 takes it again", async ({
  page,
  isMobile,
}) => {
  test.skip(isMobile, "the picture is of a desk");
  await page.goto("");
  await expect(square(page, "Ghoul", 5)).toHaveText("+10");
  await expect(button(page, "Raise bonus")).toBeVisible();
  await expect(page.locator(".definition .code-keyword").first()).toBeVisible();
  const picture = await page.screenshot();
  expect(picture.length).toBeLessThan(250_000);
  if (process.env.SCREENSHOT) await writeFile(PICTURE, picture);
});
