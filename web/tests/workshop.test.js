// Preparing a scene without touching a text file.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, eventually, finishRoll, press, region, settled, shows, tap, tray } from "./harness.js";
import { atTable } from "./suite.js";

const fixture = (name) => [...readFileSync(new URL(`../../tests/fixtures/import/${name}`, import.meta.url))];
const pathOf = (table, file) => join(table.folder, "campaign-scenes", `${file}.toml`);
const saved = (table, file, pattern) =>
  eventually(() => assert.match(readFileSync(pathOf(table, file), "utf8"), pattern));
const box = (page, name) => page.getByRole("textbox", { name, exact: true });
const pick = (page, name, label) => page.getByRole("combobox", { name, exact: true }).selectOption({ label });

/** Drops files, each a name and its bytes, on the page. */
async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, files);
  await page.locator("main").dispatchEvent("drop", { dataTransfer });
}

async function forecast(page) {
  await settled(page);
  return Number.parseInt(await region(page, "Outlook").locator(".headline[aria-busy=false] b").innerText(), 10);
}

atTable("dropped Foundry files become a balanced scene, and its first roll", null, async (table) => {
  const gm = await table.gm();
  table.forgive(/status of 400/);
  const asUtf16 = [...Buffer.from(`\ufeff${Buffer.from(fixture("foundry-character.json"))}`, "utf16le")];
  await drop(gm, [
    ["wren.json", asUtf16],
    ["npcs.db", fixture("foundry-pack.db")],
    ["empty.json", [91, 93]],
  ]);
  await shows(gm, /Cannot import empty.json/);
  await shows(gm, /Road Sister/);
  await tap(gm, "Mark as a spirit: Kiln Spirit", /^Import \d/, "Add character", /^Tetsuo/, /^Suzume/);
  await pick(gm, "Where it happens", "Village");
  await tap(gm, "Propose an encounter");
  await shows(gm, /The party .* Kiln Spirit/);
  await gm.getByRole("slider", { name: "Wanted chance" }).fill("40");
  await tap(gm, "Aim for 40%");
  const promised = Number.parseInt(await gm.locator("li.odds:has(button) .chance").first().innerText(), 10);
  await tap(gm, "Apply");
  assert(Math.abs(promised - 40) <= 10 && Math.abs((await forecast(gm)) - promised) <= 8);
  await tap(gm, "Play", /^Ide “Wren” Tōko/, "Roll");
  await tray(gm).waitFor();
  await finishRoll(gm);
  assert.match(await table.log(), /Tōko tries to persuade/);
  await saved(table, "kiln-spirit", /\[characters.ide-wren-toko\]/);
});

atTable("a new effect is entered and used", null, async (table) => {
  const gm = await table.gm();
  await tap(gm, "New War", /^Ansel/, /^Bram/, /^Nettle/, "Add effect");
  await gm.keyboard.type("Second Wind\n");
  await shows(region(gm, "Editor"), /needs a value for allotment/);
  assert(await button(gm, "Play").isDisabled());
  await box(gm, "Version 1: Allotment").pressSequentially("9/4");
  await pick(gm, "Add to Version 1", "Increase");
  await pick(gm, "Add to Version 1: Increase", "Might");
  await gm.keyboard.type("7");
  await tap(gm.getByRole("group", { name: "Known by" }), "Ansel");
  await saved(table, "untitled", /{ tier = 1, name = "Second Wind", allotment = "9\/4", increase = { might = 7 } }/);
  await tap(gm, "Play");
  await table.skipTo("ansel");
  const might = async () => (await table.api("game")).characters.bram.might;
  const before = await might();
  await tap(gm, /^Second Wind/);
  const form = gm.getByRole("form", { name: /^Second Wind/ });
  if ((await button(form, /^Bram/).getAttribute("aria-pressed")) !== "true") await tap(form, /^Bram/);
  await press(form.locator(".primary"));
  assert.equal(await might(), before + 7);
});

atTable("a fault shows at its field, and difficulties follow the numbers", null, async (table) => {
  const gm = await table.gm();
  await pick(gm, "Copy an example", "The Heron of the Broken Weir");
  await tap(gm.getByRole("navigation"), "The Heron");
  const difficulty = region(gm, "Outlook").locator(".chance").first();
  const before = Number(await difficulty.innerText());
  const focus = Number(await box(gm, "Focus").inputValue());
  await box(gm, "Focus").fill("lots");
  await gm.locator("[aria-invalid=true]").waitFor();
  await tap(gm, "The scene", /should be a whole number/);
  await gm.keyboard.press("ControlOrMeta+a");
  await gm.keyboard.type(String(focus + 3));
  await shows(difficulty, String(before + 3));
  await tap(gm, "Undo");
  await shows(difficulty, String(before));

  await tap(gm.getByRole("navigation"), "Mirei");
  await tap(gm, "Remove");
  await settled(gm);
  assert.doesNotMatch(readFileSync(pathOf(table, "my-heron-weir"), "utf8"), /mirei"|characters.mirei/);
  assert(await button(gm, "Play").isEnabled());
});

atTable("typing survives a restart of the server, and a change made in a text editor", null, async (table) => {
  const gm = await table.gm();
  await pick(gm, "Copy an example", "The Other Guest");
  await box(gm, "Title").waitFor();
  table.forgive(/ERR_CONNECTION|^WebSocket connection|status of 409/);
  await table.kill();
  await box(gm, "Title").fill("<img src=x> & “snow”");
  await shows(gm, "Not saved yet");
  const path = pathOf(table, "my-snowed-inn");
  writeFileSync(path, `# Written meanwhile.\n${readFileSync(path, "utf8")}`);
  await table.start();
  await saved(table, "my-snowed-inn", /^# Written meanwhile.*title = "<img src=x> & “snow”"/s);
  await press(gm.getByRole("link", { name: "Home" }));
  await shows(gm, "<img src=x> & “snow”");
});

atTable("a dropped scene opens with its misspelt key named, and tokens are dragged into place", null, async (table) => {
  const gm = await table.gm();
  const text = 'Rules = "spiritual-effects"\npacks = "combatants"\ntitel = "Ours"\ncharacters.a.like = "bram"\n';
  await drop(gm, [["Ours.toml", [...Buffer.from(text)]]]);
  await shows(region(gm, "Editor"), /Did you mean title/);
  await tap(gm, "Remove titel");
  const [map, token] = [await gm.locator(".placement").boundingBox(), gm.locator(".placement circle:not(.reach)")];
  await token.hover();
  await gm.mouse.down();
  await gm.mouse.move(map.x + map.width * 0.75, map.y + map.height / 2, { steps: 2 });
  await gm.mouse.up();
  await saved(table, "ours", /^Rules = .*combatants"\ncharacters.a.like = "bram"\ncharacters.a.at = \[5, 0\]\n$/s);
  await tap(gm, "The file");
  await box(gm, "The file's text").fill("title = ");
  await shows(gm, /Line 1/);
});

atTable("a new scene keeps nothing of the last one that had its file name", null, async (table) => {
  const gm = await table.gm();
  await tap(gm, "New intrigue", /^Tetsuo/, "Propose an encounter");
  await shows(gm, "Difficulties");
  await tap(gm, "Play");
  await region(gm, "Objectives").waitFor();
  await press(gm.getByRole("link", { name: "Home" }));
  await tap(gm, "New intrigue");
  await shows(gm, "Add a character");
  assert.equal(await gm.getByText("Difficulties").count(), 0);
  assert(await button(gm, "Undo").isDisabled());
});
