// The forms that the games describe: their buttons, their blanks, and what the move would do.

import { app, changing, isGm, redraw } from "./app.js";
import { realDice, rollsByHand, uncoverDice } from "./dice.js";
import { h, typed } from "./dom.js";
import { answer, answerTo, discard, draftOf, keyOf, orderOf, toggle } from "./draft.js";
import { figureButton } from "./figure.js";
import { attempt, play, refusalNote, waived } from "./moves.js";
import { load } from "./server.js";
import { bringIntoView, button, chip, iconButton, meter, percent, prose, stepper } from "./widgets.js";

/** More choices than this go in a list. */
const MOST_CHIPS = 8;

/**
 * The form that was last opened by hand, and the label of the place that it waits for. A tap on the map fills its blanks.
 * `usual` is the form that stands open when no other does.
 * @type {{ key: string, form: Form | null, place: string, usual?: Form }}
 */
export const focus = { key: "", form: null, place: "" };

/** The GM's tap on a token picks that character, so only a player's fills the usual form. */
export const formOnMap = () => focus.form ?? (isGm() ? undefined : focus.usual);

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
        h(
          "small",
          null,
          note || (chance === null && "The chance of that rests on hidden numbers."),
          guesses.length > 0 && ". The TN is hidden:",
        ),
      ),
      guesses.length === 0 && h("b.chance", null, chance === null ? "?" : percent(chance)),
    );
  const guess = (/** @type {[string, number]} */ [label, chance]) =>
    h("span", null, h("small", null, label), " ", h("b", null, percent(chance)));
  const hidden = guesses.length > 0 && h("p.guesses", null, guesses.map(guess));
  return [chances.map(row), hidden];
}

/** @param {Form} form @param {Content} [lead] What goes above its blanks. */
export function formPanel(form, lead) {
  const draft = draftOf(form);
  const { order, preview, failure, stale } = previewOf(form);
  const refusal = preview?.refusal ?? failure?.problem;
  const dice = form.rolls ? realDice(draft, (preview ?? stale)?.outlook?.dice ?? []) : null;
  const ready =
    order && dice?.result !== null ? { ...order, lines: order.lines.map((line) => line + (dice?.result ?? "")) } : null;
  /** @param {Order} sent */
  const send = async (sent) => {
    // A tap can be quicker than the preview, and must not get past a warning that nobody has seen.
    if (!(await (preview ? play(sent) : attempt(form.label, sent)))) return;
    discard(form);
    if (form.rolls) app.selected = null;
    // A small screen has scrolled down to the form, and what the move did is shown above it.
    if (!document.querySelector(".prompt button")) scrollTo(0, 0);
    closeForm();
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const panel = /** @type {Element} */ (event.target);
    const isUntouched = draft.faces.length + draft.totals.length === 0;
    // Totals start at nothing, which must not be entered unseen.
    if ((!ready || isUntouched) && uncoverDice(panel)) return;
    const face = panel.querySelector(".pad > :last-child button");
    if (ready) send(ready);
    else if (face instanceof HTMLElement) face.focus();
  };
  const blank = (/** @type {Ask} */ ask) =>
    h(
      ".ask",
      { key: ask.label, class: ask.kind, role: "group", "aria-label": ask.label },
      h("span.label", null, ask.label),
      control(form, ask),
    );
  const verb = !form.rolls ? form.label : rollsByHand() ? "Enter" : "Roll";
  const lacksFaces = Boolean(order && !ready);
  // A warning may be that the form's last command, such as beginning after upkeep, has to wait.
  const despite = order?.if_able ? "Make these changes" : `${verb} anyway`;
  const outlook = preview?.outlook ?? null;
  const hasRare = form.asks.some((ask) => ask.rare);
  return h(
    "form.form",
    {
      key: keyOf(form),
      "aria-label": form.label,
      onsubmit,
      drawn: focus.key === keyOf(form) && !focus.place && bringIntoView,
    },
    lead,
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
        ? button("Waive the rule", () => send(waived(ready)), { class: "grow waive" })
        : h(
            "button.grow",
            {
              class: lacksFaces ? "strong" : "primary",
              "data-key": "p",
              disabled: !order || Boolean(preview?.refusal && isGm()),
            },
            lacksFaces ? "Tap in the faces" : preview?.warnings.length ? despite : verb,
          ),
      dice?.way,
      hasRare &&
        iconButton("more", "Options", () => (draft.rare = !draft.rare), { class: null, "aria-expanded": draft.rare }),
    ),
  );
}
