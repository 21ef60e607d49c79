// The GM's home page: carry on, start something, or look over the campaign.

import { app, changing, closeDialog, openDialog } from "./app.js";
import { h, typed } from "./dom.js";
import { icon } from "./icons.js";
import { caughtUp, exclusively } from "./moves.js";
import { address, call, load, reload } from "./server.js";
import { themeButton } from "./table.js";
import { button, capital, iconButton, whenReady } from "./widgets.js";
import { preparedShelf } from "./workshop/shelf.js";

/** @param {string} scene @param {boolean} [restart] */
const open = (scene, restart) =>
  exclusively(async () => {
    await caughtUp((await call("open", { body: { scene, restart } })).revision);
    closeDialog();
    location.hash = "table";
  });

/** @param {string} action @param {string} scene @param {string} [name] */
const chore = (action, scene, name) =>
  exclusively(async () => {
    await call("scenes", { body: { action, scene, name } });
    closeDialog();
    reload("home");
  });

/** @param {SavedScene} scene */
function manage({ name: scene, title }) {
  let name = scene;
  openDialog(title, () => [
    h(
      "label.ask",
      null,
      h("span.label", null, "Name"),
      h("input", { value: name, oninput: changing((/** @type {Event} */ event) => (name = typed(event))) }),
    ),
    h(
      ".row",
      null,
      button("Rename", () => chore("rename", scene, name), { disabled: name === scene }),
      button("Copy under this name", () => chore("copy", scene, name), { disabled: name === scene }),
    ),
    h("p.faint", null, "A scene that is deleted or started again is only set aside, and can be restored."),
    h(
      ".row",
      null,
      button("Start it again", () => open(scene, true)),
      button("Delete", () => chore("delete", scene)),
    ),
  ]);
}

/** @param {number} count */
const moves = (count) => `${count} ${count === 1 ? "move" : "moves"}`;

/** @param {Home} home @param {SavedScene} scene */
function sceneRow({ games }, scene) {
  const { name, title, state } = scene;
  return h(
    "li.row.spread",
    null,
    h(
      "span.grow",
      null,
      h("strong", null, title),
      h("small", null, `${name} · ${games[scene.rules]} · ${moves(scene.moves)} · ${state}`),
    ),
    state === "deleted"
      ? button("Restore", () => chore("restore", name), { "aria-label": `Restore ${name}` })
      : [
          button("Open", () => open(name), { "aria-label": `Open ${name}` }),
          iconButton("more", `More for ${name}`, () => manage(scene)),
        ],
  );
}

/** @param {Home} home */
function examples({ games, examples, scenes }) {
  /** @param {Home["examples"][0]} example */
  const card = ({ name, title, about, rules }) => {
    const begun = scenes.some((scene) => scene.name === name && scene.state !== "deleted");
    const face = [
      h("strong", null, title),
      h("span", null, capital(about)),
      h("small", null, begun ? "Continue →" : "Start →"),
    ];
    return h(
      "li",
      { "data-game": rules },
      button(face, () => open(name), { class: "example" }),
    );
  };
  return Object.entries(games).map(([rules, game]) =>
    h(
      "section",
      null,
      h("h2.heading", null, game),
      h("ul.examples", null, examples.filter((example) => example.rules === rules).map(card)),
    ),
  );
}

/** @param {string} title @param {Content[]} items @param {string} none */
const shelf = (title, items, none) =>
  h(
    "section.shelf",
    null,
    h("h2.heading", null, title),
    items.length > 0 ? h("ul", null, items) : h("p.faint", null, none),
  );

/** @param {Home} home @returns {Content} */
function campaign(home) {
  const { roster, scenes } = home;
  const item = (/** @type {string} */ name, /** @type {string} */ text) =>
    h("li", null, h("strong", null, name), h("small", null, capital(text)));
  /** A pact is listed once, under all who share it. @param {string} kind */
  const bonds = (kind) => {
    /** @type {Map<string, string[]>} */
    const holders = new Map();
    for (const { name, bonds } of roster)
      for (const [heading, text] of bonds)
        if (heading === kind) holders.set(text, [...(holders.get(text) ?? []), name]);
    return shelf(
      kind,
      [...holders].map(([text, names]) => item(names.join(", "), text)),
      "None yet.",
    );
  };
  const cast = roster
    .filter(({ player, lasting }) => player || lasting.length > 0)
    .map(({ name, lasting, bonds }) => {
      const rest = lasting.filter((phrase) => !bonds.some((bond) => bond[1] === phrase));
      return item(name, rest.join("; ") || "Unmarked");
    });
  const download = (/** @type {string} */ label, /** @type {Record<string, string | boolean>} */ query) =>
    h("a.link", { href: address("export", query), download: true }, label);
  return h(
    ".campaign",
    null,
    h(
      "div",
      null,
      shelf(
        "Your scenes",
        [...scenes]
          .reverse()
          .sort((a, b) => Number(a.state === "deleted") - Number(b.state === "deleted"))
          .map((scene) => sceneRow(home, scene)),
        "",
      ),
      h(
        ".row",
        null,
        download("Recap", { format: "html" }),
        download("Recap for players", { format: "html", players: true }),
        download("Whole campaign", { format: "json" }),
      ),
    ),
    h(".shelves", null, shelf("Roster", cast, "Nobody yet."), ["Pacts", "Talismans and vessels", "Curses"].map(bonds)),
  );
}

/** @returns {Content} */
export function homePage() {
  /** @type {import("./server.js").Slot<Home>} */
  const slot = load("home", "home");
  const scene = app.state?.scene;
  const resume =
    scene?.gm &&
    h(
      "a.resume",
      { href: "#table", "data-game": scene.rules },
      h("small", null, scene.over ? "Look back at" : "Continue"),
      h("strong", null, scene.title),
      h("span", null, `${scene.view.when} · ${moves(scene.gm.moves)}`),
    );
  return [
    h(
      "header.hero",
      { key: "hero" },
      h(
        ".grow",
        null,
        h("h1", null, icon("veil"), "Veilkeep"),
        h("p", null, "A game master's table for encounters with spirits"),
      ),
      resume,
      themeButton(),
    ),
    h(
      "main.home",
      { key: "home", "aria-busy": app.busy },
      whenReady({ ...slot, value: slot.value ?? slot.stale }, (home) => [
        examples(home),
        preparedShelf(home),
        home.scenes.length > 0 && campaign(home),
        h("p.faint", null, `Every move is saved in ${home.campaign}`),
      ]),
    ),
  ];
}
