// Slow, doubled, lost and unexpected messages.

import assert from "node:assert/strict";
import { button, connection, current, drag, eventually, region, settled, shows, tap, tray } from "./harness.js";
import { atTable, placeOf } from "./suite.js";

const moves = async (table) => (await table.scene()).gm.moves;

/** Holds back the answers to requests that `matches` accepts, until the function that it gives is called. */
async function holdBack(page, route, matches = () => true) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/api/${route}?*`, async (held) => {
    if (matches(held.request().postData())) await released;
    await held.continue();
  });
  return release;
}

atTable("a double tap acts once, whether the table is quick or slow", "lamp-bridge", async (table) => {
  await table.play("next");
  const gm = await table.gm();
  const auto = button(gm, /^Auto/);
  const release = await holdBack(gm, "moves");
  await auto.dblclick();
  release();
  await settled(gm);
  await tap(gm, /^Undo/);
  assert.equal(await moves(table), 1);

  // The second tap is dated just after the first, but arrives once the table has answered.
  const [mouse, { x, y }] = [await gm.context().newCDPSession(gm), await button(gm, /^Redo/).boundingBox()];
  await table.play("next", "next", "undo", "undo");
  await current(gm);
  const at = Date.now() / 1000 + 1;
  for (const timestamp of [at, at + 0.12]) {
    for (const type of ["mousePressed", "mouseReleased"])
      await mouse.send("Input.dispatchMouseEvent", {
        type,
        x: x + 20,
        y: y + 20,
        button: "left",
        clickCount: 1,
        timestamp,
      });
    await settled(gm);
  }
  assert.equal(await moves(table), 2);
});

atTable("a move whose answer is lost is sent again, and acts once", "heron-weir", async (table) => {
  const gm = await table.gm();
  table.forgive(/net::ERR_FAILED/);
  let sent = 0;
  await gm.route("**/api/moves?*", async (route) => {
    if (++sent > 1) return route.continue();
    await table.api("moves", route.request().postDataJSON());
    await route.abort();
  });
  await tap(gm, "Omen");
  assert.deepEqual([sent, await moves(table)], [2, 1]);
  assert.equal(await gm.locator(".notices p").count(), 0);
});

atTable("a phone that wakes shows the present, and cannot act on the past", "heron-weir", async (table) => {
  const daigo = await table.seat("player:daigo");
  await daigo.evaluate(() => (window.socket.onmessage = null));
  await table.play("end round");
  table.forgive(/status of 409/);
  await button(daigo, "Pass").tap();
  await shows(daigo, "The table changed just then");
  assert.equal(await moves(table), 1);
  await daigo.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await shows(daigo.locator(".when"), "Round 2");
  await region(daigo, "Daigo's desk").waitFor();
});

atTable("waiting dice outlive the server and the browser", "heron-weir", async (table) => {
  const mirei = await table.seat("player:mirei");
  await tap(mirei, "Roll");
  const dice = await tray(mirei).ariaSnapshot();
  assert.match(dice, /6: skill die/);
  await table.restart(mirei);
  assert.equal(await tray(mirei).ariaSnapshot(), dice);
  await mirei.reload();
  await connection(mirei, "online");
  assert.equal(await tray(mirei).ariaSnapshot(), dice);
  const page = await mirei.locator("main").ariaSnapshot();
  await mirei.context().close();
  assert.equal(await (await table.seat("player:mirei")).locator("main").ariaSnapshot(), page);
});

atTable("the odds on screen belong to the inputs on screen", "heron-weir", async (table) => {
  const gm = await table.gm();
  await tap(gm, /^Daigo/);
  const form = region(gm, "Daigo's desk").getByRole("form");
  const chance = form.locator(".chance");
  const plain = await chance.textContent();
  const release = await holdBack(gm, "preview", (body) => body.includes("void-point"));
  await tap(form, "Void Point");
  assert.equal(await chance.count(), 0, "the old odds are gone while the new are on their way");
  await tap(form, "Void Point");
  assert.equal(await chance.textContent(), plain);
  release();
  await current(gm);
  assert.equal(await chance.textContent(), plain, "a late answer is not shown");
  await tap(form, "Void Point");
  assert(Number.parseInt(await chance.textContent(), 10) > Number.parseInt(plain, 10));
  await tap(form, "Void Point");
  await table.play("set heron vigilance 4");
  await eventually(async () => assert(Number.parseInt(await chance.textContent(), 10) < Number.parseInt(plain, 10)));
});

atTable("a push wipes neither half-typed words nor a dragged token", "lamp-bridge", async (table) => {
  const gm = await table.gm();
  await drag(gm, [0, 0], [3, 0], async () => {
    await table.play("place morvath 60 30");
    await shows(gm.getByRole("log"), "Morvath is placed");
    await shows(gm.locator(".measure"), "3″");
  });
  assert.deepEqual(await placeOf(table, "iriel"), [3, 0, 0]);
  await tap(gm, "Scene", "Tell the players");
  await gm.getByRole("textbox", { name: "What they are told" }).click();
  await gm.keyboard.type("The gutters");
  for (let left = 0; left < "gutters".length; left++) await gm.keyboard.press("ArrowLeft");
  await table.play("next");
  await current(gm);
  await gm.keyboard.type("lamp ");
  await gm.keyboard.press("Enter");
  await eventually(async () => assert.match(await table.log(), /The lamp gutters/));
});

atTable("eight tabs of one browser all follow the table, and all can act", "heron-weir", async (table) => {
  const tabs = [await table.gm()];
  while (tabs.length < 8) tabs.push(await table.tab(tabs[0].context(), table.link));
  for (const tab of tabs) await tab.bringToFront().then(() => tap(tab, "Omen"));
  assert.equal(await moves(table), 8);
  await table.play("say The mist thins");
  for (const tab of tabs) await shows(tab.getByRole("log"), "The mist thins");
});
