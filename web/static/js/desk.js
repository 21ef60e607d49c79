// Where moves are made: what the scene asks, and one character's actions, sheet and advice.

import { advicePanel, advisedPanel } from "./advice.js";
import { app, changing, isGm } from "./app.js";
import { trayPanel } from "./dice.js";
import { h } from "./dom.js";
import { keyOf } from "./draft.js";
import { tile } from "./figure.js";
import { closeForm, focus, formPanel, previewOf } from "./form.js";
import { icon } from "./icons.js";
import { formButton, formGroups, openPanel } from "./menu.js";
import { play } from "./moves.js";
import { load, onState } from "./server.js";
import { openViewOf } from "./sharing.js";
import { sentence } from "./side.js";
import { strifeLine, vitals } from "./vitals.js";
import { bringIntoView, button, capital, iconButton, panels, percent, prose, tabs, tags } from "./widgets.js";
import { create } from "./workshop/shelf.js";

const RULINGS = ["Secrets", "Changes"];
let tab = "act";
let showMore = false;

// The desk follows the turn, except while the GM is working on someone else within it.
onState.add((old) => {
  const [before, now] = [old?.scene, app.state?.scene];
  if (before?.desk?.who === now?.desk?.who && before?.title === now?.title) return;
  app.selected = null;
  if (tab !== "advice") tab = "act";
  if (!document.activeElement?.matches("form input")) closeForm();
});

/** Whose desk is shown. @param {Scene} scene */
export const deskOwner = (scene) =>
  (isGm() && scene.view.characters.some(({ id }) => id === app.selected) ? app.selected : null) ?? scene.desk?.who;

/** @param {string} id */
export function select(id) {
  app.selected = id;
  closeForm();
}

/** @param {Prompt} prompt @param {number} place */
function promptPanel({ text, pressing, forms }, place) {
  const [only] = forms;
  if (!only && !pressing) return h("p.alert", { key: text, role: "status" }, text);
  const inline = pressing && place === 0 && forms.length === 1 && (only.rolls || only.asks.length > 0);
  const face = (/** @type {Form} */ form) => [
    h("span", null, form.label),
    form.hint && h("small", null, prose(form.hint)),
  ];
  const look =
    forms.length === 1 && focus.key !== keyOf(only) ? { class: "primary", "data-key": "p" } : { class: "option" };
  return h(
    "section.prompt",
    {
      key: only ? keyOf(only) : text,
      class: pressing && "pressing",
      "aria-label": text,
      drawn: place === 0 && Boolean(only) && bringIntoView,
    },
    h("h3", null, text),
    inline
      ? formPanel(only)
      : only && [
          h(
            ".row",
            null,
            forms.map((form) => formButton(form, look, face(form))),
          ),
          openPanel(forms),
        ],
  );
}

/** Each stance, with the chance that it gives the check in hand. @param {Form[]} stances @param {Form | undefined} check @param {string} [held] */
function stanceRow(stances, check, held) {
  const chances = new Map(check?.rolls ? previewOf(check).preview?.outlook?.after : []);
  /** @param {Form} form */
  const stance = (form) => {
    const ring = form.line.split(" ").pop() ?? "";
    const chance = chances.get(form.line);
    const face = [
      icon(ring),
      h("span", null, form.label),
      // The GM's row keeps its height while the chances are on their way.
      (isGm() || chances.size > 0) && h("small", null, chance === undefined ? "\u00a0" : percent(chance)),
    ];
    return formButton(form, { class: `stance ${ring}`, "aria-pressed": ring === held }, face);
  };
  const hint = stances.find((form) => form.line.endsWith(` ${held}`))?.hint;
  return h(
    ".group",
    { key: "stance" },
    h("h3", null, "Stance ", h("small", null, hint)),
    h(".stances", null, stances.map(stance)),
    openPanel(stances),
  );
}

/** @param {Scene} scene @param {Desk} desk @returns {Content} */
function actions(scene, desk) {
  const of = (/** @type {string} */ group) => desk.forms.filter((form) => form.group === group);
  const main = desk.forms.filter((form) => !["Stance", "Auto", "More", "Done", ...RULINGS].includes(form.group));
  const isHeldUp = scene.prompts.some((prompt) => prompt.pressing);
  const usual = isHeldUp || main[0]?.closed ? undefined : main[0];
  focus.usual = usual;
  const card = scene.view.characters.find(({ id }) => id === desk.who);
  const check = desk.forms.find((form) => keyOf(form) === focus.key) ?? usual;
  if (main.length === 0)
    return h("p.faint", null, scene.over ? "The scene has ended." : `${desk.name} is not in the scene.`);
  return [
    card && "stance" in card && stanceRow(of("Stance"), check, card.stance),
    advisedPanel(),
    formGroups(main, usual),
    card &&
      "at" in card &&
      card.id === scene.view.next &&
      Boolean(card.reach) &&
      of("Done").some((form) => !form.closed) &&
      !usual &&
      !focus.key &&
      h("p.faint", { key: "hint" }, h("small", null, "To move, drag the token on the map.")),
    showMore && formGroups(of("More")),
    h(
      ".row",
      { key: "foot", class: of("Done").length > 0 && "foot" },
      of("Done").map((form) => formButton(form, { class: "strong grow", "data-key": "n" })),
      button(showMore ? "Fewer actions" : "More actions", () => (showMore = !showMore), {
        class: "link",
        "aria-expanded": showMore,
      }),
    ),
    openPanel(of("Done")),
  ];
}

