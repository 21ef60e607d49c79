// Where the map looks: inches to pixels and back, with north up.

import { redraw } from "./app.js";

export const camera = {
  x: 0,
  y: 0,
  scale: 20,
  width: 600,
  height: 400,
  /** How much larger than usual the page's text is, as on a TV. */
  unit: 1,
  /** Until it is moved by hand. */
  follows: true,
  /** Whether the map has taken the room of the ranks. */
  large: false,
};

const observer = new ResizeObserver(([{ contentRect }]) => {
  const unit = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 15;
  Object.assign(camera, { width: contentRect.width, height: contentRect.height, unit });
  redraw();
});
/** @type {Element | undefined} */
let watched;

/** @param {Element} element */
export function watchSize(element) {
  if (element === watched) return;
  observer.disconnect();
  observer.observe(element);
  watched = element;
}

/** @param {number[]} point */
export const toScreen = ([x, y]) => [
  camera.width / 2 + (x - camera.x) * camera.scale,
  camera.height / 2 - (y - camera.y) * camera.scale,
];

/** @param {number[]} pixel */
export const toField = ([x, y]) => [
  camera.x + (x - camera.width / 2) / camera.scale,
  camera.y - (y - camera.height / 2) / camera.scale,
];

/** Whether every point is in view, clear of the edges. @param {Point[]} points */
export const shows = (points) =>
  points.map(toScreen).every(([x, y]) => x > 24 && x < camera.width - 24 && y > 24 && y < camera.height - 60);

/** @param {Point[]} points */
export function fit(points) {
  if (points.length === 0) return;
  const [[left, right], [low, high]] = [0, 1].map((axis) =>
    [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis]))),
  );
  const scale = Math.min(
    (camera.width * 0.82) / (right - left + 2),
    (camera.height - 124) / (high - low + 1),
    36 * camera.unit,
  );
  Object.assign(camera, {
    x: (left + right) / 2,
    y: (low + high) / 2 - 22 / Math.max(scale, 0.01),
    scale: Math.max(scale, 0.01),
  });
}

/** Zooms, keeping the point under `pixel` where it is. @param {number} factor @param {number[]} [pixel] */
export function zoom(factor, pixel = [camera.width / 2, camera.height / 2]) {
  const before = toField(pixel);
  camera.scale = Math.max(0.01, Math.min(160, camera.scale * factor));
  const after = toField(pixel);
  Object.assign(camera, { x: camera.x + before[0] - after[0], y: camera.y + before[1] - after[1], follows: false });
}

/** @param {number} right @param {number} down */
export function pan(right, down) {
  Object.assign(camera, { x: camera.x - right / camera.scale, y: camera.y + down / camera.scale, follows: false });
}

/** @param {number[]} a @param {number[]} b */
export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
