// The field, drawn: its grid, Range rings, lines from casters to Targets, and the tokens.

import { changing, isGm } from "./app.js";
import { camera, distance, fit, shows, toField, toScreen, watchSize, zoom } from "./camera.js";
import { deskOwner } from "./desk.js";
import { h } from "./dom.js";
import { answerTo } from "./draft.js";
import { focus, formOnMap } from "./form.js";
import { finishMove, hand, isPressed, listeners, mayMove, nudge, pressKey, TOUCH } from "./gestures.js";
import { labels } from "./labels.js";
import { button, iconButton } from "./widgets.js";

/** How an effect stands on a Target, in words. */
export const HOLDS = {
  held: "",
  owed: "Check owed",
  waiting: "not landed",
  far: "out of Range",
  unfigured: "not figured",
};

/** With more effects than this on the field, only those that concern the chosen character are drawn in full. */
const MOST_USES = 4;

/** What the camera was last fitted to. */
let fitted = "";

/** @param {number} length */
const inches = (length) => `${Math.ceil(length * 10 - 1e-8) / 10}″`;

/** @param {number} length */
const tenths = (length) => Math.round(length * 10) / 10;

/** @param {string} kind @param {number[]} from @param {number[]} to */
function line(kind, from, to) {
  const [[x1, y1], [x2, y2]] = [from, to].map(toScreen);
  return h("line", { class: kind, x1, y1, x2, y2 });
}

/** @typedef {{ kind: string, centre: number[], radius: number, text: string }} Ring */

/** @param {Ring} ring */
function ringMark({ kind, centre, radius }) {
  const [cx, cy] = toScreen(centre);
  return h("g.ring", { class: kind }, h("circle", { cx, cy, r: radius * camera.scale }));
}

/** @param {number[]} from @param {number[]} to */
function measure(from, to) {
  const [x, y] = toScreen(to);
  const height = to[2] !== from[2] ? `, height ${tenths(to[2])}` : "";
  return h(
    "g.measure",
    null,
    line("", from, to),
    h("circle", { cx: x, cy: y, r: 5 }),
    h("text", { x, y: y - 26 }, inches(distance(from, to)) + height),
  );
}

function grid() {
  const step = [1, 5, 25, 125, 625, 3125].find((size) => size * camera.scale >= 10) ?? 3125;
  const [[left, top], [right, bottom]] = [
    [0, 0],
    [camera.width, camera.height],
  ].map(toField);
  const lines = ["", ""];
  for (let x = Math.ceil(left / step); x * step < right; x++)
    lines[x % 5 ? 0 : 1] += `M${toScreen([x * step, 0])[0]} 0v${camera.height}`;
  for (let y = Math.ceil(bottom / step); y * step < top; y++)
    lines[y % 5 ? 0 : 1] += `M0 ${toScreen([0, y * step])[1]}h${camera.width}`;
  return [
    h("path.grid", { d: lines[0] }),
    h("path.grid.major", { d: lines[1] }),
    h("text.scale", { x: 10, y: 18 }, `A square is ${step}″`),
  ];
}

/** An effect's area, and its lines to its Targets. @param {Use} use @param {Map<string, Token>} tokens @param {boolean} faint */
function useMarks(use, tokens, faint) {
  const centre = use.spot ?? tokens.get(use.caster)?.at;
  if (!centre) return { areas: [], tethers: [] };
  const kind = `${use.hostile ? "hostile" : "kindly"}${faint ? " distant" : ""}`;
  const tether = (/** @type {Use["targets"][0]} */ [id, state]) =>
    id !== use.caster && line(`tether ${kind} ${state}`, centre, tokens.get(id)?.at ?? centre);
  const areas =
    use.area === null ? [] : [{ kind: `area ${kind}`, centre, radius: use.area, text: faint ? "" : use.name }];
  return { areas, tethers: use.targets.map(tether) };
}

const tokenSize = () => Math.max(9, Math.min(18 * camera.unit, camera.scale * 0.75));

/** @param {Token} token */
function nameOf({ name, at: [, , height] }) {
  const aloft = tenths(height) === 0 ? "" : ` ${height > 0 ? "↑" : "↓"}${Math.abs(tenths(height))}″`;
  return [...name].slice(0, 18).join("") + aloft;
}

/** "The Creditor" is a C. @param {Token} token */
const initial = ({ name, status }) => (status === "defeated" ? "✕" : [...name.replace(/^(the|an?) /i, "")][0]);

/** @param {Scene<WarView>} scene @param {Token} token @param {boolean} aimed */
function tokenMark(scene, token, aimed) {
  const [x, y] = toScreen(token.at);
  const size = tokenSize();
  const isActive = scene.view.next === token.id;
  const isChosen = isActive || deskOwner(scene) === token.id;
  const [east, north, height] = token.at.map(tenths);
  const told = [
    token.name,
    token.side,
    `at ${east}, ${north}`,
    height && `height ${height}`,
    ...token.marks,
    isActive && "active",
  ];
  const reach = size * 1.25;
  return h(
    "g.token",
    {
      key: token.id,
      class: [token.side, token.status, token.unseen && "unseen", mayMove(scene, token) && "movable"],
      style: { transform: `translate(${x}px, ${y}px)` },
      "data-token": token.id,
      tabindex: 0,
      role: "button",
      "aria-label": told.filter(Boolean).join(", "),
      onkeydown: changing((/** @type {KeyboardEvent} */ event) => pressKey(scene, token, event)),
    },
    h("title", null, token.name),
    h("circle.touch", { r: TOUCH }),
    (isChosen || aimed) && h("circle.halo", { class: [isActive && "active", aimed && "aimed"], r: reach + 4 }),
    token.side === "holy"
      ? h("circle.body", { r: size })
      : h("path.body", { d: `M0 ${-reach}L${reach} 0 0 ${reach} ${-reach} 0z` }),
    h("text.initial", { style: { "font-size": `${size}px` } }, initial(token)),
  );
}

