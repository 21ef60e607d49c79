// Where a War's characters start, as a small map to drag them on.

import { changing } from "../app.js";
import { h } from "../dom.js";
import { change, editor, valueAt } from "./file.js";
import { entriesOf, listOf, nameOf, usual } from "./shapes.js";

/** The frame stays as it is during a drag, or the map would slide away under the pointer. @type {{ id: string, frame: number[], to: number[] | null } | null} */
let drag = null;

/** @param {string} id @param {string} key */
const about = (id, key) => valueAt(["characters", id, key]) ?? usual(["characters", id, key], {});

/** @param {string} id */
const spotOf = (id) => [0, 1, 2].map((axis) => Number(listOf(about(id, "at"))[axis]) || 0);

/** @param {number[][]} spots */
function frameAround(spots) {
  const [xs, ys] = [0, 1].map((axis) => spots.map((spot) => spot[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const width = Math.max(20, 1.35 * (right - left), 1.9 * (bottom - top));
  return [(left + right - width) / 2, (top + bottom - 0.7 * width) / 2, width, 0.7 * width];
}

export function placement() {
  const cast = entriesOf(valueAt(["characters"])).map(([id]) => id);
  if (cast.length === 0) return null;
  const frame = drag?.frame ?? frameAround(cast.map(spotOf));
  const unit = frame[2] / 300;
  /** @param {PointerEvent} event */
  const onpointermove = (event) => {
    const matrix = /** @type {SVGSVGElement} */ (event.currentTarget).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix);
    if (drag) drag.to = [x, y].map((inches) => Math.round(2 * inches) / 2 + 0);
  };
  const onpointerup = () => {
    if (!drag) return;
    const height = spotOf(drag.id).slice(2).filter(Boolean);
    if (drag.to) change(["characters", drag.id, "at"], [...drag.to, ...height]);
    else editor.at = ["characters", drag.id];
    drag = null;
  };
  /** @param {string} id */
  const token = (id) => {
    const [x, y] = (drag?.id === id && drag.to) || spotOf(id);
    /** @param {PointerEvent} event */
    const onpointerdown = (event) => {
      /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
      drag = { id, frame, to: null };
    };
    const isHoly = about(id, "side") !== "unholy";
    return h(
      "g",
      { key: id, class: isHoly ? "good" : "bad", transform: `translate(${x} ${y}) scale(${unit})`, onpointerdown },
      h("circle.reach", { r: 22 }),
      isHoly ? h("circle", { r: 7 }) : h("path", { d: "m0-9 9 9-9 9-9-9z" }),
      h("text", { y: 20 }, drag?.id === id ? `${x}, ${y}` : nameOf(["characters", id])),
    );
  };
  const moves = {
    onpointermove: (/** @type {PointerEvent} */ event) => drag && changing(onpointermove)(event),
    onpointerup: changing(onpointerup),
    onpointercancel: changing(() => (drag = null)),
  };
  return h(
    ".group",
    null,
    h("h3", null, "Where they start ", h("small", null, `${Math.round(frame[2])} inches across`)),
    h(
      "svg.placement",
      { viewBox: frame.join(" "), role: "img", "aria-label": "A map of their positions", ...moves },
      cast.map(token),
    ),
  );
}
