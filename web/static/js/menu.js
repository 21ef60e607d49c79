// The buttons that open forms, under their headings.

import { isGm } from "./app.js";
import { h } from "./dom.js";
import { keyOf } from "./draft.js";
import { closeForm, focus, formPanel } from "./form.js";
import { icon } from "./icons.js";
import { attempt } from "./moves.js";
import { button, chip, prose } from "./widgets.js";

/** The groups that are shown although all their forms are closed. @type {Set<string>} */
const unfolded = new Set();

/** @param {Form} form */
const needsPanel = (form) => form.asks.length > 0 || form.rolls || Boolean(form.closed);

/** @param {Form} form */
const isOpen = (form) => keyOf(form) === focus.key;

/** @param {Form} form */
function open(form) {
  const place = form.asks.find((ask) => ask.kind === "place" && !ask.optional)?.label ?? "";
  Object.assign(focus, { key: keyOf(form), form, place });
}

/** Plays a form that asks nothing, and opens any other. @param {Form} form @param {Props} [props] @param {Content} [face] */
export function formButton(form, props, face) {
  const tap = () => {
    if (!needsPanel(form)) return attempt(form.label, { lines: [form.line] });
    return isOpen(form) ? closeForm() : open(form);
  };
  return button(face ?? [form.closed && icon("lock", "closed:"), form.label], tap, {
    key: keyOf(form),
    title: form.closed ?? (form.hint || null),
    "aria-expanded": needsPanel(form) ? isOpen(form) : null,
    ...props,
    class: [form.closed && "closed", props?.class],
  });
}

/** Forms whose labels differ only in a last number, such as an effect's Tiers, share one button. @param {Form} form */
const familyOf = (form) => (needsPanel(form) ? form.label.replace(/ \d+$/, "") : form.label);

/** The panel of whichever of `forms` is open. @param {Form[]} forms @param {Form} [usual] */
export function openPanel(forms, usual) {
  const opened = forms.find(isOpen);
  if (!opened) return !focus.key && usual && formPanel(usual);
  focus.form = opened;
  const kin = forms.filter((form) => familyOf(form) === familyOf(opened) && form.label !== familyOf(form));
  const version = (/** @type {Form} */ form) =>
    chip(form.label.split(" ").pop(), form === opened, () => open(form), { "aria-label": form.label });
  return formPanel(
    opened,
    kin.length > 1 && h(".ask.one", null, h("span.label", null, "Tier"), h(".row", null, kin.map(version))),
  );
}

/** @param {Form[]} forms @param {Form} [usual] */
const buttons = (forms, usual) =>
  [...new Set(forms.map(familyOf))].map((family) => {
    const kin = forms.filter((form) => familyOf(form) === family);
    if (kin.length === 1 || kin.some((form) => form.label === family))
      return kin.map((form) => formButton(form, form === usual && !focus.key ? { "aria-expanded": true } : {}));
    const form = kin.find(isOpen) ?? kin.find(({ closed }) => !closed) ?? kin[0];
    return formButton(form, { key: family }, [form.closed && icon("lock", "closed:"), family]);
  });

/** Buttons under their headings, each followed by its open panel. @param {Form[]} forms @param {Form} [usual] */
export function formGroups(forms, usual) {
  return [...new Set(forms.map((form) => form.group))].map((group) => {
    const members = forms.filter((form) => form.group === group);
    // A wall of closed buttons says less than their reason.
    const first = members[0].closed;
    const alike = members.filter((form) => first && form.closed === first);
    const shut = members.every((form) => form.closed) ? members : alike;
    const reason = alike.length * 2 > shut.length ? (first ?? "") : "None of these is open now. Tap to see why.";
    const folds = shut.length > 2 && !shut.some(isOpen);
    const shown = folds && !unfolded.has(group) ? members.filter((form) => !shut.includes(form)) : members;
    const flip = () => unfolded.delete(group) || unfolded.add(group);
    return h(
      ".group",
      { key: group },
      h("h3", null, group),
      shown.length > 0 && h(".row", { key: "buttons" }, buttons(shown, usual)),
      folds &&
        button([icon("lock", "closed:"), h("span", null, prose(reason))], flip, {
          class: "link reason",
          title: isGm() ? "Show these moves, to waive the rule" : "Show these moves",
          "aria-expanded": unfolded.has(group),
        }),
      openPanel(members, usual?.group === group ? usual : undefined),
    );
  });
}
