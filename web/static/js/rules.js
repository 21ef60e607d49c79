// The rules reference of the game on the table: all of it to search, or the one rule behind a refusal.

import { app, changing, openDialog } from "./app.js";
import { h, typed } from "./dom.js";
import { load } from "./server.js";
import { prose, whenReady } from "./widgets.js";

/** @param {Panel} rule @returns {string[][]} Each passage's source and text. */
const passagesOf = (rule) => rule.rows.map((row) => row.map((cell) => ("text" in cell ? cell.text[0] : "")));

/** @param {Panel} rule */
const passages = (rule) =>
  passagesOf(rule).map(([source, text]) => h("p", null, h("span.tag", null, source), " ", prose(text)));

/** @param {string} line @param {(rules: Panel[]) => Content} show */
const withRules = (line, show) =>
  whenReady(load("rules", "ask", { body: { line } }), (/** @type {{ panels: Panel[] }} */ { panels }) => show(panels));

/** @param {string} id */
export const explainRule = (id) =>
  openDialog(`The rule ${id}`, () => withRules(`rules ${id}`, ([rule]) => passages(rule)));

/** The rules that have every word, with those that are named for one first. @param {Panel[]} rules @param {string} sought */
function matching(rules, sought) {
  const words = sought.toLowerCase().match(/\S+/g) ?? [];
  const found = rules.filter((rule) => {
    const text = `${rule.title} ${passagesOf(rule).join(" ")}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const isNamed = (/** @type {Panel} */ { title }) => Number(words.some((word) => title.includes(word)));
  return found.sort((one, other) => isNamed(other) - isNamed(one));
}

export function openRules() {
  let sought = "";
  const everyRule = `rules ${app.state?.scene?.rules}`;
  const oninput = changing((/** @type {Event} */ event) => (sought = typed(event)));
  /** @param {Panel[]} rules */
  const list = (rules) => {
    const found = matching(rules, sought);
    return [
      h(
        "small",
        { role: "status" },
        found.length ? `${found.length} of ${rules.length} rules` : "No rule has all of that.",
      ),
      found.map((rule) => h("article", { key: rule.title }, h("h3", null, rule.title), passages(rule))),
    ];
  };
  const search = { type: "search", "aria-label": "Search the rules", placeholder: "Search the rules", autofocus: true };
  const body = () => [
    h("input", { ...search, value: sought, oninput }),
    h(".rules", { key: sought, role: "group", "aria-label": "Rules found", tabindex: 0 }, withRules(everyRule, list)),
  ];
  openDialog("Rules", body, true);
}
