// The forms that the games describe: their buttons, their blanks, and what the move would do.

import { app, changing, isGm, preference, redraw } from "./app.js";
import { realDice } from "./dice.js";
import { h, typed } from "./dom.js";
import { answer, answerTo, discard, draftOf, keyOf, orderOf, toggle } from "./draft.js";
import { figureButton } from "./figure.js";
import { icon } from "./icons.js";
import { attempt, play, refusalNote, waived } from "./moves.js";
import { load } from "./server.js";
import { button, chip, meter, percent, prose, stepper } from "./widgets.js";

/** More choices than this go in a list. */
const MOST_CHIPS = 8;

/**
 * The form that was last opened by hand, and the label of the place that it waits for. A tap on the map fills its blanks.
 * @type {{ key: string, form: Form | null, place: string }}
 */
export const focus = { key: "", form: null, place: "" };

export function closeForm() {
  Object.assign(focus, { key: "", form: null, place: "" });
  redraw();
}

/** @param {Form} form @param {Ask} ask @returns {Content} */
function control(form, ask) {
  const values = answerTo(form, ask);
  const set = (/** @type {string} */ value) => answer(form, ask, [value]);
  const input = {
    "aria-label": ask.label,
    value: values[0] ?? "",
    oninput: changing((/** @type {Event} */ event) => set(typed(event))),
  };
  const { least = 0, most = 0, choices = [] } = ask;
  switch (ask.kind) {
    case "number":
      return stepper(ask.label, values[0] ?? "", least, most, set);
    case "slider":
      return h(
        ".slider",
        null,
        h("input", { type: "range", min: least, max: most, ...input }),
        h("b", null, values[0]),
      );
    case "word":
    case "text":
      return h("input", { maxlength: 2000, autocomplete: "off", ...input });
    case "place":
      return placeControl(form, ask);
  }
  const isOn = (/** @type {string} */ value) => values.includes(value) || (value === "" && values.length === 0);
  const isLong = choices.length > MOST_CHIPS;
  const chips = choices.filter(
    (choice, place) => !isLong || (ask.kind === "many" && (place < 4 || isOn(choice.value))),
  );
  const list =
    isLong &&
    h(
      "select",
      {
        "aria-label": ask.label,
        value: ask.kind === "one" ? (values[0] ?? "") : "",
        onchange: changing((/** @type {Event} */ event) =>
          ask.kind === "one" ? set(typed(event)) : toggle(form, ask, typed(event)),
        ),
      },
      (ask.kind === "many" || ask.optional) &&
        !choices.some((choice) => choice.value === "") &&
        h("option", { value: "" }, ask.kind === "many" ? "Others…" : "None"),
      choices.map(({ value, label }) => h("option", { value }, label)),
    );
  return h(
    ".row",
    null,
    chips.map(({ value, label }) => chip(label, isOn(value), () => toggle(form, ask, value))),
    list,
  );
}

/** @param {Form} form @param {Ask} ask */
function placeControl(form, ask) {
  const values = answerTo(form, ask);
  const picking = focus.key === keyOf(form) && focus.place === ask.label;
  /** @param {string} label @param {number} place */
  const axis = (label, place) => {
    /** @param {Event} event */
    const set = (event) =>
      answer(
        form,
        ask,
        [0, 1, 2].map((other) => (other === place ? typed(event) : (values[other] ?? ""))),
      );
    return h("input.axis", {
      "aria-label": `${ask.label}: ${label}`,
      placeholder: label,
      value: values[place] ?? "",
      oninput: changing(set),
    });
  };
  const pick = () => Object.assign(focus, { key: keyOf(form), form, place: picking ? "" : ask.label });
  const shown = picking || values.length > 0 || !ask.optional;
  return h(
    ".row",
    null,
    chip(picking ? "Tap the map…" : "Pick on the map", picking, pick),
    shown && ["x", "y", "height"].map(axis),
    values.length > 0 && ask.optional && button("Clear", () => answer(form, ask, []), { class: "link" }),
  );
}

/** What the form would do as it stands. @param {Form} form */
export function previewOf(form) {
  const order = orderOf(form);
  /** @type {import("./server.js").Slot<Preview> | undefined} */
  const slot = order ? load(`preview ${keyOf(form)}`, "preview", { body: order }) : undefined;
  return { order, preview: slot?.value, failure: slot?.failure, stale: slot?.stale };
}

/** @param {Outlook} outlook */
function odds({ chances, guesses }) {
  const row = (/** @type {Outlook["chances"][0]} */ { label, chance, figure, note }) =>
    h(
      ".odds",
      null,
      figure &&
        figureButton(figure, {
          class: "tile",
          face: [h("b", null, figure.value), " ", h("small", null, figure.title)],
        }),
      h(
        ".grow",
        null,
        h("strong", null, label),
        chance !== null && meter([chance], 1, "good"),
        h("small", null, note || (chance === null && "Their numbers are hidden.")),
      ),
      guesses.length === 0 && h("b.chance", null, chance === null ? "?" : percent(chance)),
    );
  const guess = (/** @type {[string, number]} */ [label, chance]) =>
    h("span", null, h("small", null, label), " ", h("b", null, percent(chance)));
  const hidden = guesses.length > 0 && [
    h("p.guesses", null, guesses.map(guess)),
    h("small", null, "You learn the TN when you roll."),
  ];
  return [chances.map(row), hidden];
}

