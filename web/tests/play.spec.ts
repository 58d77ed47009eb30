import { GAMES } from "./engine.js";
import { expect, expectAccessible, goTo, openWith, test } from "./fixture.js";
import {
  button,
  creature,
  enter,
  expectRound,
  field,
  log,
  OURS,
  press,
  question,
  start,
  type,
} from "./play.js";

test("a fight with real dice: rolls, a choice, the working, an attack and undo", async ({
  page,
}) => {
  await openWith(page, OURS);
  await start(page);
  await press(page, "Turn");
  await expect(question(page)).toHaveText("Ghoul 1, Turn DC 13");
  await expect(page.getByText("Your turning check against this creature.")).toBeVisible();
  await enter(page, 44);
  await expect(page.locator(".asking [role=alert]")).toContainText("cannot show 44");
  await expectAccessible(page);

  await enter(page, 19);
  await press(page, "Hold");
  await enter(page, 2);
  await expect(creature(page, "Ghoul 1")).toContainText("Frozen");
  await expect(creature(page, "Jana")).toContainText("attempts left 3");
  await expect(log(page)).toContainText(
    "Ghoul 1 frozen; Ghoul 2 still up; Jana has 3 attempts left",
  );
  await expect(log(page)).not.toContainText("rolled 19");
  await log(page).getByText("Working").click();
  await log(page)
    .getByText(/^Ghoul 1 \(.*frozen$/)
    .click();
  await expect(log(page)).toContainText("rolled 19 on d20");
  await expectAccessible(page);

  await creature(page, "Ghoul 1").click();
  await press(page, "Attack");
  await expect(log(page)).toContainText("Ghoul 1 is no longer frozen");
  await press(page, "Undo");
  await expect(creature(page, "Ghoul 1")).toContainText("Frozen");
  await expect(log(page)).toContainText("Taken back: Ghoul 1: attacked");
});

test("reinforcements come, each die is typed, and a step is taken back and made again", async ({
  page,
}) => {
  await openWith(page, {}, { rules: "srd35" });
  await start(page, "4 skeletons at 20");
  await press(page, "Reinforcements", "Add Skeleton", "Add Skeleton");
  await expectAccessible(page);
  await press(page, "Add them");
  await expect(log(page)).toContainText("Skeleton 5-6 join the fight");

  await press(page, "Turn");
  await enter(page, 20);
  await press(page, "Take back the last answer");
  await expect(field(page, "Your d20")).toBeVisible();
  await expect(button(page, "Plus the next die")).toHaveCount(0);
  await enter(page, 12);
  await expect(field(page, "Your 2d6")).toBeVisible();
  await press(page, "1", "Plus the next die");
  await enter(page, 3);
  await expect(log(page)).toContainText("Rolled 12 (check) and 4 (damage)");

  await press(page, "Undo");
  await expect(creature(page, "Skeleton 6")).not.toContainText("Destroyed");
  await press(page, "Redo");
  await expect(creature(page, "Skeleton 1-6")).toContainText("Destroyed");
  await expect(button(page, "Redo")).toHaveCount(0);
  await page.reload();
  await expect(creature(page, "Skeleton 1-6")).toContainText("Destroyed");
});

test("the log follows what was undone and redone, however that is typed", async ({ page }) => {
  await openWith(page, {}, { rules: "srd51" });
  await start(page, "9 ghouls at 20", "'Jana' level 6, wis 10");
  for (const round of [2, 3]) {
    await press(page, "Turn", "Roll all the rest", "Next round");
    await expectRound(page, round);
  }
  await press(page, "Undo", "Undo", "Undo");
  await expectRound(page, 1);
  await type(page, "undo # oops");
  await expect(log(page).getByText("Taken back")).toHaveCount(4);
  await press(page, "Redo");
  await expect(log(page).locator(".deed .overline")).toHaveText(["Round 1 · Turn, by Jana"]);
  await type(page, "UNDO");
  await expect(log(page).getByText("Taken back")).toHaveCount(5);

  await press(page, "Turn");
  await page.locator(".pad input").fill("back");
  await press(page, "Enter");
  await expect(log(page)).toContainText("Called off do turn.");
});

test("an action can be called off, or left to rolled dice", async ({ page }) => {
  await openWith(page, OURS);
  await start(page);
  await press(page, "Turn");
  await enter(page, 12);
  await expect(question(page)).toContainText("Ghoul 2");
  await press(page, "Call off");
  await expect(button(page, "Undo")).toBeDisabled();
  await expect(creature(page, "Ghoul 1")).not.toContainText("Frozen");

  await type(page, "choose press hold");
  await press(page, "Turn", "Roll all the rest");
  await expect(creature(page, "Jana")).toContainText("attempts left 3");
});

test("every game starts from the defaults, and plays an action", async ({ page }) => {
  await page.goto("");
  await goTo(page, "Play");
  for (const rules of GAMES) {
    const view = JSON.stringify({ version: 1, value: { rules } });
    await page.evaluate((view) => localStorage.setItem("rebuke/view", view), view);
    await page.reload();
    await press(page, "Roll for me", "Start the fight", "Turn");
    // Any choice is left at its default.
    await expect(async () => {
      const usual = page.locator(".options .primary:not([aria-disabled=true])");
      if (await usual.isVisible()) await usual.click({ timeout: 1000 });
      await expect(log(page)).toContainText("Turn, by", { timeout: 300 });
    }, rules).toPass();
    await press(page, "More", "Another fight");
  }
  await expect(button(page, /^Go on/)).toHaveCount(GAMES.length);
});

test("monsters are a tap away, and a slip in the words is explained", async ({ page }) => {
  await openWith(page, OURS);
  await goTo(page, "Play");
  await press(page, "Add Ghoul", "Add Wight");
  await expect(field(page, "Undead")).toHaveValue("4 skeletons, 3 ghouls, 1 wight");
  await field(page, "Undead").fill("2 gouls");
  await press(page, "Start the fight");
  await expect(page.locator("form [role=alert]")).toContainText(/did you mean .?ghoul/i);
  await expectAccessible(page);
});

test("creatures with awkward names are damaged, moved, marked and cleared", async ({ page }) => {
  const crypt = `
    [[caster]]
    name = "Jana"
    level = 3
    wisdom = 16
    [[caster]]
    name = 'Morg "the Grim", as #1'
    level = 6
    wisdom = 10
    [[undead]]
    name = "<b>Bob</b> and, to #2"
    kind = "wight"
    hit_points = 20
    distance = 20`;
  await openWith(page, { "crypt.toml": crypt }, { rules: "srd51", encounter: "crypt.toml" });
  await goTo(page, "Play");
  await press(page, "Start the fight", 'Morg "the Grim", as #1', "Turn");
  await enter(page, 1);
  const bob = creature(page, "<b>Bob</b>");
  await expect(bob).toContainText("Turned by Morg");

  await bob.click();
  await expectAccessible(page);
  await press(page, "Clear turned");
  await expect(bob).not.toContainText("Turned");
  await bob.click();
  await field(page, "Damage dealt").fill("5");
  await press(page, "Damage");
  await expect(bob).toContainText("hit points left 15");
  await bob.click();
  await field(page, "Distance").fill("45");
  await press(page, "Move");
  await expect(bob).toContainText("distance 45");
  await bob.click();
  await press(page, "Destroyed");
  await expect(bob).toContainText("Destroyed");

  await expect(creature(page, "Morg")).toContainText("attempts left 1");
  await creature(page, "Morg").click();
  await press(page, "Short rest");
  await expect(creature(page, "Morg")).toContainText("attempts left 2");
});

test("time passes, a refusal is said, and the odds follow the fight", async ({ page }) => {
  await openWith(page, OURS);
  await start(page);
  await press(page, "Odds");
  await expect(page.getByRole("row", { name: /Ghoul 1-2/ })).toContainText("40%");
  await expectAccessible(page);
  await press(page, "Close", "Next round");
  await expectRound(page, 2);

  await type(page, "set Jana attempts_left 0");
  await press(page, "Turn");
  await expect(page.locator(".dock [role=alert]")).toContainText("attempts");
  await press(page, "More");
  await expectAccessible(page);
  await press(page, "New day");
  await expect(creature(page, "Jana")).toContainText("attempts left 4");
  await expect(page.locator(".dock [role=alert]")).toHaveCount(0);

  await type(page, "atack ghouls");
  await expect(log(page).getByRole("alert")).toContainText(/did you mean attack/i);
  await type(page, "help");
  await expect(log(page).getByRole("table")).toContainText("move WHO to 30");
});

test("a choice of a number is typed, and actions may be named like commands", async ({ page }) => {
  const rules = `use abilities
    bestiary ose
    outcome turned { lasts 3 rounds }
    choice effort = whole number from 1 to 5 once, default 1
    action undo { rule strong: when effort >= undead.hd then turned
      otherwise unaffected }`;
  await openWith(page, { "odd.turn": rules });
  await start(page, "wight");
  await page.locator(".dock-main .primary").click();
  await enter(page, 3);
  await expect(creature(page, "Wight")).toContainText("Turned");
  await page.locator(".dock-tools").getByRole("button", { name: "Undo" }).click();
  await expect(creature(page, "Wight")).not.toContainText("Turned");
});

test("a horde stays in a few rows, and some of a row can be chosen", async ({ page }) => {
  await openWith(page, {}, { rules: "srd51" });
  await start(page, "1000 skeletons at 10, 50 wights at 90", "level 3, wisdom 16");
  await press(page, "Roll for me", "Turn");
  await expect(log(page)).toContainText("50 wights still up");
  await expect(page.getByRole("list", { name: "Undead" }).getByRole("button")).toHaveCount(3);

  await expect(creature(page, "Skeleton").filter({ hasText: "Turned" })).toContainText(
    "10 rounds left",
  );

  await creature(page, "Wight").click();
  await field(page, "How many of them").fill("20");
  await press(page, "Destroyed");
  await expect(creature(page, "Wight 1-20")).toContainText("Destroyed");
  await expect(creature(page, "Wight 21-50")).not.toContainText("Destroyed");
});

test("a fight can be played by keyboard, and is read out", async ({ page }) => {
  await openWith(page, OURS);
  await start(page);
  const status = page.locator(".fight > [role=status]");
  await button(page, "Turn").press("Enter");
  await expect(field(page, "Your d20")).toBeFocused();
  await expect(status).toHaveText("Ghoul 1, Turn DC 13: your d20?");
  await page.keyboard.type("19\n");
  await expect(button(page, "Drive off")).toBeFocused();
  await expect(button(page, "Drive off")).toBeEnabled();
  await page.keyboard.press("Enter");
  await expect(field(page, "Your d20")).toBeFocused();
  await expect(button(page, "Enter")).toBeEnabled();
  await page.keyboard.type("2\n");
  await expect(status).toContainText("Ghoul 1 turned; Ghoul 2 still up");
  await expect(button(page, "Turn")).toBeFocused();
});
