// What fingers, the mouse and the keyboard do on the map.

import { isGm, redraw } from "./app.js";
import { distance, pan, toField, toScreen, zoom } from "./camera.js";
import { deskOwner, select } from "./desk.js";
import { answer, toggle } from "./draft.js";
import { focus, formOnMap } from "./form.js";
import { attempt } from "./moves.js";

/** A shorter drag is a tap. */
const SLOP = 6;
/** How near to a token a press must be. */
export const TOUCH = 22;

export const hand = {
  measuring: false,
  /** @type {{ from: Point, to: Point } | null} */
  ruler: null,
  /** Where a token is being taken. It stays put until the move is made. @type {{ id: string, to: Point } | null} */
  move: null,
};

/** @type {Map<number, number[]>} */
const pointers = new Map();
/** @type {{ start: number[], token?: Token, dragged: boolean } | null} */
let press = null;

/** @param {Scene<WarView>} scene @param {Token} token */
export const mayMove = (scene, token) => !scene.over && (isGm() || scene.desk?.who === token.id);

/** @param {MouseEvent} event */
function pixelOf(event) {
  const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** To the half inch. @param {number[]} pixel @param {number} [height] @returns {Point} */
function placeAt(pixel, height = 0) {
  const [x, y] = toField(pixel).map((inches) => Math.round(inches * 2) / 2);
  return [x, y, height];
}

/**
 * The nearest token within a finger's reach, which in a crowd need not be the one drawn on top. Of those that share a
 * spot, it is the one whose desk is shown.
 * @param {Scene<WarView>} scene @param {number[]} pixel
 */
function tokenAt(scene, pixel) {
  const away = (/** @type {Token} */ token) => distance(toScreen(token.at), pixel);
  const score = (/** @type {Token} */ token) => away(token) - (token.id === deskOwner(scene) ? 3 : 0);
  return scene.view.characters
    .filter((token) => away(token) <= TOUCH)
    .sort((a, b) => score(a) - score(b))
    .at(0);
}

/** @param {Token} token */
export async function finishMove(token) {
  const to = hand.move?.to.map((inches) => Number(inches.toFixed(9))).join(" ");
  if (hand.move && distance(hand.move.to, token.at) > 0) {
    /** @type {[string, Order][]} */
    const others = isGm() ? [["Place at no points", { lines: [`place ${token.id} ${to}`] }]] : [];
    await attempt(`Move ${token.name}`, { lines: [`${token.id} move ${to}`] }, others);
  }
  hand.move = null;
  redraw();
}

/** @param {Token} token @param {number[]} step */
export function nudge(token, step) {
  const [x, y, height] = (hand.move?.id === token.id ? hand.move.to : token.at).map(
    (inches, axis) => inches + step[axis],
  );
  hand.move = { id: token.id, to: [x, y, height] };
}

/** A tap fills a blank of the open form if it can. @param {Token | undefined} token @param {number[]} [pixel] */
function tap(token, pixel) {
  const form = formOnMap();
  const place = form?.asks.find((ask) => ask.label === focus.place);
  const target = form?.asks.find((ask) => ask.choices?.some((choice) => choice.value === token?.id));
  if (form && place && pixel) {
    answer(form, place, placeAt(pixel).slice(0, 2).map(String));
    if (place.optional) focus.place = "";
  } else if (form && target && token) toggle(form, target, token.id);
  else if (token && isGm()) select(token.id);
  hand.move = hand.ruler = null;
}

/** @type {Record<string, number[]>} */
const STEPS = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, 1, 0],
  ArrowDown: [0, -1, 0],
  PageUp: [0, 0, 1],
  PageDown: [0, 0, -1],
};

/** @param {Scene<WarView>} scene @param {Token} token @param {KeyboardEvent} event */
export function pressKey(scene, token, event) {
  if (STEPS[event.key] && mayMove(scene, token)) nudge(token, STEPS[event.key]);
  else if (event.key === "Escape") hand.move = null;
  else if (event.key !== "Enter" && event.key !== " ") return;
  else if (hand.move?.id === token.id) finishMove(token);
  else tap(token);
  event.preventDefault();
}

/** @param {Scene<WarView>} scene @param {PointerEvent} event */
function drag(scene, event) {
  const [before, now] = [pointers.get(event.pointerId), pixelOf(event)];
  if (!before || !press) return;
  const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
  press.dragged ||= Boolean(other) || distance(press.start, now) > SLOP;
  if (!press.dragged) return;
  pointers.set(event.pointerId, now);
  if (other) {
    hand.move = null;
    press.token = undefined;
    zoom(distance(now, other) / (distance(before, other) || 1), other);
  } else if (hand.measuring) {
    const under = tokenAt(scene, now);
    hand.ruler = { from: press.token?.at ?? placeAt(press.start), to: under?.at ?? placeAt(now) };
  } else if (press.token && mayMove(scene, press.token))
    hand.move = { id: press.token.id, to: placeAt(now, press.token.at[2]) };
  else pan(now[0] - before[0], now[1] - before[1]);
  redraw();
}

/** @param {Scene<WarView>} scene @returns {Props} */
export const listeners = (scene) => ({
  /** @param {PointerEvent} event */
  onpointerdown(event) {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, pixelOf(event));
    /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
    press ??= { start: pixelOf(event), token: tokenAt(scene, pixelOf(event)), dragged: false };
  },
  onpointermove: (/** @type {PointerEvent} */ event) => drag(scene, event),
  /** @param {PointerEvent} event */
  onpointerup(event) {
    pointers.delete(event.pointerId);
    if (!press || pointers.size > 0) return;
    if (!press.dragged) tap(press.token, press.start);
    else if (press.token && hand.move?.id === press.token.id) finishMove(press.token);
    press = null;
    redraw();
  },
  onpointercancel() {
    pointers.clear();
    press = hand.move = null;
    redraw();
  },
  /** @param {WheelEvent} event */
  onwheel(event) {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 500), pixelOf(event));
    redraw();
  },
});

export const isPressed = () => press !== null;
