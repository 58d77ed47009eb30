import { expect, expectAccessible, goTo, openWith, test } from "./fixture.js";
import { button, editor, results, stored } from "./workbench.js";

test("the game's monsters can be copied as a sheet", async ({ page }) => {
  await openWith(page, { "ours.turn": "extends onn" });
  await goTo(page, "Files");
  await expectAccessible(page);
  await button(page, "Copy the game's monsters").click();
  await expect(editor(page)).toContainText("name,like,also,hd");
  expect((await stored(page))["monsters.csv"]).toContain("Ghoul,,,3");
});

test("notes that are dropped together are one bestiary, and YAML is another", async ({ page }) => {
  await openWith(page, { "ours.turn": "extends ose" });
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["- name: Husk\n  hd: 1"], "more.yaml"));
    for (let nth = 0; nth < 150; nth++) {
      const note = `---\nstatblock: true\nname: Shade ${nth}\nhd: 2\n---\nIt waits.`;
      transfer.items.add(new File([note], `${nth}.md`));
    }
    return transfer;
  });
  await editor(page).dispatchEvent("drop", { dataTransfer });
  await expect(results(page).getByRole("rowheader").first()).toHaveText("Husk");
  await page.getByLabel("File", { exact: true }).selectOption("notes.md");
  await expect(results(page)).toContainText("150 monsters in notes.md");
});
