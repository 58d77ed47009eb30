import { expect, expectAccessible, goTo, test } from "./fixture.js";

test("the screens follow the Back button, and outlast a reload", async ({ page }) => {
  await page.goto("");
  await goTo(page, "Files");
  await goTo(page, "Handout");
  await page.reload();
  await expect(page.locator("[aria-current=page]")).toHaveText("Handout");
  await page.goBack();
  await expect(page.locator("[aria-current=page]")).toHaveText("Files");
  await expectAccessible(page);
});
