// An intrigue: the race between its objectives, and its cast.

import { isGm } from "./app.js";
import { deskOwner, select } from "./desk.js";
import { h } from "./dom.js";
import { figureButton } from "./figure.js";
import { icon } from "./icons.js";
import { formButton, openPanel } from "./menu.js";
import { strifeLine } from "./vitals.js";
import { button, capital, meter, tags } from "./widgets.js";

/** A longer track is drawn without its separate steps. */
const MOST_STEPS = 24;

/** @param {Track} track */
function steps({ momentum, difficulty }) {
  const length = Math.max(difficulty?.value ?? momentum.value + 3, momentum.value);
  if (length > MOST_STEPS) return meter([momentum.value], length, "steps");
  const step = (/** @type {unknown} */ _, /** @type {number} */ place) =>
    h("i", { class: [place < momentum.value && "won", place + 1 === difficulty?.value && "goal"] });
  return h(".steps", { class: !difficulty && "endless", "aria-hidden": true }, Array.from({ length }, step));
}

/** @param {Track} track @param {number} place */
function trackRow(track, place) {
  const { label: owner, momentum, difficulty, shares, status } = track;
  const formula = difficulty?.terms?.map(([amount, reason], term) => [
    term > 0 && (amount < 0 ? " − " : " + "),
    h("b", null, term > 0 ? Math.abs(amount) : amount),
    ` (${reason})`,
  ]);
  return h(
    "li.track",
    { key: place, class: [track.party ? "party" : "rival", status] },
    h(
      ".row.spread",
      null,
      h(
        "h3.grow",
        null,
        track.label,
        " ",
        isGm() && track.secret && h("span.tag", null, icon("unseen"), "Secret"),
        status !== "open" && h("span.tag.accent", null, capital(status)),
        track.note && h("span.tag.accent", null, track.note),
      ),
      track.forms.map((form) => formButton(form, { class: "link", "aria-label": `${form.label}: ${track.label}` })),
      h(
        ".score",
        null,
        figureButton(momentum, { owner }),
        "/",
        difficulty ? figureButton(difficulty, { owner }) : h("span.figure", { title: "The difficulty is hidden" }, "?"),
      ),
    ),
    steps(track),
    h(
      "p.shares",
      null,
      shares.map(([name, amount]) => h("span", null, name, " ", h("b", null, amount))),
    ),
    formula && h("p.formula", null, "Difficulty: ", formula),
  );
}

/** @param {Scene<IntrigueView>} scene @param {Card} card @param {number} place */
function cardPanel(scene, card, place) {
  const { id } = card;
  const picked = deskOwner(scene) === id;
  const isRolling = scene.view.dice?.who === id;
  const acted = card.acted && !isRolling;
  const turn = acted ? [icon("done"), "Acted"] : isRolling ? "Rolling" : scene.view.next === id ? "Up next" : "To act";
  const head = [
    h("span.medal", { class: card.stance }, icon(card.stance)),
    h(
      "span.who",
      null,
      h("strong", null, card.name),
      h(
        "small",
        null,
        `${capital(card.stance)} stance`,
        card.spirit && " · spirit",
        card.guise && ` · as ${card.guise}`,
      ),
    ),
    !scene.over && h("span.turn", { class: scene.view.next === id && "next" }, turn),
  ];
  const key = place < 9 ? place + 1 : null;
  return h(
    "li.card",
    { key: id, class: [acted && "acted", card.spirit && "spirit", picked && "picked"] },
    isGm()
      ? button(head, () => select(id), { class: "head", "aria-pressed": picked, "data-key": key })
      : h(".head", null, head),
    strifeLine(card),
    (card.marks.length > 0 || (isGm() && card.secret)) &&
      h(
        "p.marks",
        null,
        tags(card.marks),
        isGm() && card.secret && h("span.tag", null, icon("unseen"), "Numbers secret"),
      ),
    card.learned.map((fact) => h("p.learned", null, fact)),
  );
}

/** @param {Scene<IntrigueView>} scene @returns {Content} */
export function intrigueRegions(scene) {
  const { objectives, characters } = scene.view;
  const atHand = scene.over ? [] : (scene.gm?.forms.filter((form) => form.group === "At hand") ?? []);
  return [
    h(
      "section.stage",
      { key: "race", "aria-label": "Objectives" },
      h("h2.heading", null, "The race"),
      objectives.length > 0
        ? h("ul.tracks", null, objectives.map(trackRow))
        : h("p.faint", null, "No objective is known yet."),
    ),
    h(
      "section.cast",
      { key: "cast", "aria-label": "Characters" },
      h("h2.heading", null, "The company"),
      h(
        "ul.cards",
        null,
        characters.map((card, place) => cardPanel(scene, card, place)),
      ),
      atHand.length > 0 &&
        h(
          ".row.at-hand",
          null,
          atHand.map((form) =>
            formButton(form, form.line === "end round" ? { class: "strong last", "data-key": "n" } : {}),
          ),
        ),
      openPanel(atHand),
    ),
  ];
}
