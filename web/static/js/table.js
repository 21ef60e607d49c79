// The table's page: its bar, and its regions for this seat.

import { app, isGm, openDialog, prefer } from "./app.js";
import { deskRegion } from "./desk.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { intrigueRegions } from "./intrigue.js";
import { play } from "./moves.js";
import { openRules } from "./rules.js";
import { openSharing } from "./sharing.js";
import { sideRegion } from "./side.js";
import { warRegions } from "./war.js";
import { button, iconButton, tags } from "./widgets.js";

const SHORTCUTS = [
  ["P", "The highlighted button: roll, keep, begin"],
  ["A", "Have the program play this turn"],
  ["N", "End the round, or the Activation"],
  ["1 to 9", "Pick a character"],
  ["U, R", "Undo and redo. Ctrl+Z and Ctrl+Shift+Z work too"],
  ["S, V", "The sheet, and advice"],
  ["L, F", "The log, and the forecast"],
  ["B", "The rules, to browse or search"],
  ["M", "The map's ruler"],
  ["/", "The command bar, where Tab completes a word"],
  ["Arrows", "On a token, plan a move. Page Up and Page Down change its height, and Enter makes it"],
];

const showShortcuts = () =>
  openDialog("Keyboard shortcuts", () => [
    h(
      "dl.shortcuts",
      null,
      SHORTCUTS.map(([keys, does]) => [h("dt", null, h("kbd", null, keys)), h("dd", null, does)]),
    ),
    h("p.faint", null, "Hover over a number, or tap it, for its reasons and to change it."),
  ]);

export function themeButton() {
  const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  return iconButton("theme", `Use the ${other} theme`, () => prefer("theme", other));
}

/** @param {"undo" | "redo"} line @param {string} label @param {string | null} what */
const historyButton = (line, label, what) =>
  button([icon(line), h("span", null, label, what && h("small", null, what))], () => play({ lines: [line] }), {
    class: "bare history",
    title: what,
    disabled: !what,
    "data-key": line[0],
  });

/** @param {Scene} scene */
function bar({ title, view, gm }) {
  return h(
    "header.masthead",
    { key: "bar" },
    gm && h("a.bare", { href: "#", "aria-label": "Home", title: "Home" }, icon("veil")),
    h(".title", null, h("h1", null, title), h("p", null, h("span.when", null, view.when), tags(view.marks))),
    gm && [
      historyButton("undo", "Undo", gm.undo),
      historyButton("redo", "Redo", gm.redo),
      button([icon("share"), h("span", null, "Players")], openSharing, { class: "bare" }),
      button([icon("rules"), h("span", null, "Rules")], openRules, {
        class: "bare rulebook",
        "aria-label": "Rules",
        "data-key": "b",
      }),
    ],
    themeButton(),
    gm && iconButton("help", "Keyboard shortcuts", showShortcuts, { "data-key": "?", class: "bare keyboard" }),
  );
}

/** @param {Scene} scene @returns {Content} */
export function tablePage(scene) {
  const { view } = scene;
  const regions = "objectives" in view ? intrigueRegions({ ...scene, view }) : warRegions({ ...scene, view });
  const seat = isGm() ? "gm" : scene.desk ? "player" : "watcher";
  return [
    bar(scene),
    h(
      "main.table",
      { key: "table", class: seat, "aria-busy": app.busy },
      h(".board", { tabindex: 0, role: "group", "aria-label": "The scene" }, regions),
      deskRegion(scene),
      sideRegion(scene),
    ),
  ];
}
