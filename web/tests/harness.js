// A real server and a real browser, for the tests and the screenshots.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const target = process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));
export const BINARY = process.env.VEILKEEP ?? join(target, "debug", "veilkeep");
/** Phones reach the table over plain HTTP, where a page has fewer powers than on localhost. */
export const PHONE_HOST = "table.test";
export const LAPTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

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

/** A server with a campaign of its own, and the screens that are opened on it. */
export class Table {
  folder = mkdtempSync(join(tmpdir(), "veilkeep-"));
  port = 0;
  contexts = [];
  /** Console errors and uncaught exceptions from every page. */
  errors = [];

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

  /** Plays each line as a move of its own, to set a scene up. */
  async play(...lines) {
    for (const line of lines) {
      await this.api("moves", { id: crypto.randomUUID(), revision: (await this.api("state")).revision, lines: [line] });
    }
  }

  async screen(link, device) {
    const context = await this.browser.newContext({ reducedMotion: "reduce", ...device });
    context.setDefaultTimeout(15000);
    this.contexts.push(context);
    return this.tab(context, link);
  }

  async tab(context, link) {
    const page = await context.newPage();
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.on("pageerror", (error) => this.errors.push(error.stack));
    await page.goto(link);
    await page.locator(":root[data-connection=online]").waitFor();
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

/** Waits until the page has no move on its way. */
export const settled = (page) => page.locator("main[aria-busy=false]").waitFor();

const lastTaps = new WeakMap();

/** Presses a button by its name, as a person would: not so soon after the last that it is a double tap. */
export async function tap(scope, name) {
  const page = scope.page?.() ?? scope;
  await page.waitForTimeout(Math.max(0, (lastTaps.get(page) ?? 0) + 310 - Date.now()));
  await scope
    .getByRole("button", { name, exact: typeof name === "string" })
    .first()
    .click();
  lastTaps.set(page, Date.now());
  await settled(page);
}
