// What this screen is showing. The game itself lives only on the server.

export const app = {
  /** @type {State | null} */
  state: null,
  /** @type {"connecting" | "online" | "dropped" | "unseated"} */
  connection: "connecting",
  /** A move is on its way. */
  busy: false,
  /** The character whom the GM has picked, if not the one whose turn it is. @type {string | null} */
  selected: null,
  /** @type {{ title: string, body: () => Content, wide?: boolean } | null} */
  dialog: null,
  /** @type {{ text: string, bad: boolean } | null} */
  notice: null,
  /** @type {{ figure: Figure, at: DOMRect } | null} */
  tip: null,
  draw() {},
};

let queued = false;

/** Draws the page again, once whatever is running has finished. */
export function redraw() {
  if (queued) return;
  queued = true;
  queueMicrotask(() => {
    queued = false;
    app.draw();
  });
}

/**
 * A listener that makes a change and shows it.
 * @template {unknown[]} A @param {(...args: A) => unknown} change @returns {(...args: A) => void}
 */
export const changing =
  (change) =>
  (...args) => {
    change(...args);
    redraw();
  };

export const isGm = () => app.state?.seat === "gm";

/** @param {string} title @param {() => Content} body @param {boolean} [wide] */
export function openDialog(title, body, wide) {
  app.dialog = { title, body, wide };
  app.tip = null;
  redraw();
}

export function closeDialog() {
  app.dialog = null;
  redraw();
}

let noticeTimer = 0;

/** @param {string} text @param {boolean} [bad] */
export function notify(text, bad = true) {
  app.notice = { text, bad };
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(
    changing(() => (app.notice = null)),
    bad ? 9000 : 4000,
  );
  redraw();
}

/** @type {Map<string, string>} */
const preferences = new Map();

/** A liking of this screen's, such as its theme. @param {string} name @param {string} usual */
export function preference(name, usual) {
  try {
    return preferences.get(name) ?? localStorage.getItem(name) ?? usual;
  } catch {
    // A browser may be set to store nothing.
    return usual;
  }
}

/** @param {string} name @param {string} value */
export function prefer(name, value) {
  preferences.set(name, value);
  redraw();
  try {
    localStorage.setItem(name, value);
  } catch {
    // It then lasts until the page is closed.
  }
}
