// Beside the editor: what is wrong, how the scene is likely to go, and ways to change that.

import { app, changing, notify } from "../app.js";
import { h, typed } from "../dom.js";
import { proposals } from "../forecast.js";
import { exclusively } from "../moves.js";
import { call, load } from "../server.js";
import { button, chanceSlider, percent, prose, whenReady } from "../widgets.js";
import { options } from "./controls.js";
import { INTRIGUE } from "./entries.js";
import { focusOn } from "./fields.js";
import { adopt, change, editor, save, valueAt } from "./file.js";
import { placement } from "./placement.js";
import { castWith, choicesOf, entriesOf, nameOf, sections } from "./shapes.js";

let wanted = 65;
/** The revision that the balancer was asked about, and the chance that it was asked for. */
let asked = "";
let proposed = { revision: "", summary: "" };
/** The spirit to propose an encounter with, once the GM has chosen. An empty one is any from the packs. @type {string | null} */
let chosen = null;

/** @param {Fault[]} faults */
function problems(faults) {
  /** @param {Fault} fault */
  const entry = ({ message, path, line }) => {
    const inEntry = path.length > 1 && sections().some(([key]) => key === path[0]);
    const go = () => {
      if (editor.at[0] !== "text") editor.at = inEntry ? path.slice(0, 2) : [];
      focusOn(path.slice(0, inEntry ? 3 : 1));
    };
    const where =
      editor.at[0] === "text" || !editor.sheet?.values ? line && `Line ${line}` : inEntry && nameOf(path.slice(0, 2));
    return h(
      "li",
      null,
      button([where && h("strong", null, where), h("span", null, prose(message))], go, { class: "problem" }),
    );
  };
  return h(".group", null, h("h3", null, "To mend"), h("ul.problems", null, faults.map(entry)));
}

/** @param {Sheet | null} sound */
function difficulties(sound) {
  const view = sound?.view;
  /** @param {Track} track */
  const row = ({ label, difficulty, momentum }) =>
    h(
      "li.odds",
      null,
      h(
        ".grow",
        null,
        h("strong", null, label),
        h(
          "small",
          null,
          difficulty?.terms?.map(([amount, reason]) => `${amount} ${reason}`).join(" + "),
          momentum.value > 0 && `, with a head start of ${momentum.value}`,
        ),
      ),
      h("b.chance", null, difficulty?.value),
    );
  return (
    view &&
    "objectives" in view &&
    view.objectives.length > 0 &&
    h(
      ".group",
      { class: sound !== editor.sheet && "stale" },
      h("h3", null, "Difficulties"),
      h("ul.advice", null, view.objectives.map(row)),
    )
  );
}

/** @param {Sheet} sheet */
function forecast({ file, revision }) {
  /** @type {import("../server.js").Slot<Outcome | null>} */
  const slot = load(`forecast of ${file}`, "workshop/forecast", { query: { file, revision } });
  const isCurrent = editor.unsaved.length === 0 && Boolean(slot.value);
  /** @param {Outcome} outcome */
  const show = ({ party, length }) =>
    h(
      "p.headline",
      { "aria-busy": !isCurrent },
      h("b", null, isCurrent ? percent(party.chance) : "…"),
      h("span", null, `that ${party.wish}`, isCurrent && h("small", null, ` Usually decided in ${length}.`)),
    );
  return h(
    ".group",
    { "aria-live": "polite" },
    h("h3", null, "Forecast"),
    whenReady(
      { failure: slot.failure, value: slot.failure ? undefined : (slot.value ?? slot.stale ?? undefined) },
      show,
    ),
  );
}

/** @param {Sheet} sheet */
function balancer({ file, revision }) {
  /** @param {Balance & { proposals: { edits: Change[] }[] }} balance */
  const show = (balance) =>
    proposals(balance, (commands) => {
      const picked = /** @type {{ edits?: Change[] } | undefined} */ (
        balance.proposals.find((one) => one.commands === commands)
      );
      for (const { path, value } of picked?.edits ?? []) change(path, value);
      asked = "";
    });
  return (
    asked === `${revision} ${wanted}` &&
    editor.unsaved.length === 0 &&
    whenReady(load("prepared balance", "workshop/balance", { query: { file, revision, chance: wanted / 100 } }), show)
  );
}

