// The control for one value: a word, a number, a switch or a choice.

import { changing } from "../app.js";
import { h, typed } from "../dom.js";
import { chip } from "../widgets.js";
import { choicesOf, listOf, resolved, usual } from "./shapes.js";

/** More choices than this go in a list. */
const MOST_CHIPS = 8;

/** @typedef {{ path: Path, shape: Shape, value: Written, set: (value: Written) => void, props: Props }} Field */

/** What is being typed, as it was typed: "1." is not yet a number. */
let typing = { at: "", text: "" };

/** @param {Shape} shape */
export const takesNumber = (shape) =>
  (shape.anyOf ?? [shape]).some(({ type }) => type === "integer" || type === "number");

/** @param {Field} field */
export function textBox({ path, shape, value, set, props }) {
  const at = JSON.stringify(path);
  /** @param {Event} event */
  const oninput = (event) => {
    const text = typed(event);
    typing = { at, text };
    // Anything else is written as text, for the reader to say what is wrong with it.
    const number = takesNumber(shape) && /^\s*[-+]?\d{1,9}(\.\d*)?\s*$/.test(text);
    set(number ? Number(text) : text.trim() === "" ? null : text);
  };
  const shown = (/** @type {Written} */ value) =>
    value instanceof Object ? JSON.stringify(value) : String(value ?? "");
  return h(shape["x-multiline"] ? "textarea" : "input", {
    class: takesNumber(shape) && "amount",
    // For a browser that cannot fit the box to its text.
    rows: shape["x-multiline"] ? 6 : null,
    inputmode: (shape.minimum ?? -1) >= 0 ? "decimal" : null,
    autocomplete: "off",
    placeholder: shown(usual(path, shape)),
    value: typing.at === at ? typing.text : shown(value),
    oninput: changing(oninput),
    onblur: changing(() => (typing = { at: "", text: "" })),
    ...props,
  });
}

/**
 * A list that does something with what is picked, and then shows its prompt again.
 * @param {string} prompt @param {Content} options @param {(value: string) => void} pick @param {Props} [props]
 */
export const menu = (prompt, options, pick, props) =>
  h(
    "select.menu",
    {
      key: "menu",
      "aria-label": prompt,
      value: "",
      onchange: changing((/** @type {Event} */ event) => pick(typed(event))),
      ...props,
    },
    h("option", { value: "" }, `${prompt}…`),
    options,
  );

/** @param {[string, string][]} choices */
export const options = (choices) => choices.map(([value, label]) => h("option", { value }, label));

/** `choices`, and any value that is none of them, so that it can be seen and changed. @param {[string, string][]} choices @param {Written[]} values @returns {[string, string][]} */
const including = (choices, values) => [
  ...choices,
  ...values
    .filter((value) => !choices.some((choice) => choice[0] === value))
    .map((value) => /** @type {[string, string]} */ ([value, String(value)])),
];

/** @param {Field} field @param {[string, string][]} offered */
function oneOf({ path, shape, value, set, props }, offered) {
  const [choices, standing] = [including(offered, value === undefined ? [] : [value]), usual(path, shape)];
  if (shape.enum && choices.length <= 5) {
    const pick = (/** @type {[string, string]} */ [word, label]) =>
      chip(label, word === (value ?? standing), () => set(word === value ? null : word));
    return h(".row", { role: "group", ...props, "aria-invalid": null }, choices.map(pick));
  }
  const otherwise = choices.find((choice) => choice[0] === standing)?.[1];
  return h(
    "select",
    {
      value: String(value ?? ""),
      onchange: changing((/** @type {Event} */ event) => set(typed(event) || null)),
      ...props,
    },
    options([["", otherwise ? `(${otherwise})` : "None"], ...choices]),
  );
}

/** @param {Field} field @param {[string, string][]} offered */
function someOf({ path, shape, value, set, props }, offered) {
  const picked = listOf(value ?? usual(path, shape));
  const choices = including(offered, picked);
  const flip = (/** @type {string} */ word) =>
    set(picked.includes(word) ? picked.filter((other) => other !== word) : [...picked, word]);
  const isChip = (/** @type {[string, string]} */ [word]) => choices.length <= MOST_CHIPS || picked.includes(word);
  const rest = choices.filter((choice) => !isChip(choice));
  return h(
    ".row",
    { role: "group", ...props, "aria-invalid": null },
    choices.filter(isChip).map(([word, label]) => chip(label, picked.includes(word), () => flip(word), { key: word })),
    rest.length > 0 && menu("Add", options(rest), flip, { "aria-label": `Add to ${props["aria-label"]}` }),
    choices.length === 0 && h("small", null, "There is nothing to choose from yet."),
  );
}

/** @param {Field} field */
function point({ path, shape, value, set, props }) {
  const now = listOf(value ?? usual(path, shape));
  /** @param {string} label @param {number} place */
  const axis = (label, place) => {
    /** @param {Written} given */
    const move = (given) =>
      set(
        [0, 1, 2].map((other) => (other === place ? given : now[other]) ?? 0).filter((n, axis) => axis < 2 || n !== 0),
      );
    const own = { "aria-label": `${props["aria-label"]}: ${label}`, placeholder: label };
    return textBox({ path: [...path, place], shape: shape.items ?? {}, value: now[place], set: move, props: own });
  };
  return h(".row", null, ["across", "down", "height"].map(axis));
}

/** Null for a shape that holds further fields. @param {Field} field @returns {VNode | null} */
export function control(field) {
  const { path, shape, value, set, props } = field;
  if (shape.type === "boolean") {
    const checked = (value ?? usual(path, shape)) === true;
    return h("input", { type: "checkbox", checked, onchange: changing(() => set(!checked)), ...props });
  }
  if (shape.type === "object") return null;
  const choices = choicesOf(resolved(shape.items ?? shape));
  if (!shape.items) return choices ? oneOf(field, choices) : textBox(field);
  return choices ? someOf(field, choices) : takesNumber(shape.items) ? point(field) : null;
}
