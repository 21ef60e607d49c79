// A whole scene of each game, by taps alone, with a GM and two phones.

import assert from "node:assert/strict";
import { button, current, drag, finishRoll, press, region, shows, tap, tray } from "./harness.js";
import { atTable, example } from "./suite.js";

async function endTheScene(table, gm, label, phones) {
  await tap(gm, "Scene", label);
  for (const page of [gm, ...phones]) await shows(page.locator(".when"), "Ended");
  assert((await table.scene()).over);
}

atTable("an intrigue is played to its pact, through a restart and a reconnect", "heron-weir", async (table) => {
  const [gm, mirei, daigo] = [await table.gm(), await table.seat("player:mirei"), await table.seat("player:daigo")];
  const persuade = async (page) => {
    await tap(page, "Roll");
    await finishRoll(page);
  };
  const pact = async () => (await table.scene()).view.objectives[0];
  for (let round = 1; (await pact()).status === "open"; round++) {
    assert(round < 10, "the scene has stalled");
    await tap(gm, /^The Heron/, /^Auto/);
    if (round === 1) await tap(daigo, /^Water/);
    await tap(mirei, "Roll");
    if (round === 1) await table.restart(gm, mirei, daigo);
    await finishRoll(mirei);
    const sayo = () => tap(gm, /^Sayo/).then(() => persuade(gm));
    await (round === 2 ? table.cutOff(daigo, sayo) : sayo());
    await persuade(daigo);
    await tap(gm, "End the round");
    for (const phone of [mirei, daigo])
      await shows(phone.locator(".track .score"), String((await pact()).momentum.value));
  }
  await tap(gm, /^Settle the pact/, /^Clarity: start Centered/, "Gentle Rains");
  await gm.getByRole("textbox", { name: "What the mortals must do" }).fill("Mend the weir by midsummer");
  await tap(gm.getByRole("form"), /^Settle the pact/);
  await shows(mirei.getByRole("log"), "Mend the weir by midsummer");
  await endTheScene(table, gm, "End the scene", [mirei, daigo]);
  await press(gm.getByRole("link", { name: "Home" }));
  await shows(gm, /pact with The Heron.*midsummer/);
});

// The example, with foes who are nearer and fall sooner.
const SHORT_WAR = example("lamp-bridge")
  .replace(/endurance = (48|56|40)/g, "endurance = 14")
  .replace("[17, 0]", "[11, -1]")
  .replace("[11, 2]", "[9, 3]");

atTable("a War is fought to its end, through a restart and a reconnect", SHORT_WAR, async (table) => {
  const gm = await table.gm();
  const phones = { iriel: await table.seat("player:iriel"), tamar: await table.seat("player:tamar") };
  const isOpen = async (page, name) => (await button(page, name).count()) > 0;
  const end = async (page) => {
    await tap(page, "End the Activation");
    if (await page.getByRole("dialog").count()) await tap(page, "Go ahead");
  };
  const moves = {
    async iriel(page) {
      if (!(await isOpen(page, "Searing Word"))) return end(page);
      await tap(page, "Searing Word");
      await page.getByRole("slider").fill("30");
      await shows(page, "Resists wholly");
      await tap(page.getByRole("form"), /^Searing Word/);
    },
    async tamar(page, { characters }) {
      if (await isOpen(page, "Strike")) return press(page.locator(".submit .primary"));
      const { at, points } = characters.find(({ id }) => id === "tamar");
      const away = (other) => Math.hypot(other.at[0] - at[0], other.at[1] - at[1]);
      const foes = characters.filter(
        ({ side, status, unseen }) => side === "unholy" && status !== "defeated" && !unseen,
      );
      const [foe] = foes.sort((a, b) => away(a) - away(b));
      const stride = foe ? Math.min(points - 0.5, away(foe) - 2.5) : 0;
      if (stride < 1) return end(page);
      await drag(
        page,
        at,
        at.map((inches, axis) => inches + ((foe.at[axis] - inches) * stride) / away(foe)),
      );
    },
  };
  await tap(gm, /^unholy Hush/, "Rulings", "Show to the players", "Act", /^holy Iriel/);
  for (let step = 0; ; step++) {
    assert(step < 150, "the War has stalled");
    if (step === 2) await table.restart(gm, ...Object.values(phones));
    const { view, prompts, desk } = await table.scene();
    if (prompts.some(({ text }) => text === "The War is decided.")) break;
    const page = phones[desk.who] ?? gm;
    await current(page);
    if (step === 3) await table.cutOff(phones.tamar, () => shows(phones.tamar, "The connection has dropped"));
    if (await page.locator(".pressing .primary").count()) await press(page.locator(".pressing .primary").first());
    else if (prompts.some(({ pressing }) => pressing)) await press(gm.locator(".pressing .primary").first());
    else if (page === gm) await tap(gm, /^Auto/);
    else await moves[desk.who](page, view);
  }
  const log = await table.log();
  for (const deed of [/Iriel initiates Searing Word/, /Tamar moves/, /Tamar Strikes/, /is Defeated/])
    assert(deed.test(log), String(deed));
  await endTheScene(table, gm, "End the War", Object.values(phones));
});

atTable("every example opens from home in one tap", null, async (table) => {
  const gm = await table.gm();
  const { examples } = await table.api("home");
  assert(examples.length >= 8);
  for (const { title } of examples) {
    await tap(gm, new RegExp(`^${title}`));
    await gm.getByRole("heading", { level: 1, name: title }).waitFor();
    await region(gm, "Characters").waitFor();
    await press(gm.getByRole("link", { name: "Home" }));
  }
});

atTable("a usual turn of an intrigue takes at most four taps", "heron-weir", async (table) => {
  const daigo = await table.seat("player:daigo");
  await tap(daigo, /^Water/, "Roll");
  await tray(daigo).waitFor();
  assert(2 + (await finishRoll(daigo)) <= 4);
  assert.match(await table.log(), /Command \(Water\) at TN 1/);
});

atTable("a usual turn of a War takes at most four taps", "lamp-bridge", async (table) => {
  const [iriel, tamar] = [await table.seat("player:iriel"), await table.seat("player:tamar")];
  await tap(iriel, "Bulwark");
  await tap(iriel.getByRole("form"), "Bulwark");
  await tap(iriel, "Stand Ready");
  await shows(iriel.getByRole("log"), "Iriel Stands Ready");
  await table.skipTo("tamar");
  await shows(tamar, "Your turn");
  await drag(tamar, [4, 2], [8, 2]);
  await tap(tamar, "Roll", "End the Activation");
  assert.match(await table.log(), /Iriel initiates Bulwark on Tamar.*Tamar moves 4.*Tamar Strikes at Gnaw/s);
  assert.notEqual((await table.scene()).view.next, "tamar");
});
