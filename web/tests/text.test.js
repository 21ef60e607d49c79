// What people write stays text.

import assert from "node:assert/strict";
import { button, finishRoll, press, region, shows, tap, token, tray } from "./harness.js";
import { atTable, example } from "./suite.js";

const HTML = "<img src=x><u>&amp;";
/** The example, with HTML at the head of its title and of every name. */
const marked = (name) => example(name).replace(/\b(name|title|terms) = "/g, `$1 = "${HTML}`);

/** Each place must show the HTML as text, and no page may have made an element of it. */
async function isText(...places) {
  for (const place of places) {
    await place
      .filter({ hasText: HTML.slice(0, 14) })
      .first()
      .waitFor();
    assert.equal(await place.page().locator("img, u").count(), 0);
  }
}

const within = (page, ...selectors) => selectors.map((selector) => page.locator(selector));

atTable("HTML in an intrigue's names is drawn as text", marked("heron-weir"), async (table) => {
  const [gm, mirei] = [await table.gm(), await table.seat("player:mirei")];
  assert((await gm.title()).startsWith(HTML));
  for (const page of [gm, mirei])
    await isText(...within(page, "h1", ".track h3", ".shares", ".card", ".character h2", ".chip"));
  await button(gm, "Difficulty 13").hover();
  await isText(...within(gm, ".formula", ".tooltip"));
  await tap(gm, "Difficulty 13");
  await isText(...within(gm, "dialog h2", ".terms"));
  await tap(gm, "Close");
  await tap(mirei, "Roll");
  await isText(tray(mirei), tray(gm), ...within(gm, ".log", ".history"), ...within(mirei, ".latest", ".log"));
  await finishRoll(mirei);
  await tap(mirei, "Sheet");
  await tap(gm, "Advice", "Forecast");
  await isText(mirei.locator(".panel"), ...within(gm, ".advice", ".headline", ".fates"));
  await tap(gm, "Act", "Log", "Players");
  await isText(gm.locator(".seat h3"));
  await tap(gm, "Close");
  await table.play("set peace momentum 13", "end round");
  await isText(gm.locator(".prompt h3"));
  await press(gm.getByRole("link", { name: "Home" }));
  await isText(gm.locator("main"));
});

atTable("HTML in a War's names is drawn as text", marked("lamp-bridge"), async (table) => {
  await table.play("iriel initiate searing-word on gnaw allot 20");
  const [gm, tv] = [await table.gm(), await table.seat("tv")];
  for (const page of [gm, tv]) await isText(...within(page, ".map .name", ".combatant .who", ".effect", ".log"));
  await isText(...within(gm, ".prompt h3", ".odds"));
  await tap(gm, "Roll", /^closed: Strike/);
  await isText(region(gm, /desk/).locator(".alert"));
  await token(gm, `${HTML}Gnaw`).press("ArrowUp");
  await isText(gm.locator(".confirm"));
  await gm.keyboard.press("Enter");
  await isText(gm.locator("dialog h2"));
  await tap(gm, "Cancel");
  await gm.getByRole("textbox", { name: "Command" }).fill("sheet gnaw");
  await gm.keyboard.press("Enter");
  await isText(gm.locator("dialog .panel"));
  await table.play(`say ${HTML} in a note`);
  await shows(tv.getByRole("log"), `${HTML} in a note`);
  await table.play("say Wait 2s");
  await shows((await table.seat("player:tamar")).locator(".latest"), "Wait 2s");
});
