// Making a move: once however often it is tapped, and only after a word of warning if it would waste something.

import { app, closeDialog, isGm, notify, openDialog, redraw } from "./app.js";
import { h } from "./dom.js";
import { explainRule } from "./rules.js";
import { call, Failure, onState } from "./server.js";
import { button, prose } from "./widgets.js";

const DOUBLE_TAP = 300;
let lastTap = { at: 0, x: 0, y: 0, moved: false };

// The table answers so quickly that the second half of a double tap would land on the next question.
addEventListener(
  "click",
  (event) => {
    const near = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < 12;
    if (event.detail > 0 && near && lastTap.moved && event.timeStamp - lastTap.at < DOUBLE_TAP) {
      event.stopPropagation();
      event.preventDefault();
    } else lastTap = { at: event.timeStamp, x: event.clientX, y: event.clientY, moved: false };
  },
  true,
);

/** Phones on plain HTTP have no `randomUUID`. */
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Waits for a push, so that the next move is made from the state after this one. @param {string} revision */
export function caughtUp(revision) {
  return new Promise((resolve) => {
    const done = () => resolve(onState.delete(done));
    if (app.state?.revision === revision) return done();
    onState.add(done);
    setTimeout(done, 1000);
  });
}

/** Runs `work` unless something else is on its way, and shows what goes wrong. @param {() => Promise<unknown>} work */
export async function exclusively(work) {
  if (app.busy) return false;
  app.busy = lastTap.moved = true;
  app.notice = null;
  redraw();
  try {
    return (await work()) !== false;
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    notify(failure.message);
    return false;
  } finally {
    app.busy = false;
    redraw();
  }
}

/** @param {Order} order @param {string | undefined} revision */
async function send(order, revision) {
  const body = { ...order, id: newId(), revision };
  for (let tries = 1; ; tries++) {
    try {
      return await caughtUp((await call("moves", { body, signal: AbortSignal.timeout(5000) })).revision);
    } catch (failure) {
      if (!(failure instanceof Failure) || failure.status !== 0) throw failure;
      if (tries === 3) throw new Failure(0, { message: "No answer came. When the table is back, check the log." });
      await new Promise((resolve) => setTimeout(resolve, 400 * tries));
    }
  }
}

/** Plays an order, and tells whether it was accepted. @param {Order} order */
export const play = (order) => exclusively(() => send(order, app.state?.revision).then(() => true));

/** @param {Order} order @returns {Order} */
export const waived = (order) => ({ ...order, lines: order.lines.map((line) => `waive ${line}`) });

/** @param {Problem} problem */
export function refusalNote({ plain, message, rule }) {
  const ask = isGm() && rule && button("Read the rule", () => explainRule(rule), { class: "link" });
  return h("p.alert.bad", null, h("span", null, prose(plain ?? message)), ask);
}

/**
 * Tries an order first, and plays it at once only if there is nothing to say about it.
 * @param {string} title @param {Order} order
 * @param {[label: string, order: Order][]} [others] What might have been meant instead.
 */
export function attempt(title, order, others = []) {
  const revision = app.state?.revision;
  return exclusively(async () => {
    /** @type {Preview} */
    const { warnings, refusal } = await call("preview", { body: order });
    if (!refusal && warnings.length === 0) return send(order, revision).then(() => true);
    const ways = [...others];
    if (!refusal) ways.unshift(["Go ahead", order]);
    else if (isGm() && refusal.waivable) ways.push(["Waive the rule", waived(order)]);
    openDialog(title, () => [
      refusal && refusalNote(refusal),
      warnings.map((warning) => h("p.alert", null, warning)),
      h(
        ".row",
        null,
        ways.map(([label, way], place) =>
          button(label, () => play(way).then(closeDialog), { class: place === 0 && "primary" }),
        ),
        button("Cancel", closeDialog),
      ),
    ]);
    return false;
  });
}
