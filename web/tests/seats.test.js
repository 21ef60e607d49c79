// What each seat is shown, and may do.

import assert from "node:assert/strict";
import { button, connection, current, drag, finishRoll, region, shows, Table, tap, token, tray } from "./harness.js";
import { atTable, example, placeOf } from "./suite.js";

const TV = { viewport: { width: 1920, height: 1080 } };
const markup = async (page) => {
  await current(page);
  return page.locator("#app").innerHTML();
};

const WITHOUT_HUSH = example("lamp-bridge").replace(/\[characters\.hush\][^#]*?hidden = true/, "");

atTable("a hidden creature leaves no row, gap, count or marker", "lamp-bridge", async (table) => {
  const twin = await Table.open(table.browser, WITHOUT_HUSH);
  try {
    const [tv, twinTv, tamar] = [
      await table.seat("tv", TV),
      await twin.seat("tv", TV),
      await table.seat("player:tamar"),
    ];
    assert.equal((await twin.scene()).view.characters.length, 5);
    assert.equal(await markup(tv), await markup(twinTv));
    await table.skipTo("hush");
    const before = await markup(tamar);
    await table.play("hush move 12 -5");
    assert.equal(await markup(tamar), before);
    assert.doesNotMatch(before + (await markup(tv)), /hush/i);
    assert.equal(await tamar.locator(".halo.active, .segment.now").count(), 0);
    await tap(await table.gm(), "Rulings", "Show to the players");
    await token(tamar, "Hush").waitFor();
  } finally {
    await twin.close();
  }
});

atTable("players get none of a secret roll's dice, bonus dice included", "heron-weir", async (table) => {
  const [gm, daigo] = [await table.gm(), await table.seat("player:daigo")];
  const hasNoDice = async () => {
    assert.doesNotMatch(await markup(daigo), /Rolled|A bonus|is kept|Dice on the table|class="(die|face)/);
  };
  await table.play("heron persuade daigo secret = et s s s s s e s s s");
  await tray(gm).waitFor();
  await hasNoDice();
  await tap(gm, /^Keep/);
  await shows(tray(gm), "What does the bonus");
  await hasNoDice();
  while (await tray(gm).count()) {
    await tap(tray(gm), /die, success$/);
    await hasNoDice();
    await tap(gm, "Keep it");
  }
  assert.match(await table.log(), /A bonus skill die shows s/);
  await hasNoDice();
});

atTable("an objective is revealed step by step", "heron-weir", async (table) => {
  const [gm, tv] = [await table.gm(), await table.seat("tv", TV)];
  assert.doesNotMatch(await markup(tv), /Curse/);
  await tap(gm, "Reveal: Curse Daigo");
  const curse = tv.locator(".track", { hasText: "Curse Daigo" });
  await shows(curse, "?");
  await tap(gm, "Reveal difficulty: Curse Daigo");
  await button(curse, "Difficulty 5").waitFor();
  await tap(gm, /^Mirei/, "Roll");
  await tray(tv).waitFor();
  assert.equal(await button(tv, /^(Keep|Roll|Undo)/).count(), 0, "the TV only watches");
  await finishRoll(gm);
});

atTable("a player's seat changes only its own character", "lamp-bridge", async (table) => {
  const tamar = await table.seat("player:tamar");
  const before = await table.api("game");
  await drag(tamar, [0, 0], [2, 0]);
  for (const key of ["ArrowUp", "Enter"]) await token(tamar, "Iriel").press(key);
  await tap(region(tamar, "Tamar's desk"), /^Endurance/);
  assert.equal(await button(tamar, "Change it").count(), 0);
  await tap(tamar, "Close");
  table.forgive(/status of 4/);
  for (const line of ["iriel move 1 0", "next", "restore tamar endurance 5", "undo"]) {
    const played = await tamar.evaluate(async (line) => (await import("/js/moves.js")).play({ lines: [line] }), line);
    assert.equal(played, false, line);
  }
  assert.deepEqual(await table.api("game"), before);
  await table.skipTo("tamar");
  await tap(tamar, "Show everyone");
  await drag(tamar, [4, 2], [6, 2]);
  assert.deepEqual(await placeOf(table, "tamar"), [6, 2, 0]);
});

atTable("a new code unseats the old phone, and nobody else", "heron-weir", async (table) => {
  const [gm, sayo, daigo] = [await table.gm(), await table.seat("player:sayo"), await table.seat("player:daigo")];
  table.forgive(/status of 401|^WebSocket connection/);
  await tap(gm, "Players");
  await shows(gm.locator(".seat", { hasText: "Sayo" }), "1 connected");
  await tap(gm, "New code for Sayo");
  await connection(sayo, "unseated");
  await sayo.reload();
  await shows(sayo, "This screen has no seat");
  assert.doesNotMatch(await sayo.content(), /Heron/);
  await tap(daigo, "Pass");
  await shows((await table.seat("player:sayo")).getByRole("log"), "Daigo passes");
});
