// A number that gives its reasons on hover, and on a tap lets the GM correct it.

import { app, changing, closeDialog, openDialog } from "./app.js";
import { h } from "./dom.js";
import { play } from "./moves.js";
import { button, stepper } from "./widgets.js";

/** @param {Figure} figure */
function terms({ terms }) {
  const term = (/** @type {[number, string]} */ [amount, reason], /** @type {number} */ place) =>
    h("li", null, h("b", null, place > 0 && amount >= 0 ? `+${amount}` : amount), h("span", null, reason));
  return terms && h("ul.terms", null, terms.map(term));
}

/** @param {Figure} figure @param {number} wanted */
function correction({ edit, value }, wanted) {
  if (!edit || "set" in edit) return `${edit?.set} = ${wanted}`;
  return `${edit.steps[wanted < value ? 0 : 1]} ${Math.abs(wanted - value)}`;
}

/** Each figure that can be corrected, as it was last drawn. @type {Map<string, Figure>} */
const latest = new Map();

/** @param {Figure} opened @param {string} [owner] */
function inspect(opened, owner) {
  let wanted = String(opened.value);
  // A correction may be a difference, and a move can change the number while its dialog is open.
  const now = () => latest.get(JSON.stringify(opened.edit)) ?? opened;
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    play({ lines: [correction(now(), Number(wanted))] }).then((played) => played && closeDialog());
  };
  openDialog(`${owner ? `${owner}: ` : ""}${opened.title}`, () => [
    h("p.total", null, now().value),
    terms(now()) ?? (!opened.edit && h("p.faint", null, "No other number that you can see goes into this one.")),
    opened.edit &&
      h(
        "form.row",
        { onsubmit },
        stepper(`New ${opened.title}`, wanted, -999, 9999, (value) => (wanted = value)),
        h("button.primary", { disabled: !/^\s*-?\d+\s*$/.test(wanted) || Number(wanted) === now().value }, "Change it"),
      ),
  ]);
}

/** @param {Figure} figure @param {{ owner?: string, face?: Content, class?: string }} [look] */
export function figureButton(figure, look = {}) {
  if (figure.edit) latest.set(JSON.stringify(figure.edit), figure);
  /** @param {PointerEvent} event */
  const hover = (event) => {
    const at = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    if (event.pointerType === "mouse" && figure.terms) app.tip = { figure, at };
  };
  return button(look.face ?? figure.value, () => inspect(figure, look.owner), {
    class: ["figure", look.class],
    "aria-label": look.face ? null : `${figure.title} ${figure.value}`,
    "aria-haspopup": "dialog",
    onpointerenter: changing(hover),
    onpointerleave: changing(() => (app.tip = null)),
  });
}

/** A figure under its title. @param {Figure} figure @param {string} [owner] */
export const tile = (figure, owner) =>
  figureButton(figure, {
    owner,
    class: "tile",
    face: [h("b", null, figure.value), " ", h("small", null, figure.title)],
  });

export function tooltip() {
  if (!app.tip) return null;
  const { figure, at } = app.tip;
  const side =
    at.bottom > innerHeight - 200 ? { bottom: `${innerHeight - at.top + 4}px` } : { top: `${at.bottom + 4}px` };
  const style = { left: `${Math.max(8, Math.min(at.left, innerWidth - 300))}px`, ...side };
  return h(
    ".tooltip",
    { key: "tip", role: "tooltip", style },
    h("strong", null, `${figure.title} ${figure.value}`),
    terms(figure),
  );
}
