// Dice: those on the table, and the faces or totals that a table with real ones taps in.

import { app, isGm, prefer, preference } from "./app.js";
import { h, typed } from "./dom.js";
import { figureButton } from "./figure.js";
import { icon, SYMBOLS } from "./icons.js";
import { attempt, play } from "./moves.js";
import { bringIntoView, button, capital, chip, faceName, prose, stepper, symbols } from "./widgets.js";

export const rollsByHand = () => preference("dice", "program") !== "program";

/** @param {Die} die */
const dieName = ({ kind, face }) => (kind === "d12" ? face : `${kind} die, ${faceName(face)}`);

/** @param {Die} die @param {(() => unknown) | null} onclick @param {Props} [props] */
function die(die, onclick, props = {}) {
  const face = h("span.pips", null, die.kind === "d12" ? die.face : symbols(die.face));
  const look = { "aria-label": dieName(die), ...props, class: ["die", die.kind, props.class] };
  return onclick ? button(face, onclick, look) : h("span", { role: "img", ...look }, face);
}

/** Takes one face after another, until each of `wanted` has one. @param {Handful[]} wanted @param {string[]} faces */
function facePad(wanted, faces) {
  const next = wanted[faces.length];
  const alike = (/** @type {Handful[]} */ dice) => dice.filter(({ kind }) => kind === next.kind).length;
  const slot = (/** @type {Handful} */ { kind }, /** @type {number} */ place) =>
    place < faces.length
      ? die({ kind, face: faces[place] }, () => (faces.length = place), { title: "Take back" })
      : h("span.die.empty", { class: kind, "aria-hidden": true }, h("span.pips"));
  return h(
    ".pad",
    null,
    h(".dice", { role: "group", "aria-label": "Faces so far" }, wanted.map(slot)),
    next &&
      h(
        "span.label",
        null,
        `What does ${next.kind === "d12" ? "" : `${next.kind} `}die ${alike(wanted.slice(0, faces.length + 1))} of ${alike(wanted)} show?`,
      ),
    next &&
      h(
        ".dice",
        { role: "group", "aria-label": "Faces to choose from" },
        next.faces.map((face) => die({ kind: next.kind, face }, () => faces.push(face))),
      ),
  );
}

/** Scrolls to a form's real dice if they are hidden under its button, and tells whether they were. @param {Element} form */
export function uncoverDice(form) {
  const [pad, submit] = [".pad", ".submit"].map((part) => form.querySelector(part)?.getBoundingClientRect());
  const isCovered = Boolean(pad && submit && pad.bottom > submit.top + 8);
  if (isCovered) form.scrollIntoView({ block: "end" });
  return isCovered;
}

/**
 * The choice between the program's dice and real ones. `result` ends the command, and is null until it is whole.
 * @param {import("./draft.js").Draft} draft @param {Handful[]} handfuls
 * @returns {{ way: Content, controls: Content, result: string | null }}
 */
export function realDice({ faces, totals }, handfuls) {
  const way = preference("dice", "program");
  const isNet = app.state?.scene?.rules === "spiritual-effects";
  /** @type {[string, string][]} */
  const ways = [
    ["program", "Roll for me"],
    ["faces", "Real faces"],
    ["totals", isNet ? "Real net" : "Real totals"],
  ];
  /** @param {Event} event */
  const onchange = (event) => {
    prefer("dice", typed(event));
    const form = /** @type {Element} */ (event.target).closest("form");
    requestAnimationFrame(() => form && uncoverDice(form));
  };
  const picker = h(
    "select",
    { "aria-label": "Dice", value: way, onchange },
    ways.map(([value, label]) => h("option", { value }, label)),
  );
  const wanted = handfuls.flatMap((handful) => Array(handful.count).fill(handful));
  if (way === "program") return { way: picker, controls: null, result: "" };
  if (way === "faces") {
    const isWhole = wanted.length > 0 && faces.length >= wanted.length;
    const result = isWhole ? ` = ${faces.slice(0, wanted.length).join(" ")}` : null;
    return { way: picker, controls: facePad(wanted, faces), result };
  }
  const letters = isNet ? [""] : ["s", "o", "t"];
  /** @param {string} letter @param {number} place */
  const total = (letter, place) => {
    const label = isNet ? "Net, after Adjustments" : `Kept ${SYMBOLS[letter]}`;
    const control = stepper(
      label,
      totals[place] ?? "0",
      isNet ? -14 : 0,
      isNet ? 14 : 99,
      (value) => (totals[place] = value),
    );
    return h(".ask.number", null, h("span.label", null, letter && icon(letter), " ", label), control);
  };
  const result = letters.map((letter, place) => `${totals[place]?.trim() || 0}${letter}`).join(" ");
  return { way: picker, controls: h(".pad", null, letters.map(total)), result: ` = ${result}` };
}

