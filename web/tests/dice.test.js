// Real dice, and the choices that follow a roll.

import assert from "node:assert/strict";
import { button, eventually, finishRoll, region, shows, tap, tray } from "./harness.js";
import { atTable } from "./suite.js";

const useDice = (page, way) => page.getByRole("combobox", { name: "Dice" }).selectOption({ label: way });
const faces = (page, ...names) => tap(page.getByRole("group", { name: "Faces to choose from" }), ...names);

atTable("real faces are tapped in, rerolled, kept, exploded and spent", "heron-weir", async (table) => {
  const mirei = await table.seat("player:mirei");
  await useDice(mirei, "Real faces");
  await tap(mirei, /Silver tongue/);
  await faces(mirei, "ring die, explosive success and strife", "ring die, success");
  await tap(mirei.getByRole("group", { name: "Faces so far" }), "ring die, success");
  await faces(mirei, "ring die, blank", "ring die, blank", "skill die, blank", "skill die, success");
  await shows(mirei, "What does skill die 3 of 3 show?");
  assert.equal(await button(mirei, "Enter").count(), 0);
  await faces(mirei, "skill die, success and opportunity");
  await tap(mirei, "Enter", "Reroll first", /^2:/, /^4:/, "Reroll 2");
  await faces(mirei, "ring die, blank", "skill die, opportunity");
  await tap(mirei, "Enter the new faces");
  await button(tray(mirei), "2: ring die, blank").waitFor();
  assert.equal(await button(mirei, "Reroll first").count(), 0);
  // The plain success gives way to the opportunity.
  await tap(mirei, "5: skill die, success, suggested", /^4:/, "Keep 3", "ring die, success", "Keep it");
  assert.match(await table.log(), /Courtesy \(Water\) at TN 1: 3s 2o 1t, a success/);
  await tap(region(mirei, /can spend 2 opportunities/), /^Relax/);
  const rest = region(mirei, /can spend 1 opportunity/);
  await rest.waitFor();
  assert.equal(await button(rest, /^Ease/).count(), 0, "Ease costs 2");
  assert.match(await table.log(), /Mirei spends 1o on relax/);
});

atTable("real totals are tapped in", "heron-weir", async (table) => {
  const daigo = await table.seat("player:daigo");
  await useDice(daigo, "Real totals");
  await tap(daigo, "Kept success: more", "Kept success: more", "Kept strife: more", "Enter");
  assert.match(await table.log(), /Command \(Earth\) at TN 2: 2s.* 1t, a success/);
  await shows(daigo.locator(".shares"), "Daigo 1");
});

atTable("keeping too many dice is refused, and the GM can waive that", "heron-weir", async (table) => {
  await table.play("daigo persuade heron = s s s s s");
  const gm = await table.gm();
  while (await tray(gm).locator("[aria-pressed=false]").count())
    await tray(gm).locator("[aria-pressed=false]").first().click();
  await tap(gm, "Keep 5");
  await shows(gm.getByRole("dialog"), /keep.* 3/);
  await tap(gm, "Waive the rule");
  assert.match(await table.log(), /at TN 2: 5s/);
});

atTable("an adversity's reroll comes before keeping", "heron-weir", async (table) => {
  await table.play("daigo persuade heron adversity = s s blank s blank");
  const daigo = await table.seat("player:daigo");
  await shows(tray(daigo), "The adversity rerolls 2");
  assert.equal(await button(tray(daigo), /^Keep|No reroll/).count(), 0);
  await tap(daigo, "Reroll 2");
  await faces(daigo, /blank/, /blank/);
  await finishRoll(daigo);
  assert.match(await table.log(), /at TN 2: 1s, 1 short/);
});

atTable("a War takes seven faces, or a net", "lamp-bridge", async (table) => {
  await table.play("place tamar 9 2", "iriel initiate searing-word on gnaw allot 22");
  const gm = await table.gm();
  await useDice(gm, "Real faces");
  await faces(gm, "12", "11", "7", "6", "6", "5", "1");
  await tap(gm, "Enter");
  assert.match(await table.log(), /Gnaw rolls 12 11 7 6 6 5 1.*Gnaw resists with a net of \+?1/s);
  await table.skipTo("tamar");
  const tamar = await table.seat("player:tamar");
  await useDice(tamar, "Real net");
  await tap(tamar, "Net, after Adjustments: more", "Net, after Adjustments: more", "Enter");
  assert.match(await table.log(), /Tamar Strikes at Gnaw.*2 Hits/s);
});

/** Whether a finger that lands on the middle of a control would reach it. */
const isInReach = (control) =>
  control.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

atTable(
  "real dice that are under the button are brought out, and never entered unseen",
  "heron-weir",
  async (table) => {
    const mirei = await table.seat("player:mirei");
    await mirei.setViewportSize({ width: 390, height: 700 });
    await mirei.locator(".guesses").waitFor();
    const ways = [
      ["Real faces", "ring die, blank", "Tap in the faces"],
      ["Real totals", "Kept strife: more", "Enter"],
    ];
    for (const [way, name, submit] of ways) {
      const control = button(mirei, name);
      await useDice(mirei, way);
      await eventually(async () => assert(await isInReach(control)));
      await mirei.evaluate(() => scrollTo(0, 0));
      assert(!(await isInReach(control)));
      const { x, y } = await button(mirei, submit).boundingBox();
      await mirei.touchscreen.tap(x + 20, y + 10);
      await eventually(async () => assert(await isInReach(control)));
    }
    assert.doesNotMatch(await table.log(), /Mirei tries/);
  },
);

atTable("advice leaves the roll to a table with real dice", "heron-weir", async (table) => {
  await table.play("auto heron");
  const mirei = await table.seat("player:mirei");
  await useDice(mirei, "Real totals");
  await tap(mirei, "Advice");
  await tap(mirei.getByRole("listitem").filter({ hasText: /to succeed/ }), "Play");
  const form = mirei.getByRole("form", { name: /as advised/ });
  await form.waitFor();
  assert.equal(await tray(mirei).count(), 0);
  await tap(form, ...Array(4).fill("Kept success: more"), "Enter");
  assert.match(await table.log(), /at TN \d: 4s/);
});

atTable("whoever has dice on the table is rolling, and has not yet acted", "heron-weir", async (table) => {
  await table.play("daigo persuade heron = s s s s s");
  const gm = await table.gm();
  await shows(button(gm.locator(".cards"), /^Daigo/), "Rolling");
  await finishRoll(gm);
  await shows(button(gm.locator(".cards"), /^Daigo/), "Acted");
});
