// The map, Allotments and upkeep.

import assert from "node:assert/strict";
import { button, drag, eventually, pixelAt, press, region, settled, shows, tap, token } from "./harness.js";
import { atTable, placeOf } from "./suite.js";

atTable("tokens are dragged, raised and moved by keys", "lamp-bridge", async (table) => {
  const gm = await table.gm();
  await drag(gm, [0, 0], [2, 0], () => shows(gm.locator(".measure"), "2″"));
  await tap(gm, "Iriel rises an inch", "Move Iriel 1″");
  assert.deepEqual(await placeOf(table, "iriel"), [2, 0, 1]);
  for (const key of ["ArrowLeft", "Escape", "ArrowUp", "PageDown", "Enter"]) await token(gm, "Iriel").press(key);
  await settled(gm);
  assert.deepEqual(await placeOf(table, "iriel"), [2, 1, 0]);
  // It is not Gnaw's turn, but the GM can put it anywhere.
  await drag(gm, [11, 2], [14, -3]);
  await tap(gm, "Place at no points");
  assert.deepEqual(await placeOf(table, "gnaw"), [14, -3, 0]);
  await table.play("place joren 4.1 -2 1.26");
  await shows(gm.locator(".map"), "Joren ↑1.3″");
});

atTable("the map pans, zooms, pinches and measures, and none of that is a move", "lamp-bridge", async (table) => {
  const [gm, phone] = [await table.gm(), await table.seat("player:iriel")];
  const span = async (page) => (await pixelAt(page, [10, 0]))[0] - (await pixelAt(page, [0, 0]))[0];
  const [origin, fitted] = [await pixelAt(gm, [0, 0]), await span(gm)];
  await drag(gm, [7, 0], [9, 0]);
  assert(Math.abs((await pixelAt(gm, [0, 0]))[0] - origin[0] - fitted / 5) < 2);
  await gm.mouse.wheel(0, -200);
  await eventually(async () => assert((await span(gm)) > 1.3 * fitted));
  await tap(gm, "Show everyone");
  assert.deepEqual(await pixelAt(gm, [0, 0]), origin);
  await gm.keyboard.press("m");
  await drag(gm, [0, 0], [11, 2]);
  await shows(gm.locator(".measure"), "11.2″");

  const [touch, [x, y], before] = [
    await phone.context().newCDPSession(phone),
    await pixelAt(phone, [8, -1]),
    await span(phone),
  ];
  const fingers = (type, ...offsets) =>
    touch.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: offsets.map((offset, id) => ({ x: x + offset, y, id })),
    });
  await fingers("touchStart", -20, 20);
  await fingers("touchMove", -40, 40);
  await fingers("touchEnd");
  await eventually(async () => assert((await span(phone)) > 1.5 * before));
  assert.equal((await table.scene()).gm.moves, 0);
});

atTable("a move that would cost an effect warns first", "lamp-bridge", async (table) => {
  await table.play("iriel initiate searing-word on gnaw allot 20", "gnaw resists = 0");
  const gm = await table.gm();
  await tap(gm, "Zoom out", "Zoom out");
  await drag(gm, [0, 0], [-3, 0]);
  await shows(gm.getByRole("dialog"), /Searing Word/);
  await tap(gm, "Cancel");
  assert.deepEqual(await placeOf(table, "iriel"), [0, 0, 0]);
});

atTable("the slider moves the Resist odds, and a tap on the map picks the Target", "lamp-bridge", async (table) => {
  await table.play("place morvath 8 -1");
  const gm = await table.gm();
  await tap(gm, "Searing Word");
  await token(gm, "Gnaw").click();
  const form = gm.getByRole("form", { name: "Searing Word" });
  const chanceAt = async (size) => {
    await form.getByRole("slider").fill(String(size));
    await shows(form, "Gnaw Resists wholly");
    return Number.parseInt(await form.locator(".chance").textContent(), 10);
  };
  assert((await chanceAt(10)) > (await chanceAt(40)));
  await tap(form, "Searing Word");
  await region(gm, "Gnaw owes a Resist Check against Searing Word.").waitFor();
  await button(region(gm, "Characters"), /^Allotted 40\s*\/56 40 ongoing/).waitFor();
});

atTable("an effect's Tiers share one button", "year-of-release", async (table) => {
  const keziel = await table.seat("player:keziel");
  await table.skipTo("keziel");
  await tap(keziel, "Steady Hand", "Steady Hand 2");
  await tap(keziel.locator(".submit"), /^Steady Hand 2/);
  assert.deepEqual(
    (await table.scene()).view.uses.map(({ name, tier }) => [name, tier]),
    [["Steady Hand", 2]],
  );
});

atTable("upkeep suggests a set that fits", "lamp-bridge", async (table) => {
  await table.play("iriel initiate bulwark on tamar tier 1", "iriel initiate searing-word on gnaw allot 40");
  await table.play("gnaw resists = 0", "wear iriel resolve 20", "next");
  await table.skipTo("iriel");
  const iriel = await table.seat("player:iriel");
  const upkeep = region(iriel, /52 of 36 Resolve allotted, which is 16 too much/);
  assert.equal(await button(upkeep, /^Suggested/).getAttribute("aria-pressed"), "true");
  // The suggested flex calls for a Resist Check, which comes before the Activation.
  await tap(upkeep, "Make these changes");
  await table.play("gnaw resists = 0");
  await tap(iriel, "Begin the Activation");
  await button(iriel, "End the Activation").waitFor();
  const { total, resolve } = (await table.scene()).view.characters[0].allotments;
  assert(total.value > 0 && total.value <= resolve);
});

atTable("a phone picks a place and a Target on the map", "lamp-bridge", async (table) => {
  await table.play("place gnaw 9 2", "place morvath 7 5.5");
  await table.skipTo("tamar");
  const tamar = await table.seat("player:tamar");
  await tap(tamar, "Move");
  await tamar.touchscreen.tap(...(await pixelAt(tamar, [7, 3])));
  await shows(tamar.locator(".outcome"), /Tamar moves/);
  await tap(tamar.getByRole("form"), "Move");
  await press(token(tamar, "Morvath"));
  await tap(tamar, "Roll");
  assert.match(await table.log(), /Tamar moves.*Tamar Strikes at Morvath/s);
});

atTable("the map fills its part of a laptop and of a phone", "lamp-bridge", async (table) => {
  for (const page of [await table.gm(), await table.seat("player:iriel")]) {
    const [map, field] = [page.locator(".map"), page.getByRole("region", { name: "The field" })];
    assert.deepEqual(await map.boundingBox(), await field.boundingBox());
  }
});

atTable("tapping the Target that was guessed keeps it", "lamp-bridge", async (table) => {
  const gm = await table.gm();
  await tap(gm, "Bulwark");
  for (const name of ["Tamar", "Joren"]) await token(gm, name).click();
  await tap(gm.getByRole("form"), "Bulwark");
  assert.match(await table.log(), /Bulwark on Tamar and Joren/);
});