/** What has been tapped on the roll that `of` describes. */
let hand = {
  of: "",
  /** Whether the picks are to be rerolled, or else kept. */
  rerolling: false,
  picks: /** @type {number[]} */ ([]),
  extras: /** @type {string[]} */ ([]),
  faces: /** @type {string[] | null} */ (null),
};

/** @param {Tray} tray @param {string} words */
function choose({ who }, words) {
  const extras = /^(keep|drop)/.test(words) ? hand.extras : [];
  return [who, words, ...extras].join(" ");
}

/** @param {Tray} tray @param {string} label @param {string} words @param {boolean} primary @param {boolean} [disabled] */
const choice = (tray, label, words, primary, disabled) =>
  button(
    label,
    () => (isGm() ? attempt(label, { lines: [choose(tray, words)] }) : play({ lines: [choose(tray, words)] })),
    {
      key: words.split(" ")[0],
      class: primary && "primary grow",
      "data-key": primary ? "p" : null,
      disabled,
    },
  );

/** @param {Tray} tray @param {string} kind */
const handfulOf = (tray, kind) => /** @type {Handful} */ (tray.by_hand?.find((handful) => handful.kind === kind));

/** @param {Tray} tray @returns {Content} */
function firstChoice(tray) {
  const { picks } = hand;
  const numbers = picks.map((place) => place + 1).join(" ");
  if (hand.faces) {
    const pad = facePad(
      picks.map((place) => handfulOf(tray, tray.dice[place].kind)),
      hand.faces,
    );
    const enter = choice(
      tray,
      "Enter the new faces",
      `reroll ${numbers} = ${hand.faces.join(" ")}`,
      true,
      hand.faces.length < picks.length,
    );
    return [
      pad,
      h(
        ".row",
        null,
        enter,
        button("Back", () => (hand.faces = null)),
      ),
    ];
  }
  const turn = () => Object.assign(hand, { rerolling: !hand.rerolling, picks: [] });
  if (!hand.rerolling) {
    const keep = choice(tray, `Keep ${picks.length || "none"}`, `keep ${numbers || "none"}`, true);
    return h(".row", null, keep, tray.may_reroll > 0 && button("Reroll first", turn));
  }
  const label = `Reroll ${picks.length}`;
  const disabled = picks.length === 0 || picks.length > (tray.must_reroll || tray.may_reroll);
  const reroll = tray.by_hand
    ? button(label, () => (hand.faces = []), { class: "primary grow", "data-key": "p", disabled })
    : choice(tray, label, `reroll ${numbers}`, true, disabled);
  return h(".row", null, reroll, tray.must_reroll === 0 && button("No reroll", turn));
}

