// Names on the map, each put where it covers no token and no other name.

import { camera } from "./camera.js";
import { h } from "./dom.js";

/** Half of a letter's width and of a line's height, near enough. */
const [LETTER, LINE] = [3.7, 8];

/**
 * A name with no room is left out, unless it is the first.
 * @param {{ text: string, at: number[], key: string }[]} named The most wanted first.
 * @param {number} radius Of a token.
 */
export function labels(named, radius) {
  const taken = named.map(({ at: [x, y] }) => [x, y, radius * 0.8, radius * 0.8]);
  const isFree = (/** @type {number[]} */ [x, y, wide, high]) =>
    x > wide &&
    x + wide < camera.width &&
    y > high &&
    taken.every((other) => Math.abs(other[0] - x) >= other[2] + wide || Math.abs(other[1] - y) >= other[3] + high);
  return named.map(({ text, at: [x, y], key }, place) => {
    const wide = text.length * LETTER;
    const [across, down] = [radius + wide + 3, radius + LINE + 3];
    const spots = [
      [x, y + down],
      [x, y - down],
      [x - across, y],
      [x + across, y],
    ].map((centre) => [...centre, wide, LINE]);
    const spot = spots.find(isFree) ?? (place === 0 && spots[0]);
    if (!spot) return null;
    taken.push(spot);
    return h("text.name", { key, style: { transform: `translate(${spot[0]}px, ${spot[1] + 4}px)` } }, text);
  });
}
