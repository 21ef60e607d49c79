// A real server and a real browser, for the tests and the screenshots.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const target = process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));
export const BINARY = process.env.VEILKEEP ?? join(target, "debug", "veilkeep");
/** Phones reach the table over plain HTTP, where a page has fewer powers than on localhost. */
export const PHONE_HOST = "table.test";
export const LAPTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Long, since only a failure or a loaded machine waits for it. */
const PATIENCE = Number(process.env.PATIENCE ?? 30000);

export function launch() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, "Put Chromium on the path, or name it in CHROMIUM.");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    `--host-resolver-rules=MAP ${PHONE_HOST} 127.0.0.1`,
  ];
  return chromium.launch({ executablePath, args });
}

const BROKEN = /^(WebSocket connection to .* failed|Failed to load resource: net::ERR_)/;

/** A server with a campaign of its own, and the screens that are opened on it. */
export class Table {
  folder = mkdtempSync(join(tmpdir(), "veilkeep-"));
  port = 0;
  contexts = [];
  /** Console errors and uncaught exceptions from every page. */
  errors = [];
  forgiven = [];

  /** `scene` is an example's name, or a scene file's text. */
  static async open(browser, scene, { seed = 1 } = {}) {
    const table = Object.assign(new Table(), { browser, seed });
    if (scene?.includes("\n")) writeFileSync(join(table.folder, "scene.toml"), scene);
    await table.start(scene?.includes("\n") ? "scene.toml" : scene);
    return table;
  }

  async start(scene) {
    const args = [
      "serve",
      scene ?? [],
      "--no-open",
      "--json",
      "--port",
      this.port,
      "--seed",
      this.seed,
      "--host",
      PHONE_HOST,
    ];
    const options = { cwd: this.folder, env: { ...process.env, VEILKEEP_HOME: this.folder } };
    this.process = spawn(BINARY, args.flat().map(String), options);
    const [line] = await once(createInterface(this.process.stdout), "line");
    const { link, port, token, error } = JSON.parse(line);
    assert(!error, error?.message);
    Object.assign(this, { link, port, token });
  }

  async kill() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  /** Kills the server and starts it again, and waits for `pages` to notice both. */
  async restart(...pages) {
    this.forgive(BROKEN);
    await this.kill();
    for (const page of pages) await connection(page, "dropped");
    await this.start();
    for (const page of pages) await connection(page, "online");
  }

  /** Takes one screen off the network while `meanwhile` runs. */
  async cutOff(page, meanwhile) {
    this.forgive(BROKEN);
    await page.context().setOffline(true);
    await page.evaluate(() => window.socket.onclose());
    await connection(page, "dropped");
    await meanwhile();
    await page.context().setOffline(false);
    await connection(page, "online");
  }

  /** Allows the browser's own reports of what a test breaks on purpose. */
  forgive(pattern) {
    this.forgiven.push(pattern);
  }

  async close() {
    await Promise.all(this.contexts.map((context) => context.close()));
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  /** Calls a JSON route as the GM. */
  async api(route, body) {
    const headers = { authorization: `Bearer ${this.token}`, "content-type": "application/json" };
    const request = { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) };
    const response = await fetch(`http://127.0.0.1:${this.port}/api/${route}`, request);
    const answer = await response.json();
    assert(response.ok, answer.error?.message);
    return answer;
  }

  async scene() {
    return (await this.api("state")).scene;
  }

  /** The GM's whole log. */
  async log() {
    return (await this.api("log?last=10000")).events.map((event) => event.text).join("\n");
  }

  /** Plays each line as a move of its own, to set a scene up. */
  async play(...lines) {
    for (const line of lines) {
      await this.api("moves", { id: crypto.randomUUID(), revision: (await this.api("state")).revision, lines: [line] });
    }
  }