/** @param {Desk} desk @returns {Content} */
function sheet({ dossier, name }) {
  const group = (/** @type {[string, Figure[]]} */ [title, figures]) =>
    figures.length > 0 &&
    h(
      ".group",
      null,
      h("h3", null, title),
      h(
        ".tiles",
        null,
        figures.map((figure) => tile(figure, name)),
      ),
    );
  return [dossier.figures.map(group), panels([dossier.facts])];
}

/** @param {Scene["view"]} view @param {Card | Token} character */
function turnOf(view, character) {
  if ("dice" in view && view.dice?.who === character.id) return "Rolling";
  if (view.next !== character.id) return "acted" in character && character.acted && "Has acted";
  if (!isGm()) return "Your turn";
  return "at" in character ? "Active" : "Up next";
}

/** @param {Scene} scene @param {Desk} desk */
function characterPanel(scene, desk) {
  /** @type {[string, string, string?][]} */
  const views = [
    ["act", "Act"],
    ["sheet", "Sheet", "s"],
    ["advice", "Advice", "v"],
  ];
  if (isGm()) views.push(["rulings", "Rulings"]);
  const character = scene.view.characters.find(({ id }) => id === desk.who);
  const auto = desk.forms.find((form) => form.group === "Auto");
  const isRolling = "dice" in scene.view && scene.view.dice;
  const turn = character && !scene.over && turnOf(scene.view, character);
  /** @type {Record<string, () => Content>} */
  const bodies = {
    act: () => !isRolling && actions(scene, desk),
    sheet: () => sheet(desk),
    advice: () =>
      advicePanel(
        scene,
        desk,
        changing(() => (tab = "act")),
      ),
    rulings: () => formGroups(desk.forms.filter((form) => RULINGS.includes(form.group))),
  };
  const playTurn =
    auto &&
    button([icon("auto"), "Auto"], () => play({ lines: [auto.line] }), {
      class: !character?.player && "strong",
      title: auto.hint,
      "aria-label": `Auto: play ${desk.name}'s turn`,
      "data-key": "a",
    });
  return h(
    "section.character",
    { key: desk.who, "aria-label": `${desk.name}'s desk` },
    h(
      ".row.spread",
      null,
      h("h2.grow", null, capital(desk.name), " ", turn && h("span.tag.accent", null, turn)),
      !isGm() && character && "stance" in character && strifeLine(character),
      isGm() && character?.player && iconButton("seen", `See what ${desk.name} sees`, () => openViewOf(desk)),
      playTurn,
    ),
    !isGm() &&
      character &&
      "stance" in character &&
      character.marks.length > 0 &&
      h("p.marks", null, tags(character.marks)),
    character && "at" in character && vitals(character),
    tabs("Desk", views, tab, (value) => (tab = value)),
    bodies[tab](),
  );
}

/** @param {Scene} scene */
const whatNext = ({ rules }) =>
  h(
    "section.prompt",
    { key: "next", "aria-label": "What next" },
    h("h3", null, "The scene is over, and saved."),
    h(
      ".row",
      null,
      button("Prepare the next scene", () => create({ scene: rules }), { class: "strong" }),
      h("a.link", { href: "#" }, "Recaps and other scenes"),
    ),
  );

/** @param {Scene} scene */
export function deskRegion(scene) {
  const who = deskOwner(scene);
  focus.usual = undefined;
  /** @type {import("./server.js").Slot<Desk> | null} */
  const other = who && who !== scene.desk?.who ? load("desk", "desk", { query: { who } }) : null;
  const desk = other ? (other.value ?? (other.stale?.who === who ? other.stale : null)) : scene.desk;
  const tray = "dice" in scene.view && scene.view.dice;
  const latest = scene.log.events.filter((event) => !["detail", "lesson"].includes(event.weight)).slice(-2);
  return h(
    ".desk",
    { key: "desk" },
    scene.desk &&
      h(
        "p.latest",
        { "aria-hidden": true },
        latest.map((event) => h("span", null, sentence(event))),
      ),
    tray && trayPanel(tray, isGm() || tray.who === scene.desk?.who),
    scene.prompts.map(promptPanel),
    isGm() && scene.over && whatNext(scene),
    !scene.desk &&
      app.state?.seat.startsWith("player:") &&
      h("p.alert", null, "Your character is not in this scene. To play another, ask the GM for their code."),
    desk ? characterPanel(scene, desk) : isGm() && !other && h("p.faint", null, "Pick a character to see their sheet."),
  );
}