/** @param {Form} form */
export function formPanel(form) {
  const draft = draftOf(form);
  const { order, preview, failure, stale } = previewOf(form);
  const refusal = preview?.refusal ?? failure?.problem;
  const dice = form.rolls ? realDice(draft, (preview ?? stale)?.outlook?.dice ?? []) : null;
  const ready =
    order && dice?.result !== null ? { ...order, lines: order.lines.map((line) => line + (dice?.result ?? "")) } : null;
  /** @param {Order} sent */
  const send = async (sent) => {
    if (!(await play(sent))) return;
    discard(form);
    if (form.rolls) app.selected = null;
    closeForm();
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    if (ready) send(ready);
  };
  const blank = (/** @type {Ask} */ ask) =>
    h(
      ".ask",
      { key: ask.label, class: ask.kind, role: "group", "aria-label": ask.label },
      h("span.label", null, ask.label),
      control(form, ask),
    );
  const verb = !form.rolls ? form.label : preference("dice", "program") === "program" ? "Roll" : "Enter the dice";
  const outlook = preview?.outlook ?? null;
  const hasRare = form.asks.some((ask) => ask.rare);
  return h(
    "form.form",
    { key: keyOf(form), "aria-label": form.label, onsubmit },
    form.hint && focus.key === keyOf(form) && h("p.faint", null, prose(form.hint)),
    form.asks.filter((ask) => !ask.rare || draft.rare).map(blank),
    // While an answer is on its way, the old one only holds its place.
    h(
      ".outlook",
      { key: "outlook", "aria-live": "polite", class: !preview && "pending" },
      outlook ? odds(outlook) : !preview && order && stale?.outlook && h(".odds", null),
    ),
    preview?.warnings.map((warning) => h("p.alert", null, warning)),
    !form.rolls &&
      !outlook &&
      preview &&
      preview.outcome.length > 0 &&
      h("p.outcome", null, prose(preview.outcome.slice(0, 5).join(" "))),
    refusal && refusalNote(refusal),
    dice?.controls,
    h(
      ".row.submit",
      { key: "submit" },
      ready && refusal?.waivable && isGm()
        ? button("Waive the rule and go on", () => send(waived(ready)), { class: "grow waive" })
        : h(
            "button.primary.grow",
            { "data-key": "p", disabled: !ready || Boolean(preview?.refusal && isGm()) },
            preview?.warnings.length ? `${verb} anyway` : verb,
          ),
      hasRare && chip("Options", draft.rare, () => (draft.rare = !draft.rare)),
    ),
  );
}

/** @param {Form} form */
const needsPanel = (form) => form.asks.length > 0 || form.rolls || Boolean(form.closed);

/** Plays a form that asks nothing, and opens any other. @param {Form} form @param {Props} [props] @param {Content} [face] */
export function formButton(form, props, face) {
  const key = keyOf(form);
  const tap = () => {
    if (!needsPanel(form)) return attempt(form.label, { lines: [form.line] });
    if (focus.key === key) return closeForm();
    const place = form.asks.find((ask) => ask.kind === "place" && !ask.optional)?.label ?? "";
    return Object.assign(focus, { key, form, place });
  };
  return button(face ?? [form.closed && icon("lock", "closed:"), form.label], tap, {
    key,
    title: form.closed ?? (form.hint || null),
    "aria-expanded": needsPanel(form) ? focus.key === key : null,
    ...props,
    class: [form.closed && "closed", props?.class],
  });
}

/** The panel of whichever of `forms` is open. @param {Form[]} forms @param {Form} [usual] */
export function openPanel(forms, usual) {
  const open = forms.find((form) => keyOf(form) === focus.key);
  if (open) focus.form = open;
  const shown = open ?? (focus.key ? undefined : usual);
  return shown && formPanel(shown);
}

/** Buttons under their headings, each followed by its open panel. @param {Form[]} forms @param {Form} [usual] */
export function formGroups(forms, usual) {
  return [...new Set(forms.map((form) => form.group))].map((group) => {
    const members = forms.filter((form) => form.group === group);
    const own = usual?.group === group ? usual : undefined;
    const props = (/** @type {Form} */ form) => (form === own && !focus.key ? { "aria-expanded": true } : {});
    return h(
      ".group",
      { key: group },
      h("h3", null, group),
      h(
        ".row",
        null,
        members.map((form) => formButton(form, props(form))),
      ),
      openPanel(members, own),
    );
  });
}