  /** Has the program take `turns` turns, for players and NPCs alike. */
  async autoplay(turns) {
    for (let turn = 0; turn < turns; turn++) {
      const { desk, view } = await this.scene();
      await this.play(view.next ? `auto ${desk.who}` : "end round");
    }
  }

  /** Ends a War's Activations until it is `who`'s. */
  async skipTo(who) {
    while ((await this.scene()).view.next !== who) await this.play("next");
  }

  async screen(link, device) {
    const context = await this.browser.newContext({ reducedMotion: "reduce", ...device });
    context.setDefaultTimeout(PATIENCE);
    // So that a test can break the connection.
    await context.addInitScript(() => {
      window.WebSocket = class extends WebSocket {
        constructor(address) {
          super(address);
          window.socket = this;
        }
      };
    });
    this.contexts.push(context);
    return this.tab(context, link);
  }

  async tab(context, link) {
    const page = await context.newPage();
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.on("pageerror", (error) => this.errors.push(error.stack));
    await page.goto(link);
    await connection(page, "online");
    return page;
  }

  gm(device = LAPTOP) {
    return this.screen(this.link, device);
  }

  /** A screen at `seat`: `tv`, or `player:` and an id. */
  async seat(seat, device = PHONE) {
    const { path } = (await this.api("seats")).seats.find((entry) => entry.seat === seat);
    return this.screen(`http://${PHONE_HOST}:${this.port}${path}`, device);
  }
}

export const connection = (page, state) => page.locator(`:root[data-connection=${state}]`).waitFor();

/** Tries `check` until it stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits until the page has no move on its way. */
export const settled = (page) => page.locator("main[aria-busy=false]").waitFor();

/** Waits until the page shows the table as it now is. */
export async function current(page) {
  const revisions = async () => {
    const [{ app }, { call }] = [await import("/js/app.js"), await import("/js/server.js")];
    return [(await call("state")).revision, app.state.revision];
  };
  await eventually(async () => assert.equal(...(await page.evaluate(revisions))));
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" }).first();
export const region = (page, name) => page.getByRole("region", { name });
export const tray = (page) => region(page, "Dice on the table");
export const token = (page, name) => button(page.locator(".map > svg"), new RegExp(`^${name},`));
export const shows = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();

const lastTaps = new WeakMap();

/** Presses a control as a person would: with a finger on a phone, and not so soon that it is a double tap. */
export async function press(control) {
  const page = control.page();
  await current(page);
  await sleep(Math.max(0, (lastTaps.get(page) ?? 0) + 305 - Date.now()));
  const watch = (request) => request.url().includes("/api/moves") && (moved = true);
  let moved = false;
  page.on("request", watch);
  await (page.viewportSize().width === PHONE.viewport.width ? control.tap() : control.click());
  const at = Date.now();
  await settled(page);
  page.off("request", watch);
  lastTaps.set(page, moved || (await page.locator("dialog").count()) ? at : 0);
}

/** Presses buttons by their names. */
export async function tap(scope, ...names) {
  for (const name of names) await press(button(scope, name));
}

/** Takes the suggested choice until the dice have left the table, and tells how many taps that took. */
export async function finishRoll(page) {
  let taps = 0;
  for (; await tray(page).count(); taps++) await press(tray(page).locator(".primary"));
  return taps;
}

/** The pixel at which the map draws a point. */
export async function pixelAt(page, point) {
  const box = await page.locator(".map > svg").boundingBox();
  const [x, y] = await page.evaluate(async (point) => (await import("/js/camera.js")).toScreen(point), point);
  return [box.x + x, box.y + y];
}

/** Drags from one point of the field to another, and runs `midway` before letting go. */
export async function drag(page, from, to, midway) {
  await current(page);
  const [start, end] = [await pixelAt(page, from), await pixelAt(page, to)];
  await page.mouse.move(...start);
  await page.mouse.down();
  await page.mouse.move(...end, { steps: 2 });
  await midway?.();
  await page.mouse.up();
  await settled(page);
}
