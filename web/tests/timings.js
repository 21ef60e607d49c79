// How long the pages take, at a usual size and at ten times it. docs/performance.md has the figures.

import { LAPTOP, launch, Table } from "./harness.js";

const LIKES = {
  "otherworldly-encounters": ["nagi", "tetsuo", "suzume", "enkai", "hibana", "snow-widow"],
  "spiritual-effects": ["ansel", "mutter", "bram", "gristle", "lirit", "nettle"],
};

function scene(rules, size) {
  const isWar = rules === "spiritual-effects";
  const lines = Array.from({ length: size }, (_, n) => [
    `characters.c${n} = { like = "${LIKES[rules][n % 6]}"${isWar ? `, at = [${(n % 2) * 14}, ${n}]` : ""} }`,
    !isWar && n % 6 === 5 ? `objectives.o${n} = { kind = "pact", target = "c${n}", pursuers = ["c${n - 1}"] }` : [],
  ]);
  return [`rules = "${rules}"`, `packs = ${isWar ? '"combatants"' : '["mortals", "spirits"]'}`, lines]
    .flat(3)
    .join("\n");
}

/** In the page: the median time from `act` until `isDone`, and then to the next frame. */
async function median([act, isDone]) {
  const [run, check] = [window.steps[act], window.steps[isDone]];
  const times = [];
  for (let turn = 0; turn < 21; turn++) {
    const began = performance.now();
    await run(turn);
    while (!check()) await new Promise((resolve) => setTimeout(resolve));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - began);
  }
  return Math.round(times.sort((a, b) => a - b)[10]);
}

async function defineSteps() {
  const [{ app }, { play }, file] = await Promise.all(
    ["app", "moves", "workshop/file"].map((name) => import(`/js/${name}.js`)),
  );
  window.steps = {
    move: (turn) => play({ lines: [turn % 2 ? "undo" : `auto ${app.state.scene.desk.who}`] }),
    moved: () => !app.busy,
    edit: (turn) => {
      file.change(["title"], `Title ${turn}`);
      return file.save();
    },
    saved: () => file.editor.unsaved.length === 0,
  };
}

const browser = await launch();
for (const rules of Object.keys(LIKES)) {
  for (const size of [6, 60]) {
    const table = await Table.open(browser, scene(rules, size));
    const page = await table.gm(LAPTOP);
    const began = performance.now();
    await page.reload();
    await page.locator("main.table").waitFor();
    const load = Math.round(performance.now() - began);
    await page.evaluate(defineSteps);
    const move = await page.evaluate(median, ["move", "moved"]);
    const upload = (body) => fetch("/api/workshop/upload?name=crowd.toml", { method: "POST", body }).then(() => {});
    await page.evaluate(upload, scene(rules, size));
    await page.evaluate(() => location.assign("#edit/crowd"));
    await page.locator(".headline[aria-busy=false]").waitFor();
    const edit = await page.evaluate(median, ["edit", "saved"]);
    console.log(`${rules}, ${size} characters: loading ${load} ms, a move ${move} ms, an edit ${edit} ms`);
    await table.close();
  }
}
await browser.close();
