// Remakes the pictures in docs/images from seeded play.

import { fileURLToPath } from "node:url";
import { LAPTOP, launch, PHONE, shows, Table, tap, token, tray } from "./harness.js";

const browser = await launch();
const SHARP_PHONE = { ...PHONE, deviceScaleFactor: 1.5 };

async function shoot(page, name) {
  await page.mouse.move(0, 0);
  await page.screenshot({ path: fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url)) });
}

async function atTable(scene, seed, body) {
  const table = await Table.open(browser, scene, { seed });
  await body(table).finally(() => table.close());
}

async function intrigue(table) {
  await table.autoplay(11);
  while (!(await table.api("forecast")).complete);
  const gm = await table.gm();
  await tap(gm, /^Water/, "Forecast");
  await gm.locator(".chance").waitFor();
  await gm.locator(".forecast[aria-busy=false]").waitFor();
  await shoot(gm, "intrigue");
  const mirei = await table.seat("player:mirei", { ...SHARP_PHONE, colorScheme: "dark" });
  await tap(mirei, /^Water/, "Roll");
  await tray(mirei).waitFor();
  await shoot(mirei, "intrigue-phone");
}

async function war(table) {
  await table.play("reveal hush", "reveal morvath stats", "reveal gnaw stats");
  await table.play("iriel initiate bulwark on tamar tier 1", "iriel move 4.5 0", "next");
  while ((await table.scene()).desk.who !== "joren") await table.autoplay(1);
  const joren = await table.seat("player:joren", SHARP_PHONE);
  await joren.locator(".chance").waitFor();
  await shoot(joren, "war-phone");
  while ((await table.scene()).view.next !== "iriel") await table.autoplay(1);
  await table.play("begin");
  const gm = await table.gm({ ...LAPTOP, colorScheme: "dark" });
  await tap(gm, "Searing Word");
  await token(gm, "Morvath").click();
  await gm.getByRole("slider").fill("36");
  await shows(gm, "Morvath Resists wholly");
  await gm.locator(".desk").evaluate((desk) => desk.scrollTo(0, 0));
  await shoot(gm, "war");
}

try {
  await atTable("heron-weir", 6, intrigue);
  await atTable("lamp-bridge", 1, war);
} finally {
  await browser.close();
}
