// The numbers that change from turn to turn, as both the cast and the desk show them.

import { h } from "./dom.js";
import { figureButton } from "./figure.js";
import { icon } from "./icons.js";
import { meter } from "./widgets.js";

const KINDS = ["ongoing", "immediate", "ended, still counted"];

/** @param {Card} card */
export function strifeLine({ name: owner, strife, composure, void: points }) {
  if (!strife) return null;
  const tone = composure && strife.value > composure.value ? "bad" : "notice";
  return h(
    ".numbers",
    null,
    h("small", null, "Strife"),
    meter([strife.value], composure?.value ?? Infinity, tone),
    h(".score", null, figureButton(strife, { owner }), "/", composure ? figureButton(composure, { owner }) : "∞"),
    points && figureButton(points, { owner, face: [icon("void", "Void points"), points.value] }),
  );
}

/** A figure out of a whole, over its bar. @param {Token} token @param {Figure} figure @param {number} whole @param {Content} bar @param {string} kind */
const gauge = (token, figure, whole, bar, kind) =>
  figureButton(figure, {
    owner: token.name,
    class: `gauge ${kind}`,
    face: [
      h("small.caption", null, `${figure.title} `),
      h("span", null, h("b", null, figure.value), h("small", null, `/${whole}`)),
      bar,
    ],
  });

/** @param {Token} token */
export const pools = (token) =>
  token.pools?.map(([current, natural]) =>
    gauge(token, current, natural, meter([current.value], Math.max(natural, current.value), token.side), "pool"),
  );

/** @param {Token} token */
const amounts = ({ allotments }) => (allotments ? [allotments.ongoing, allotments.immediate, allotments.ended] : []);

/** Allotments against Resolve. @param {Token} token */
export function allotted(token) {
  if (!token.allotments) return null;
  const { total, resolve } = token.allotments;
  const over = total.value > resolve;
  const told = [...amounts(token).map((amount, place) => amount && `${amount} ${KINDS[place]}`), over && "overdrawn"];
  const bar = [
    meter(amounts(token), Math.max(resolve, total.value), over ? "bad" : "accent"),
    h("span.unseen-text", null, ` ${told.filter(Boolean).join(", ")}`),
  ];
  return gauge(token, total, resolve, bar, over ? "allotted over" : "allotted");
}

/** What the patterns in an Allotment bar mean: all of them, or how much `token` has of each. @param {Token} [token] */
export const allotmentKey = (token) =>
  h(
    "p.keys",
    { "aria-hidden": true },
    KINDS.map((kind, place) => {
      const text = token ? amounts(token)[place] > 0 && `${amounts(token)[place]} ${kind}` : kind.split(",")[0];
      return text && h("small.key", { class: `key-${place}` }, text);
    }),
  );

/** @param {Token} character */
export function vitals(character) {
  if (!character.pools) return null;
  const points = h("p.points", null, h("small", null, "Points "), h("b", null, character.points));
  return h(
    ".vitals",
    null,
    h(".gauges", { class: character.side }, points, pools(character), allotted(character)),
    allotmentKey(character),
  );
}