/** @param {Tray} tray @returns {Content} */
function bonusChoice(tray) {
  if (tray.bonus) {
    const keep = tray.suggestion.dice.length > 0;
    return h(
      ".row",
      null,
      choice(tray, "Keep it", "keep", keep, tray.bonus.barred),
      choice(tray, "Drop it", "drop", !keep),
    );
  }
  if (!tray.by_hand)
    return h(
      ".row",
      null,
      tray.owed.map((kind, place) => choice(tray, `Roll a ${kind} die`, `bonus ${kind}`, place === 0)),
    );
  const faces = (/** @type {string} */ kind) =>
    handfulOf(tray, kind).faces.map((face) =>
      die({ kind, face }, () => {
        // A blank leaves nothing to choose.
        const steps = [`bonus ${kind} = ${face}`, ...(face === "blank" ? ["drop"] : [])];
        return play({ lines: steps.map((words) => choose(tray, words)) });
      }),
    );
  return tray.owed.map((kind) => [
    h("span.label", null, `What does the bonus ${kind} die show?`),
    h(".dice", null, faces(kind)),
  ]);
}

/** @param {Tray} tray */
function instruction({ kept, bonus, must_reroll, may_reroll, keep }) {
  if (kept) return bonus ? "An explosive success gave this die." : "An explosive success gives another die.";
  if (must_reroll > 0) return `The adversity rerolls ${must_reroll} that show a success.`;
  return hand.rerolling ? `Pick up to ${may_reroll} to reroll.` : `Pick up to ${keep} to keep.`;
}

/** The dice on the table. @param {Tray} tray @param {boolean} mine Whether this screen chooses among them. */
export function trayPanel(tray, mine) {
  const of = JSON.stringify([tray.who, tray.dice, tray.kept, tray.bonus, tray.must_reroll, tray.may_reroll]);
  const rerolling = tray.suggestion.verb === "reroll";
  if (hand.of !== of)
    hand = { of, rerolling, picks: tray.kept ? [] : [...tray.suggestion.dice], extras: [], faces: null };
  const flip = (/** @type {any[]} */ list, /** @type {unknown} */ item) =>
    list.includes(item) ? list.splice(list.indexOf(item), 1) : list.push(item);
  /** @param {Die} one @param {number} place */
  const rolled = (one, place) => {
    const suggested = mine && hand.rerolling === rerolling && tray.suggestion.dice.includes(place);
    const label = `${place + 1}: ${dieName(one)}${suggested ? ", suggested" : ""}${one.barred ? ", cannot be kept" : ""}`;
    const look = {
      class: [suggested && "suggested", one.barred && "barred"].filter(Boolean).join(" "),
      "aria-label": label,
    };
    return mine
      ? die(one, () => hand.faces || flip(hand.picks, place), { ...look, "aria-pressed": hand.picks.includes(place) })
      : die(one, null, look);
  };
  const tn =
    tray.tn &&
    figureButton(tray.tn, { class: "tile", face: [h("b", null, tray.tn.value), " ", h("small", null, "TN")] });
  return h(
    "section.prompt.pressing.tray",
    { key: "tray", "aria-label": "Dice on the table", drawn: mine && bringIntoView },
    h(
      ".row.spread",
      null,
      h(
        ".grow",
        null,
        h("h3", null, capital(tray.doing)),
        h("small", null, tray.check, !tray.tn && ", at a hidden TN"),
      ),
      tn,
    ),
    h(".dice.rolled", { key: of }, tray.kept ? tray.bonus && die(tray.bonus, null) : tray.dice.map(rolled)),
    tray.kept &&
      h("p", null, prose(`Kept so far: ${tray.kept.successes}s ${tray.kept.opportunities}o ${tray.kept.strife}t.`)),
    mine && [
      h("p", null, prose(instruction(tray))),
      tray.extras.length > 0 &&
        h(
          ".row",
          null,
          tray.extras.map(([extra, label]) => chip(label, hand.extras.includes(extra), () => flip(hand.extras, extra))),
        ),
      tray.kept ? bonusChoice(tray) : firstChoice(tray),
      tray.suggestion.reason &&
        (tray.bonus || !tray.kept) &&
        h("p.faint.suggestion", null, "Suggested: ", prose(tray.suggestion.reason), "."),
    ],
    h(
      "p.legend",
      null,
      Object.entries(SYMBOLS).map(([letter, name]) => h("span", null, icon(letter), name.replace(" success", ""))),
    ),
  );
}
