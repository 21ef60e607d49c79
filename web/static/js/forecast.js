// The GM's look ahead: the party's chance through the scene, how it may end, and what would change that.

import { h } from "./dom.js";
import { play } from "./moves.js";
import { load, reload } from "./server.js";
import { button, capital, chanceSlider, meter, percent, whenReady } from "./widgets.js";

const [WIDTH, HEIGHT, LEFT, FOOT] = [320, 150, 34, 20];
let wanted = 65;
let asked = 0;

/** @param {Foresight} foresight */
function historyChart({ history, unit }) {
  const last = Math.max(1, history[history.length - 1].move);
  const x = (/** @type {number} */ move) => LEFT + ((WIDTH - LEFT - 8) * move) / last;
  const y = (/** @type {number} */ chance) => 8 + (HEIGHT - FOOT - 8) * (1 - chance);
  const path = history.map(({ move, chance }, place) => `${place ? "L" : "M"}${x(move)} ${y(chance)}`).join("");
  const starts = history.filter((point, place) => point.round !== history[place - 1]?.round);
  const labelled = starts.filter((_, place) => place % Math.ceil(starts.length / 4) === 0);
  const now = history[history.length - 1];
  const told = starts.map(({ round, chance }) => `${unit} ${round}: ${percent(chance)}`).join(", ");
  return h(
    "svg.chart",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `The party's chance so far. ${told}. Now ${percent(now.chance)}.`,
    },
    [0, 0.5, 1].map((level) => [
      h("path.rule", { d: `M${LEFT} ${y(level)}H${WIDTH}` }),
      h("text", { x: 0, y: y(level) + 4 }, percent(level)),
    ]),
    labelled.map(({ move, round }) =>
      h("text", { x: Math.min(x(move), WIDTH - 48), y: HEIGHT - 3 }, `${unit} ${round}`),
    ),
    h("path.area", { d: `${path}V${y(0)}H${x(history[0].move)}z` }),
    h("path.trend", { d: path }),
    h("circle", { cx: x(now.move), cy: y(now.chance), r: 4 }),
  );
}

/** A panel of the forecast, whose rows are a name, perhaps a fate, a bar, its chance and its interval. @param {Panel} panel */
function bars({ title, rows }) {
  const words = (/** @type {Cell[]} */ cells) => cells.map((cell) => ("text" in cell ? cell.text[0].trim() : ""));
  /** @param {Cell[]} row */
  const line = (row) => {
    const bar = row.find((cell) => "bar" in cell);
    if (!bar) return h("small", null, words(row));
    const [labels, [chance, interval]] = [
      words(row.slice(0, row.indexOf(bar))),
      words(row.slice(row.indexOf(bar) + 1)),
    ];
    const what = labels.pop() ?? "";
    return [
      labels[0] && h("strong", null, labels[0]),
      h(
        "p.fate",
        { title: interval },
        h("span", null, capital(what)),
        meter(bar.bar[0], bar.bar[1], "good"),
        h("span", null, chance),
      ),
    ];
  };
  return rows.length > 0 && h(".fates", null, title && h("h3.heading", null, title), rows.map(line));
}

/** @param {Balance} balance @param {(commands: string[]) => unknown} apply @returns {Content} */
export function proposals({ proposals, chance, wanted }, apply) {
  if (proposals.length === 0)
    return h(
      "p.faint",
      null,
      Math.abs(chance - wanted) < 0.05 ? "The scene is near that already." : "No small change comes near that.",
    );
  const entry = (/** @type {Balance["proposals"][0]} */ { changes, commands, chance }) =>
    h(
      "li.odds",
      null,
      h("span.grow", null, changes.join(", and ")),
      h("b.chance", null, percent(chance)),
      button("Apply", () => apply(commands)),
    );
  return h("ul.advice", null, proposals.map(entry));
}

function balancer() {
  /** @param {string[]} lines */
  const apply = (lines) => {
    asked = 0;
    play({ lines });
  };

  return h(
    ".group",
    null,
    h("h3", null, "Rebalance"),
    h(
      ".slider",
      null,
      chanceSlider(wanted, (value) => (wanted = value)),
      button(`Aim for ${wanted}%`, () => (asked = wanted)),
    ),
    asked === wanted &&
      whenReady(load("balance", "balance", { query: { chance: asked / 100 } }), (/** @type {Balance} */ balance) =>
        proposals(balance, apply),
      ),
  );
}

/** @param {Scene} scene @returns {Content} */
export function forecastPanel(scene) {
  /** @type {import("./server.js").Slot<Foresight>} */
  const slot = load("forecast", "forecast");
  if (slot.value && !slot.value.complete) reload("forecast");
  /** @param {Foresight} foresight */
  const show = (foresight) => {
    const party = foresight.forecast?.party;
    return h(
      ".forecast",
      { class: !slot.value && "stale", "aria-busy": !slot.value },
      party &&
        h(
          "p.headline",
          null,
          h("b", null, slot.value ? percent(party.chance) : "…"),
          h("span", null, `that ${party.wish}`),
        ),
      historyChart(foresight),
      slot.value && foresight.panels.slice(1).map(bars),
    );
  };
  return [
    slot.stale && !slot.value && !slot.failure ? show(slot.stale) : whenReady(slot, show),
    !scene.over && balancer(),
  ];
}
