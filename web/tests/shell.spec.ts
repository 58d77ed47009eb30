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

test("About has the credits and the licences", async ({ page }) => {
  await page.goto("");
  await page.getByRole("button", { name: "About" }).click();
  await expect(page.locator("main")).toContainText("Chris Gonnerman");
  await page.getByRole("heading", { name: /Open Game License/ }).click();
  await expect(page.locator("main")).toContainText(/COPYRIGHT NOTICE/i);
  await expectAccessible(page);
  await page.getByRole("heading", { name: "The libraries in this page" }).click();
  await expect(page.locator("main")).toContainText("@codemirror/view");
});
