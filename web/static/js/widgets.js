// Small parts that every page uses.

import { changing } from "./app.js";
import { h, typed } from "./dom.js";
import { icon, SYMBOLS } from "./icons.js";

/** @param {Content} label @param {(event: MouseEvent) => unknown} onclick @param {Props} [props] */
export const button = (label, onclick, props) =>
  h("button", { type: "button", onclick: changing(onclick), ...props }, label);

/** @param {string} name @param {string} label @param {() => unknown} onclick @param {Props} [props] */
export const iconButton = (name, label, onclick, props) =>
  button(icon(name), onclick, { class: "bare", "aria-label": label, title: label, ...props });

/** A button that stays pressed. @param {Content} label @param {boolean} on @param {() => unknown} onclick @param {Props} [props] */
export const chip = (label, on, onclick, props) =>
  button(label, onclick, { class: "chip", "aria-pressed": on, ...props });

/**
 * One of a few views.
 * @param {string} label @param {[value: string, label: string, key?: string][]} options
 * @param {string} current @param {(value: string) => void} choose
 */
export const tabs = (label, options, current, choose) =>
  h(
    ".tabs",
    { role: "group", "aria-label": label },
    options.map(([value, text, key]) =>
      button(text, () => choose(value), { "aria-pressed": value === current, "data-key": key }),
    ),
  );

/** @param {string} label @param {string} value @param {number} least @param {number} most @param {(value: string) => void} set */
export function stepper(label, value, least, most, set) {
  const step = (/** @type {number} */ by) => set(String(Math.max(least, Math.min(most, (Number(value) || 0) + by))));
  const oninput = changing((/** @type {Event} */ event) => set(typed(event)));
  return h(
    ".stepper",
    null,
    iconButton("minus", `${label}: less`, () => step(-1), { class: null }),
    h("input", { inputmode: least < 0 ? "text" : "numeric", "aria-label": label, value, oninput }),
    iconButton("plus", `${label}: more`, () => step(1), { class: null }),
  );
}

/** A chance, which is never rounded to impossible or certain. @param {number} chance */
export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance >= 0.995 && chance < 1 - 1e-9 ? ">99%" : `${Math.round(chance * 100)}%`;
}

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Amounts stacked in a bar, which only repeats what the text beside it says. @param {number[]} parts @param {number} whole @param {string} [kind] */
export const meter = (parts, whole, kind) =>
  h(
    "span.meter",
    { class: kind, "aria-hidden": true },
    parts.map((part) => h("i", { style: { width: `${Math.max(0, Math.min(100, (100 * part) / (whole || 1)))}%` } })),
  );

/** A face's symbols. @param {string} face */
export const symbols = (face) => (face === "blank" ? [] : [...face].map((letter) => icon(letter)));

/** @param {string} face */
export const faceName = (face) => (face === "blank" ? face : [...face].map((letter) => SYMBOLS[letter]).join(" and "));

/** The program's sentences, with dice as symbols and commands as code. @param {string} text @returns {Content} */
export function prose(text) {
  return text.split(/(`[^`]+`|\b\d+\+?[sot]\b|\b\d+:(?:blank|[seot]{1,2})\b)/).map((part, place) => {
    if (place % 2 === 0) return part;
    const face = /^(?:`|\d+:)(blank|[seot]{1,2})`?$/.exec(part)?.[1];
    if (face) return h("span.face", { role: "img", "aria-label": faceName(face) }, symbols(face));
    if (part.startsWith("`")) return h("code", null, part.slice(1, -1));
    return h("span.count", null, part.slice(0, -1), icon(part.slice(-1), SYMBOLS[part.slice(-1)]));
  });
}

/** The same panels that the terminal prints. @param {Panel[]} list @returns {Content} */
export function panels(list) {
  /** @param {Cell} cell */
  const show = (cell) =>
    "bar" in cell
      ? h("td.bar", null, meter(...cell.bar))
      : h("td", { class: [cell.text[1], /^[\s\d▸(<>+-]/.test(cell.text[0]) && "numeric"] }, prose(cell.text[0]));
  return list
    .filter((panel) => panel.rows.length > 0)
    .map(({ title, rows }) =>
      h(
        "table.panel",
        null,
        title && h("caption", null, title),
        h(
          "tbody",
          null,
          rows.map((row) => h("tr", null, row.map(show))),
        ),
      ),
    );
}

/** @type {WeakMap<Element, number>} */
const arrivals = new WeakMap();

/**
 * For `drawn`: scrolls to a panel that has just appeared, and again if its first answer makes it grow. A prompt goes as
 * low as it can, which leaves the board in sight above it.
 * @param {Element} element
 */
export function bringIntoView(element) {
  if (!arrivals.has(element)) arrivals.set(element, performance.now());
  const isBusy = document.querySelector("input:focus, .map.pressed");
  if (isBusy || performance.now() - (arrivals.get(element) ?? 0) > 250) return;
  element.scrollIntoView({ block: element.matches(".prompt") ? "end" : "nearest" });
}

/** @param {string[]} marks */
export const tags = (marks) => marks.map((mark) => h("span.tag", null, capital(mark)));

/** Shows a slot's answer, or why there is none. @template T @param {{ value?: T, failure?: Error }} slot @param {(value: T) => Content} show */
export function whenReady({ value, failure }, show) {
  if (value !== undefined) return show(value);
  return h("p.faint", { role: "status" }, failure ? prose(failure.message) : "Working it out…");
}

/** The party's chance to aim for, in percent. @param {number} wanted @param {(wanted: number) => unknown} set */
export function chanceSlider(wanted, set) {
  const oninput = changing((/** @type {Event} */ event) => set(Number(typed(event))));
  return h("input", {
    type: "range",
    min: 5,
    max: 95,
    step: 5,
    value: String(wanted),
    "aria-label": "Wanted chance",
    oninput,
  });
}
