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

/** @param {string} kind @param {number[]} centre @param {number} radius @param {string} label */
function ring(kind, centre, radius, label) {
  const [[cx, cy], r] = [toScreen(centre), radius * camera.scale];
  const angle =
    Math.atan2(camera.height / 2 - cy, camera.width / 2 - cx) + (kind === "reach" ? 1 : -1) * Math.min(1.1, 150 / r);
  return h(
    "g.ring",
    { class: kind },
    h("circle", { cx, cy, r }),
    r > 48 && h("text", { x: cx + r * Math.cos(angle), y: cy + r * Math.sin(angle) }, label),
  );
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

/** @param {Use} use @param {Map<string, Token>} tokens @param {boolean} faint @returns {Content} */
function useMarks(use, tokens, faint) {
  const source = use.spot ?? tokens.get(use.caster)?.at;
  if (!source) return null;
  const kind = use.hostile ? "hostile" : "kindly";
  const tether = (/** @type {Use["targets"][0]} */ [id, state]) =>
    id !== use.caster && line(`tether ${kind} ${state}`, source, tokens.get(id)?.at ?? source);
  return h(
    "g",
    { class: faint && "distant" },
    use.area !== null && ring(`area ${kind}`, source, use.area, faint ? "" : use.name),
    use.targets.map(tether),
  );
}

const tokenSize = () => Math.max(9, Math.min(18, camera.scale * 0.75));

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
  const rings = [
    walker?.reach ? ring("reach", walker.at, walker.reach, `Move ${walker.reach}″`) : null,
    centre &&
      own?.ranges?.map((range, place, all) =>
        ring("range", centre, range, `${place === all.length - 1 ? "Range " : ""}${range}″`),
      ),
  ];
  const named = [...characters]
    .sort((a, b) => rank(a) - rank(b))
    .map((token) => ({ text: nameOf(token), at: toScreen(token.at), key: token.id }));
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
        rings,
        uses.map((use) => useMarks(use, tokens, isFaint(use))),
      ),
      h(
        "g",
        null,
        characters.map((token) => tokenMark(scene, token, isAimed(token))),
      ),
      h(
        "g",
        { "aria-hidden": true },
        labels(named, tokenSize() * 1.25),
        mover && hand.move && measure(mover.at, hand.move.to),
        hand.ruler && measure(hand.ruler.from, hand.ruler.to),
        own && spots.map((spot) => measure(own.at, spot)),
      ),
    ),
    tools(scene, own),
  );
}
