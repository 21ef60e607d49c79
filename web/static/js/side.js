// Beside the table: the log, and for the GM the forecast, the scene's own moves and the command bar.

import { app, changing, isGm, openDialog } from "./app.js";
import { h, typed } from "./dom.js";
import { keyOf } from "./draft.js";
import { forecastPanel } from "./forecast.js";
import { icon } from "./icons.js";
import { formGroups } from "./menu.js";
import { attempt } from "./moves.js";
import { call, Failure, load } from "./server.js";
import { button, panels, prose, tabs } from "./widgets.js";

let tab = "log";
/** How many sentences were asked for, if more than come with the state. */
let wanted = 0;
let following = true;

/** An event's text, with dice as symbols. What people wrote themselves is shown as they wrote it. @param {LogEvent} event */
export function sentence({ rule, text }) {
  if (!/^(check|opportunity)\./.test(rule)) return text;
  // The sentences that name bare faces have no other short words.
  const hasFaces = /^(Kept|Rerolled|A bonus \w+ die shows) /.test(text);
  return prose(hasFaces ? text.replace(/(?<= )(blank|[seot]{1,2})\b/g, "`$1`") : text);
}

/** @param {Scene} scene */
function log(scene) {
  /** @type {import("./server.js").Slot<Log> | null} */
  const longer = wanted ? load("log", "log", { query: { last: wanted } }) : null;
  const { first, events } = longer?.value ?? longer?.stale ?? scene.log;
  /** @param {LogEvent} event @param {number} place */
  const entry = (event, place) =>
    h(
      "p.entry",
      { key: first + place, class: [event.weight, !event.public && "secret"] },
      !event.public && !["lesson", "turn"].includes(event.weight) && icon("unseen", "Only you see this:"),
      sentence(event),
    );
  /** @param {Event} event */
  const onscroll = ({ target }) => {
    if (target instanceof Element) following = target.scrollHeight - target.scrollTop - target.clientHeight < 40;
  };
  const drawn = (/** @type {Element} */ element) => following && element.scrollTo(0, element.scrollHeight);
  return h(
    ".log.scroll",
    { key: "log", role: "log", "aria-label": "Log", tabindex: 0, onscroll, drawn },
    first > 0 && button("Show earlier", () => (wanted = events.length + 300), { class: "link" }),
    events.map(entry),
  );
}

const bar = { line: "", problem: "", history: /** @type {string[]} */ ([]), place: 0 };

/** @param {Event} event */
async function run(event) {
  event.preventDefault();
  const line = bar.line.trim();
  if (!line) return;
  bar.place = bar.history.push(line);
  bar.problem = "";
  try {
    const answer = await call("ask", { body: { line } });
    if (answer.panels) openDialog(line, () => panels(answer.panels), true);
    else await attempt(line, { lines: [answer.move] });
    if (bar.line.trim() === line) bar.line = "";
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    bar.problem = failure.problem.message;
  }
  app.draw();
}

function commandBar() {
  /** @type {string[]} */
  const offered = (bar.line && load("complete", "complete", { query: { line: bar.line } }).value) || [];
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) {
      bar.place = Math.max(0, Math.min(bar.history.length, bar.place + step));
      bar.line = bar.history[bar.place] ?? "";
    } else if (event.key === "Tab" && !event.shiftKey && offered.length > 0 && !bar.line.endsWith(" "))
      bar.line = offered[0];
    else return;
    event.preventDefault();
  };
  const oninput = changing((/** @type {Event} */ event) => Object.assign(bar, { line: typed(event), problem: "" }));
  const words = offered.slice(0, 14).map((line) => line.trim().split(" ").pop());
  return h(
    "form.command",
    { key: "command", onsubmit: run },
    bar.problem
      ? h("p.alert.bad", { role: "alert" }, h("span", null, prose(bar.problem)))
      : words.length > 0 && h("p.offered", null, words.join("  ")),
    h("input", {
      key: "line",
      "aria-label": "Command",
      placeholder: "Type a command, or help",
      "data-key": "/",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      value: bar.line,
      oninput,
      onkeydown: changing(onkeydown),
    }),
  );
}

/** @param {Scene} scene */
export function sideRegion(scene) {
  if (!isGm())
    return h(
      "section.side",
      { key: "side", "aria-label": "The story so far" },
      h("h2.heading", null, "The story so far"),
      log(scene),
    );
  /** @type {[string, string, string?][]} */
  const views = [
    ["log", "Log", "l"],
    ["forecast", "Forecast", "f"],
    ["scene", "Scene"],
  ];
  const prompted = scene.prompts.flatMap(({ forms }) => forms.map(keyOf));
  const forms = scene.gm?.forms.filter((form) => form.group !== "At hand" && !prompted.includes(keyOf(form))) ?? [];
  return h(
    "section.side",
    { key: "side", "aria-label": "The GM's side" },
    h("h2.unseen-text", null, "The GM's side"),
    tabs("Side", views, tab, (value) => {
      tab = value;
      following = true;
    }),
    tab === "log"
      ? log(scene)
      : h(".scroll", { key: tab, tabindex: 0 }, tab === "forecast" ? forecastPanel(scene) : formGroups(forms)),
    commandBar(),
  );
}
