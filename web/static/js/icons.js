// Our own drawings, on a 24 by 24 grid.

import { h } from "./dom.js";

/** @type {Record<string, string>} */
const PATHS = {
  veil: "M4 21V11a8 8 0 0 1 16 0v10M12 3c0 7-3 12-8 14M12 3c0 7 3 12 8 14M12 17.5v1",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "m15 5 5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  share: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2h-2zM20 14v6h-6",
  theme: "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
  help: "M9 9a3 3 0 1 1 5 2.2c-1 .8-2 1.3-2 2.8M12 18v.1",
  close: "m6 6 12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  enlarge: "M14 4h6v6M20 4l-7 7M10 20H4v-6M4 20l7-7",
  ruler: "m3 16 13-13 5 5L8 21zM8 11l2 2M11 8l2 2M14 5l2 2",
  up: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  done: "m5 13 4 4L19 7",
  lock: "M6 11h12v9H6zM9 11V8a3 3 0 0 1 6 0v3",
  unseen: "M3 9c3 4 6 6 9 6s6-2 9-6M12 15v4M6.5 13 4 16M17.5 13l2.5 3",
  seen: "M2 12c3-5 6-7 10-7s7 2 10 7c-3 5-6 7-10 7s-7-2-10-7zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  rules: "M12 6C10 4 7 4 3 4v14c4 0 7 0 9 2 2-2 5-2 9-2V4c-4 0-7 0-9 2v14",
  auto: "M7 5v14l12-7z",
  more: "M5 12h.1M12 12h.1M19 12h.1",
  air: "M3 9h11a3 3 0 1 0-3-3M3 14h15a3 3 0 1 1-3 3M3 19h6",
  earth: "M2 19 9 6l4 7 3-4 6 10z",
  fire: "M12 3c1 4 6 6 6 11a6 6 0 0 1-12 0c0-2 1-4 3-5 0 2 1 3 2 3 1-2 0-6 1-9z",
  water: "M3 7c3-3 6 3 9 0s6 3 9 0M3 12c3-3 6 3 9 0s6 3 9 0M3 17c3-3 6 3 9 0s6 3 9 0",
  void: "M15 4.6A8 8 0 1 0 19.4 9",
  s: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16z",
  e: "m12 0 2.3 6.5 6.2-3-3 6.2L24 12l-6.5 2.3 3 6.2-6.2-3L12 24l-2.3-6.5-6.2 3 3-6.2L0 12l6.5-2.3-3-6.2 6.2 3z",
  o: "m12 3 8 9-8 9-8-9z",
  t: "M15 1 4 14h6l-2 9L20 9h-7z",
};

/** @param {string} name @param {string} [label] For an icon that says something that no text beside it does. */
export function icon(name, label) {
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return h("svg.icon", { class: `icon-${name}`, viewBox: "0 0 24 24", ...meaning }, h("path", { d: PATHS[name] }));
}

/** The symbols on the dice. @type {Record<string, string>} */
export const SYMBOLS = { s: "success", e: "explosive success", o: "opportunity", t: "strife" };
