import { expect, expectAccessible, openWith, test } from "./fixture.js";
import { button, creature, enter, expectRound, field, log, press, start } from "./play.js";

const SPELL = `use abilities
bestiary srd35
unit minute = 10 rounds
roll check = 2d6 once
roll save = d20 for each undead
outcome praying { lasts indefinitely; broken by attack by caster }
outcome held { lasts 2 minutes while caster is praying }
action turn {
  pick one
  rule doubles: when matching(check) >= 2 then held
  otherwise unaffected
  afterwards focus: caster becomes praying
}
action struggle each round {
  targets where undead is held
  rule saved: when save >= 15 then undead is no longer held
  otherwise unaffected
}`;

test("a target is picked, dice come one by one, and a save happens by itself", async ({ page }) => {
  await openWith(page, { "ours.turn": SPELL });
  await start(page, "ghoul, wight");
  await expect(button(page, "Struggle")).toHaveCount(0);
  await press(page, "Turn");
  await page.getByRole("dialog").getByRole("button", { name: "Wight" }).click();
  await expectAccessible(page);
  await press(page, "Turn them");
  await field(page, "Your 2d6, die by die").fill("3+3");
  await press(page, "Enter");
  await expect(creature(page, "Wight")).toContainText("Held");
  await expect(creature(page, "Ghoul")).not.toContainText("Held");

  await press(page, "Next round");
  await enter(page, 16);
  await expect(log(page)).toContainText("Wight (save 16) no longer held");
  await press(page, "More", "Next minute");
  await expectRound(page, 12);

  await creature(page, "Ghoul").click();
  await page.getByLabel("Done by").selectOption("Jana");
  await press(page, "Attack");
  await expect(log(page)).toContainText("Jana is no longer praying");
});
