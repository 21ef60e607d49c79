// A War: the field, and beside it each character's pools, Segments, Allotments and effects.

import { isGm } from "./app.js";
import { deskOwner, select } from "./desk.js";
import { h } from "./dom.js";
import { figureButton } from "./figure.js";
import { HOLDS, map } from "./map.js";
import { button, meter, tags } from "./widgets.js";

/** @param {WarView} view @param {Token} token */
function segments({ schedule, segments }, { id }) {
  const own = schedule.filter((activation) => activation[0] === id);
  return segments.map((name, segment) => {
    const [, , points, state] = own.find((activation) => activation[1] === segment) ?? [];
    const told = `Segment ${name}: ${points} points, ${state}`;
    return h("span.segment", points ? { class: state, role: "img", "aria-label": told } : null, points);
  });
}

/** @param {Token} token */
function allotments({ allotments, name }) {
  if (!allotments) return null;
  const { ongoing, immediate, ended, total, resolve } = allotments;
  const parts = Object.entries({ ongoing, immediate, "ended, still counted": ended });
  const over = total.value > resolve;
  return h(
    ".allotments",
    null,
    figureButton(total, {
      owner: name,
      face: [h("b", null, total.value), ` of ${resolve} ${over ? "overdrawn" : "allotted"}`],
    }),
    meter([ongoing, immediate, ended], Math.max(resolve, total.value), over ? "bad" : "accent"),
    parts.map(([what, amount], place) => amount > 0 && h("small.key", { class: `key-${place}` }, `${amount} ${what}`)),
  );
}

/** @param {WarView} view @param {Token} token */
function effects({ uses, characters }, token) {
  const nameOf = (/** @type {string} */ id) => characters.find((other) => other.id === id)?.name;
  /** @param {Use} use @param {Use["targets"][0][1]} state */
  const upon = (use, state) =>
    h(
      "span.effect",
      { class: [state, use.hostile && "hostile"] },
      h("span", null, use.name),
      h("small", null, ` ${nameOf(use.caster)}`, HOLDS[state] && `, ${HOLDS[state]}`),
    );
  const held = uses.flatMap((use) =>
    use.targets.filter(([id]) => id === token.id).map(([, state]) => upon(use, state)),
  );
  return (held.length > 0 || token.marks.length > 0) && h("p.marks", null, tags(token.marks), held);
}

/** @param {Scene<WarView>} scene @param {Token} token @param {number} place */
function combatant(scene, token, place) {
  const { id, name } = token;
  const picked = deskOwner(scene) === id;
  const isActive = scene.view.next === id;
  const head = [
    h("span.emblem", { class: token.side, role: "img", "aria-label": token.side }),
    h(
      "span.who",
      null,
      h("strong", null, name),
      (isActive || Boolean(token.points)) && h("small", null, `${isActive ? "Active, " : ""}${token.points} AP`),
    ),
  ];
  /** @param {[Figure, number]} pool */
  const pool = ([current, natural]) =>
    figureButton(current, {
      owner: name,
      class: "pool",
      face: [
        h("span.unseen-text", null, `${current.title} `),
        h("span", null, h("b", null, current.value), h("small", null, `/${natural}`)),
        meter([current.value], Math.max(natural, current.value), token.side),
      ],
    });
  return h(
    "li.combatant",
    { key: id, class: [token.side, token.status, picked && "picked", isActive && "active"] },
    h(
      ".line",
      null,
      isGm()
        ? button(head, () => select(id), {
            class: "head",
            "aria-pressed": picked,
            "data-key": place < 9 ? place + 1 : null,
          })
        : h(".head", null, head),
      h(".pools", null, token.pools?.map(pool)),
      h(".segments", null, token.pools && segments(scene.view, token)),
    ),
    h(".beneath", null, allotments(token), effects(scene.view, token)),
  );
}

/** @param {Scene<WarView>} scene @returns {Content} */
export function warRegions(scene) {
  const columns = (/** @type {string[]} */ names) => names.map((name) => h("span", null, name));
  return [
    h("section.stage.field", { key: "field", "aria-label": "The field" }, map(scene)),
    h(
      "section.cast.ranks",
      { key: "ranks", "aria-label": "Characters" },
      h(
        ".line.columns",
        null,
        h("h2.heading", null, "The field"),
        h(".pools", { "aria-hidden": true }, columns(["Endurance", "Resolve", "Passion"])),
        h(".segments", { "aria-hidden": true }, columns(scene.view.segments)),
      ),
      h(
        "ul",
        null,
        scene.view.characters.map((token, place) => combatant(scene, token, place)),
      ),
    ),
  ];
}