/** @param {Scene<WarView>} scene @param {Token | undefined} own */
function tools(scene, own) {
  const mover = scene.view.characters.find((token) => token.id === hand.move?.id);
  const refit = () => {
    camera.follows = true;
    fitted = "";
  };
  return [
    h(
      ".tools",
      null,
      iconButton("plus", "Zoom in", () => zoom(1.3)),
      iconButton("minus", "Zoom out", () => zoom(1 / 1.3)),
      iconButton("fit", "Show everyone", refit),
      iconButton("enlarge", "Larger map", () => (camera.large = !camera.large), { "aria-pressed": camera.large }),
      iconButton("ruler", "Ruler", () => Object.assign(hand, { measuring: !hand.measuring, ruler: null }), {
        "aria-pressed": hand.measuring,
        "data-key": "m",
      }),
      own &&
        mayMove(scene, own) && [
          iconButton("up", `${own.name} rises an inch`, () => nudge(own, [0, 0, 1])),
          iconButton("down", `${own.name} sinks an inch`, () => nudge(own, [0, 0, -1])),
        ],
    ),
    mover &&
      hand.move &&
      !isPressed() &&
      h(
        ".row.confirm",
        { role: "status" },
        button(`Move ${mover.name} ${inches(distance(mover.at, hand.move.to))}`, () => finishMove(mover), {
          class: "primary",
        }),
        button("Cancel", () => (hand.move = null)),
      ),
  ];
}

/** @param {Scene<WarView>} scene */
export function map(scene) {
  const { characters, uses } = scene.view;
  const tokens = new Map(characters.map((token) => [token.id, token]));
  const places = characters.map((token) => token.at);
  const frame = `${scene.title} ${camera.width} ${camera.height}`;
  if (!fitted.startsWith(scene.title)) camera.follows = true;
  // The view moves only when it must, so that tokens are not pulled from under a finger.
  if (camera.follows && !isPressed() && (fitted !== frame || !shows(places))) fit(places);
  fitted = frame;
  const own = tokens.get(deskOwner(scene) ?? "");
  const mover = tokens.get(hand.move?.id ?? "");
  const form = formOnMap();
  const answers = form ? form.asks.map((ask) => ({ kind: ask.kind, values: answerTo(form, ask) })) : [];
  const spots = answers
    .filter(({ kind, values }) => kind === "place" && values.length > 1)
    .map(({ values }) => [0, 1, 2].map((axis) => Number(values[axis]) || 0));
  const walker = mover ?? (own?.id === scene.view.next || isGm() ? own : undefined);
  const centre = mover === own && hand.move ? hand.move.to : own?.at;
  const concerns = (/** @type {Use} */ use) => use.caster === own?.id || use.targets.some(([id]) => id === own?.id);
  const isFaint = (/** @type {Use} */ use) => uses.length > MOST_USES && !concerns(use);
  const isAimed = (/** @type {Token} */ token) => answers.some(({ values }) => values.includes(token.id));
  const rank = (/** @type {Token} */ token) =>
    token === own ? 0 : token.id === scene.view.next || isAimed(token) ? 1 : 2;
  const marks = uses.map((use) => useMarks(use, tokens, isFaint(use)));
  /** @type {Ring[]} */
  const rings = marks.flatMap(({ areas }) => areas);
  if (walker?.reach)
    rings.push({ kind: "reach", centre: walker.at, radius: walker.reach, text: `Move ${walker.reach}″` });
  if (centre)
    rings.push(...(own?.ranges ?? []).map((radius) => ({ kind: "range", centre, radius, text: `Range ${radius}″` })));
  /** @type {import("./labels.js").Label[]} */
  const words = [...characters]
    .sort((a, b) => rank(a) - rank(b))
    .map((token) => ({
      kind: "name",
      key: token.id,
      text: nameOf(token),
      at: toScreen(token.at),
      around: tokenSize() * 1.25,
    }));
  for (const { text, centre, radius } of rings.filter(({ text, radius }) => text && radius * camera.scale > 40))
    words.push({ kind: "ring-name", key: text, text, at: toScreen(centre), around: radius * camera.scale });
  return h(
    ".map",
    { class: [hand.measuring && "measuring", focus.place && "picking", isPressed() && "pressed"], drawn: watchSize },
    h(
      "svg",
      {
        role: "group",
        "aria-label": "Map. On a token, the arrow keys plan a move and Enter makes it.",
        ...listeners(scene),
      },
      h(
        "g",
        { "aria-hidden": true },
        grid(),
        rings.map(ringMark),
        marks.map(({ tethers }) => tethers),
      ),
      h(
        "g",
        null,
        characters.map((token) => tokenMark(scene, token, isAimed(token))),
      ),
      h(
        "g",
        { "aria-hidden": true },
        labels(words),
        mover && hand.move && measure(mover.at, hand.move.to),
        hand.ruler && measure(hand.ruler.from, hand.ruler.to),
        own && spots.map((spot) => measure(own.at, spot)),
      ),
    ),
    tools(scene, own),
  );
}
