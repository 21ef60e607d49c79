// A character's moves, ranked by the chance that they lead to what that character wants.

import { isGm } from "./app.js";
import { rollsByHand } from "./dice.js";
import { h } from "./dom.js";
import { keyOf } from "./draft.js";
import { focus, formPanel } from "./form.js";
import { attempt } from "./moves.js";
import { load } from "./server.js";
import { button, capital, chip, meter, percent, prose, whenReady } from "./widgets.js";

let withSecrets = false;
/** An advised roll that waits for real dice. @type {Form | null} */
let advised = null;

export const advisedPanel = () => advised && focus.key === keyOf(advised) && formPanel(advised);

/** Plays a move, but stops short of a roll that the table makes by hand. @param {Advice["moves"][0]} move @param {Form[]} forms */
async function follow({ commands, says }, forms) {
  const line = commands[commands.length - 1];
  const roll = rollsByHand() && forms.find((form) => form.rolls && `${line} `.startsWith(`${form.line} `));
  const lines = roll ? commands.slice(0, -1) : commands;
  if (lines.length > 0 && !(await attempt(says, { lines }))) return false;
  if (roll) {
    advised = { ...roll, line, label: `${roll.label}, as advised`, hint: says, asks: [] };
    Object.assign(focus, { key: keyOf(advised), form: advised, place: "" });
  }
  return true;
}

/** @param {Scene} scene @param {Desk} desk @param {() => void} onPlayed @returns {Content} */
export function advicePanel(scene, { who, name, forms }, onPlayed) {
  const offered = [...forms, ...scene.prompts.flatMap((prompt) => prompt.forms)];
  /** @param {Advice["moves"][0]} move @param {number} place */
  const entry = (move, place) =>
    h(
      "li.odds",
      null,
      h(
        ".grow",
        null,
        h("strong", null, prose(move.says)),
        meter([move.chance], 1, "good"),
        h("small", null, prose(capital(move.reason))),
      ),
      h("b.chance", null, percent(move.chance)),
      button("Play", () => follow(move, offered).then((played) => played && onPlayed()), {
        class: place === 0 && "primary",
      }),
    );
  /** @param {Advice} advice */
  const show = ({ wish, moves, stand_ins }) =>
    moves.length === 0
      ? h("p.faint", { role: "status" }, `${capital(name)} has no move to weigh right now.`)
      : [
          h(
            "p.faint",
            null,
            `The chance that ${wish}.`,
            stand_ins && " It uses stand-ins for what the players have not learned.",
          ),
          h("ol.advice", null, moves.map(entry)),
        ];
  // An NPC's advice knows everything already.
  const mayPeek = isGm() && scene.view.characters.some(({ id, player }) => id === who && player);
  return [
    mayPeek &&
      h(
        ".row",
        null,
        chip("Use the GM's secrets", withSecrets, () => (withSecrets = !withSecrets)),
      ),
    whenReady(load("advice", "advice", { query: mayPeek && withSecrets ? { who, gm: true } : { who } }), show),
  ];
}
