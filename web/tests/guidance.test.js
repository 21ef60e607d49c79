// What the pages tell someone who is lost: the rules, advice, a player's view, and what comes after a scene.

import assert from "node:assert/strict";
import { button, connection, press, region, shows, tap } from "./harness.js";
import { atTable } from "./suite.js";

atTable("the rules are browsed, and searched by words in any order", "heron-weir", async (table) => {
  const gm = await table.gm();
  await gm.keyboard.press("b");
  const titles = gm.getByRole("dialog").getByRole("heading", { level: 3 });
  await titles.nth(40).waitFor();
  await gm.keyboard.type("RARITY entice");
  assert.equal(await titles.first().textContent(), "entice.check");
  await shows(gm.getByRole("dialog"), /less the item's rarity/);
  await gm.keyboard.type(" zeppelin");
  await shows(gm, "No rule has all of that.");
  assert.equal(await button(await table.seat("player:mirei"), "Rules").count(), 0);
});

atTable("only the GM can have advice use the secrets", "heron-weir", async (table) => {
  const [gm, mirei] = [await table.gm(), await table.seat("player:mirei")];
  await tap(gm, /^Mirei/, "Advice");
  await shows(gm, /It uses stand-ins/);
  await tap(gm, "Use the GM's secrets");
  await shows(region(gm, "Mirei's desk"), /^The chance that [^.]*\.$/);
  await tap(mirei, "Advice");
  await shows(mirei, /It uses stand-ins/);
  assert.equal(await button(mirei, "Use the GM's secrets").count(), 0);
});

atTable("advice says when there is no move to weigh", "heron-weir", async (table) => {
  await table.play("mirei pass");
  const mirei = await table.seat("player:mirei");
  await tap(mirei, "Advice");
  await shows(mirei, "Mirei has no move to weigh right now.");
  assert.equal(await mirei.getByText("The chance that").count(), 0);
});

atTable("the GM sees what one player sees", "lamp-bridge", async (table) => {
  const gm = await table.gm();
  await tap(gm, "See what Iriel sees");
  const dialog = gm.getByRole("dialog", { name: "What Iriel sees" });
  await shows(dialog, "Morvath");
  assert.doesNotMatch(await dialog.innerText(), /Hush/);
  const opening = gm.context().waitForEvent("page");
  await press(dialog.getByRole("link", { name: /^Open their screen/ }));
  const theirs = await opening;
  await connection(theirs, "online");
  await shows(region(theirs, "Iriel's desk"), "Your turn");
});

atTable("loose ends come before the scene's end, and the next scene after it", "heron-weir", async (table) => {
  await table.play("set peace momentum 13", "set grudge momentum 5", "end round");
  const gm = await table.gm();
  assert.match(
    (await gm.locator(".prompt h3").allTextContents()).join(" "),
    /no boon yet.*no ring yet.*No objective is open/,
  );
  await tap(gm, "Reveal: Curse Daigo");
  await shows((await table.seat("player:sayo")).locator(".tracks"), "Curse Daigo");
  await tap(gm, "End the scene", "Prepare the next scene");
  await button(gm, /^The whole party/).waitFor();
});

atTable("a phone says that its character is Compromised, or not in the scene", "heron-weir", async (table) => {
  await table.play("set mirei strife 11");
  const mirei = await table.seat("player:mirei");
  await shows(region(mirei, "Mirei's desk"), "Compromised");
  await table.api("open", { scene: "lamp-bridge" });
  await shows(mirei, "Your character is not in this scene.");
});
