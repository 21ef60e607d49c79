// The GM's tools.

import assert from "node:assert/strict";
import { button, current, press, region, settled, shows, tap } from "./harness.js";
import { atTable, example } from "./suite.js";

atTable("a number gives its reasons, and can be changed", "heron-weir", async (table) => {
  const gm = await table.gm();
  await button(gm, "Difficulty 13").hover();
  await shows(gm.getByRole("tooltip"), "The Heron's focus");
  await tap(gm, "Difficulty 13", "New Difficulty: less", "Change it");
  await button(gm, "Difficulty 12").waitFor();
  await tap(gm, /^Undo The GM changes/);
  await button(gm, "Difficulty 13").waitFor();
});

atTable("a correction lands on the number typed, though a move changed it meanwhile", "lamp-bridge", async (table) => {
  const gm = await table.gm();
  await tap(region(gm, "Characters"), /^Endurance 36/);
  await gm.getByRole("textbox", { name: "New Endurance" }).fill("30");
  await table.play("wear iriel endurance 2");
  await tap(gm, "Change it");
  assert.equal((await table.scene()).view.characters[0].pools[0][0].value, 30);
});

atTable("a closed action says why, and only the GM can waive the rule", "heron-weir", async (table) => {
  const [gm, sayo] = [await table.gm(), await table.seat("player:sayo")];
  await tap(sayo, /^closed: Compel/);
  await shows(sayo.locator(".alert"), /true name/);
  assert.equal(await button(sayo, "Waive the rule").count(), 0);
  await tap(gm, /^Sayo/, /^closed: Compel/, "Read the rule");
  await shows(gm.getByRole("dialog"), /true name/);
  await tap(gm, "Close", "Waive the rule");
  await shows(region(sayo, "Dice on the table"), /Sayo.*compel/i);
});

const SEALING = example("heron-weir").replace('kind = "pact"', 'kind = "seal"');

atTable("the round's end asks for a talisman on the sealer's phone", SEALING, async (table) => {
  await table.play("teach sayo heron", "set peace momentum 40");
  const [gm, sayo] = [await table.gm(), await table.seat("player:sayo")];
  await tap(gm, "End the round");
  await tap(sayo, /^Make a talisman/, /bronze bell/);
  await tap(sayo.getByRole("form"), "Make a talisman");
  await tap(gm, /^Name the invocation/);
  await gm.getByRole("textbox", { name: "Invocation" }).fill("Still the Flood");
  await gm.keyboard.press("Enter");
  await tap(sayo, "Sheet");
  await shows(region(sayo, "Sayo's desk"), "Still the Flood");
});

atTable("the forecast is charted, and advice can be played", "heron-weir", async (table) => {
  await table.play("set peace momentum 10", "auto heron");
  const gm = await table.gm();
  await gm.keyboard.press("f");
  await gm.getByRole("img", { name: /^The party's chance so far.*Now .?\d+%/ }).waitFor();
  await shows(gm.locator(".headline"), /\d+%/);
  await tap(gm, "Log", "Advice");
  const says = await gm.locator(".advice strong").first().textContent();
  await press(button(gm, "Play"));
  assert((await table.log()).includes(says.split(". ")[0]));
});

atTable("the command bar completes, answers, plays and remembers", "heron-weir", async (table) => {
  const gm = await table.gm();
  const bar = gm.getByRole("textbox", { name: "Command" });
  await gm.keyboard.press("/");
  await gm.keyboard.type("daigo pa");
  await gm.locator(".offered").getByText("pass", { exact: true }).waitFor();
  await gm.keyboard.press("Tab");
  await gm.keyboard.press("Enter");
  await shows(gm.getByRole("log"), /Daigo passes/);
  await settled(gm);
  await gm.keyboard.press("ArrowUp");
  assert.equal(await bar.inputValue(), "daigo pass");
  await bar.fill("sheet heron");
  await bar.press("Enter");
  await shows(gm.getByRole("dialog"), "Stands-Where-the-Water-Slows");
  await gm.keyboard.press("Escape");
  table.forgive(/status of 400/);
  await bar.fill("diago pass");
  await bar.press("Enter");
  await shows(gm.locator(".command"), /daigo/);
  assert.equal(await bar.inputValue(), "diago pass");
});

atTable("next, undo, next is one next", "lamp-bridge", async (table) => {
  await table.play("iriel initiate searing-word on gnaw allot 20", "gnaw resists = 0", "iriel move 5 0");
  const gm = await table.gm();
  await tap(gm, "End the Activation");
  const once = [await table.api("game"), await table.log()];
  await tap(gm, /^Undo/);
  assert.notDeepEqual(await table.api("game"), once[0]);
  await tap(gm, "End the Activation");
  assert.deepEqual([await table.api("game"), await table.log()], once);
  for (const key of ["Control+z", "r"]) {
    await current(gm);
    await gm.keyboard.press(key);
    await settled(gm);
  }
  assert.deepEqual([await table.api("game"), await table.log()], once);
});

atTable("a scene is rebalanced from the forecast", "heron-weir", async (table) => {
  const gm = await table.gm();
  await tap(gm, "Forecast");
  await gm.getByRole("slider", { name: "Wanted chance" }).fill("40");
  await tap(gm, "Aim for 40%", "Apply");
  assert.match(await table.log(), /The GM changes/);
});
