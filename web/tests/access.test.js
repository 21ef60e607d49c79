// Screen readers, fingers and keyboards.

import assert from "node:assert/strict";
import axe from "axe-core";
import { connection, current, PHONE, press, settled, shows, tap, tray } from "./harness.js";
import { atTable } from "./suite.js";

const TABLET = { viewport: { width: 1024, height: 768 } };

/** The page must pass axe in both themes, fit its screen's width, and have no control under 44 px. */
async function audit(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const theme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme: theme });
    await page.locator(`:root[data-theme=${theme}]`).waitFor();
    // Only colours differ between the themes.
    const rules = theme === "dark" ? { runOnly: ["color-contrast"] } : {};
    const run = async (options) => (await window.axe.run(options)).violations;
    const violations = await page.evaluate(run, { resultTypes: ["violations"], ...rules });
    assert.deepEqual(
      violations.flatMap(({ id, nodes }) => nodes.map((node) => `${theme}, ${id}: ${node.html}`)),
      [],
    );
  }
  const small = await page.locator("button, a, input, select, [role=button]").evaluateAll((controls) =>
    controls
      .filter((control) => control.checkVisibility())
      .filter((control) => ["width", "height"].some((side) => control.getBoundingClientRect()[side] < 43.9))
      .map((control) => control.outerHTML),
  );
  assert.deepEqual(small, []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
}

atTable("an intrigue's pages are accessible", "heron-weir", async (table) => {
  await table.play("auto heron");
  const [gm, mirei] = [await table.gm(), await table.seat("player:mirei")];
  await gm.locator(".chance").waitFor();
  await audit(gm);
  await mirei.getByRole("combobox", { name: "Dice" }).selectOption("faces");
  await shows(mirei, "What does ring die 1");
  await audit(mirei);
  await table.play("mirei persuade heron = st o blank so s o");
  await tray(mirei).waitFor();
  await audit(mirei);
  await table.play("keep 2 4 5");
  await tap(gm, "Sheet", "Forecast");
  await gm.locator(".fates").first().waitFor();
  await audit(gm);
  await tap(gm, "Log", "Players");
  await shows(gm, "Shared screen");
  await audit(gm);
  await tap(gm, "Close", "Rules");
  await gm.getByRole("searchbox").fill("entice");
  await shows(gm, "entice.check");
  await audit(gm);
  await tap(gm, "Close");
  await press(gm.getByRole("link", { name: "Home" }));
  await shows(gm, "The Salt Tithe");
  await audit(gm);
  table.forgive(/status of 401|^WebSocket connection/);
  await table.api("seats", { revoke: "player:mirei" });
  await connection(mirei, "unseated");
  await audit(mirei);
});

atTable("a War's pages are accessible", "lamp-bridge", async (table) => {
  await table.play("iriel initiate bulwark on tamar tier 1");
  const iriel = await table.seat("player:iriel");
  await tap(iriel, "Searing Word");
  await shows(iriel, "Resists wholly");
  await audit(iriel);
  await tap(iriel.getByRole("form"), "Searing Word");
  for (const device of [undefined, TABLET, PHONE]) {
    const gm = await table.gm(device);
    await gm.locator(".chance").waitFor();
    await audit(gm);
  }
  await audit(await table.seat("tv", { viewport: { width: 1920, height: 1080 } }));
});

async function keys(page, ...names) {
  for (const name of names) {
    await current(page);
    await page.keyboard.press(name);
    await settled(page);
  }
}

/** Tabs on until the focus is on a control whose name matches. */
async function tabTo(page, name) {
  const focused = () => document.activeElement.ariaLabel ?? document.activeElement.textContent;
  for (let presses = 0; presses < 150; presses++) {
    await page.keyboard.press("Tab");
    if ((await page.locator(":focus").count()) && name.test(await page.evaluate(focused))) return;
  }
  assert.fail(`Tab never reaches ${name}`);
}

atTable("an intrigue's turn is played by keyboard alone", "heron-weir", async (table) => {
  const gm = await table.gm();
  await keys(gm, "a", "2");
  await shows(gm.locator(".character h2"), "Daigo");
  await tabTo(gm, /^Water 2/);
  await keys(gm, "Enter", "p");
  await tray(gm).waitFor();
  while (await tray(gm).count()) await keys(gm, "p");
  await keys(gm, "n");
  assert.match(await table.log(), /Daigo takes Water stance.*Command \(Water\) at TN.*Round 2/s);
  await keys(gm, "?");
  await gm.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
});

atTable("a War's turn is played by keyboard alone", "lamp-bridge", async (table) => {
  await table.play("place tamar 7 2");
  await table.skipTo("tamar");
  const gm = await table.gm();
  await tabTo(gm, /^Tamar, holy/);
  await keys(gm, "ArrowRight", "Enter", "p", "p", "n");
  assert.match(await table.log(), /Tamar moves 1.*Tamar Strikes at Gnaw.*Tamar Strikes at Gnaw/s);
  assert.notEqual((await table.scene()).view.next, "tamar");
});

atTable("the editor is accessible", null, async (table) => {
  const gm = await table.gm();
  await gm.getByRole("combobox", { name: "Copy an example" }).selectOption("heron-weir");
  await shows(gm, "Usually decided");
  await audit(gm);
  await tap(gm.getByRole("navigation"), "Mirei");
  await gm.getByRole("textbox", { name: "Rings: Air" }).fill("99");
  await shows(gm, "To mend");
  await audit(gm);
  await tap(gm, "Add character");
  await audit(gm);
  await press(gm.getByRole("link", { name: "Home" }));
  await tap(gm, "New War", /^Ansel/, "Add effect", /^Purge/);
  await audit(gm);
  await gm.setViewportSize(PHONE.viewport);
  await audit(gm);
});