/** @param {Sheet} sheet */
function generator({ schema }) {
  const places = choicesOf(schema?.properties?.place ?? {}) ?? [];
  const place = String(valueAt(["place"]) ?? places[0][0]);
  const spirits = castWith("kind", "spirit");
  // A proposal marks its own spirit as fresh, and asking again should draw another.
  const own = spirits.find(
    (id) => !valueAt(["characters", id, "fresh"]) && valueAt(["characters", id, "present"]) !== false,
  );
  const spirit = chosen === "" || spirits.includes(chosen ?? "") ? chosen : (own ?? "");
  const propose = () =>
    exclusively(async () => {
      await save();
      const { file, revision } = editor.sheet ?? {};
      const hadEncounter = entriesOf(valueAt(["objectives"])).length > 0;
      /** @type {Sheet} */
      const sheet = await call("workshop/generate", {
        body: { file, revision, place, chance: wanted / 100, spirit: spirit || null },
      });
      if (editor.file !== file) return;
      adopt(sheet);
      editor.at = [];
      proposed = { revision: sheet.revision, summary: sheet.summary ?? "" };
      if (hadEncounter) notify("Undo brings the earlier encounter back.", false);
    });
  const onchange = changing((/** @type {Event} */ event) => change(["place"], typed(event)));
  const hasParty = castWith("kind", "mortal").length > 0;
  return h(
    ".group",
    { key: "generator" },
    h("h3", null, "Let Veilkeep propose one"),
    h(
      "small",
      null,
      hasParty
        ? `A spirit, objectives, omens and a complication that give the party ${wanted}%.`
        : "Add the party first.",
    ),
    h(
      ".row",
      null,
      h("select", { "aria-label": "Where it happens", value: place, onchange }, options(places)),
      spirits.length > 0 &&
        h(
          "select.grow",
          {
            "aria-label": "With which spirit",
            value: spirit,
            onchange: changing((/** @type {Event} */ event) => (chosen = typed(event))),
          },
          h("option", { value: "" }, "Any ready spirit"),
          spirits.map((id) => h("option", { value: id }, nameOf(["characters", id]))),
        ),
      button(app.busy ? "Thinking…" : "Propose an encounter", propose, {
        class: "propose strong",
        disabled: !hasParty || app.busy,
      }),
    ),
    proposed.revision === editor.sheet?.revision && h("p.outcome", { role: "status" }, proposed.summary),
  );
}

/** @param {Sheet} sheet @returns {Content} */
export function outlook(sheet) {
  const isIntrigue = sheet.rules === INTRIGUE;
  const isEmpty = sheet.values && !sheet.pack && valueAt(["characters"]) === undefined;
  const faults = sheet.faults.filter((fault) => !(isEmpty && fault.path.join() === "characters"));
  if (sheet.pack || !sheet.values)
    return faults.length > 0
      ? problems(faults)
      : h("p.faint", null, "This pack is sound. Each new scene of its game can draw on it.");
  const hasContest = isIntrigue
    ? entriesOf(sheet.state?.objectives).length > 0
    : ["holy", "unholy"].every((side) => castWith("side", side).length > 0);
  const canForecast = sheet.state && hasContest;

  const ask = () => save().then(changing(() => (asked = `${editor.sheet?.revision} ${wanted}`)));
  return [
    faults.length > 0 && problems(faults),
    canForecast
      ? forecast(sheet)
      : faults.length === 0 &&
        h("p.faint", null, `A forecast appears here once there ${isIntrigue ? "are objectives" : "are two sides"}.`),
    isIntrigue ? difficulties(editor.sound) : placement(),
    (canForecast || isIntrigue) &&
      h(
        ".group",
        { key: "balance" },
        h("h3", null, "The chance that you want"),
        h(
          ".slider",
          null,
          chanceSlider(wanted, (value) => (wanted = value)),
          canForecast ? button(`Aim for ${wanted}%`, ask) : h("b", null, `${wanted}%`),
        ),
        canForecast && balancer(sheet),
      ),
    isIntrigue && generator(sheet),
  ];
}
