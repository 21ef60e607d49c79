// Words on the map, each put where it covers no token and no other word.

import { camera } from "./camera.js";
import { h } from "./dom.js";

/** Half of a letter's width and of a line's height, near enough. */
const [LETTER, LINE] = [3.7, 8];

/**
 * `around` is a radius in pixels: a name stands outside its token, and a ring's label on the ring.
 * @typedef {{ text: string, at: number[], around: number, key: string, kind: "name" | "ring-name" }} Label
 */

/** The places for a label, the best first. @param {Label} label @param {number} wide @param {number} high */
function spots({ at: [x, y], around, kind }, wide, high) {
  if (kind === "name") {
    const [across, down] = [around + wide + 3, around + high + 3];
    return [
      [x, y + down],
      [x, y - down],
      [x - across, y],
      [x + across, y],
    ];
  }
  const inward = Math.atan2(camera.height / 2 - y, camera.width / 2 - x);
  const turns = [-2, 2, -3, 3, -1, 1, 0, -4, 4, -5, 5].map((step) => inward + step * Math.min(0.55, 60 / around));
  return turns.map((angle) => [x + around * Math.cos(angle), y + around * Math.sin(angle)]);
}

/** A label with no room is left out, unless it is the first. @param {Label[]} wanted The most wanted first. */
export function labels(wanted) {
  const tokens = wanted.filter(({ kind }) => kind === "name");
  const taken = tokens.map(({ at: [x, y], around }) => [x, y, around * 0.8, around * 0.8]);
  // The scale and the tools.
  taken.push([45, 12, 45, 10], [camera.width, camera.height, 320, 56]);
  const isFree = (/** @type {number[]} */ [x, y, wide, high]) =>
    x > wide &&
    x + wide < camera.width &&
    y > high &&
    y + high < camera.height &&
    taken.every((other) => Math.abs(other[0] - x) >= other[2] + wide || Math.abs(other[1] - y) >= other[3] + high);
  return wanted.map((label, place) => {
    const size = [label.text.length * LETTER * camera.unit, LINE * camera.unit];
    const boxes = spots(label, size[0], size[1]).map((centre) => [...centre, ...size]);
    const box = boxes.find(isFree) ?? (place === 0 && boxes[0]);
    if (!box) return null;
    taken.push(box);
    const style = { transform: `translate(${box[0]}px, ${box[1] + size[1] / 2}px)` };
    return h("text", { key: `${label.kind} ${label.key}`, class: label.kind, style }, label.text);
  });
}
