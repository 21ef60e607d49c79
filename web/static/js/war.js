// A War: the field, and beside it each character's pools, Segments, Allotments and effects.

import { isGm } from "./app.js";
import { camera } from "./camera.js";
import { deskOwner, select } from "./desk.js";
import { h } from "./dom.js";
import { HOLDS, map } from "./map.js";
import { allotmentKey, allotted, pools } from "./vitals.js";
import { button, capital } from "./widgets.js";

/** Whose row was last scrolled to. */
let shown = "";

/** @param {WarView} view @param {Token} token */
function segments({ schedule, segments }, { id }) {
  const own = schedule.filter((activation) => activation[0] === id);
  return segments.map((name, segment) => {
    const [, , points, state] = own.find((activation) => activation[1] === segment) ?? [];
    const told = `Segment ${name}: ${points} points, ${state}`;
    return h("span.segment", points ? { class: state, role: "img", "aria-label": told } : null, points);
  });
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
      h("small", null, use.caster !== token.id && ` · ${nameOf(use.caster)}`, HOLDS[state] && ` · ${HOLDS[state]}`),
    );
  const held = uses.flatMap((use) =>
    use.targets.filter(([id]) => id === token.id).map(([, state]) => upon(use, state)),
  );
  return held.length > 0 && h("p.marks", null, held);
}

/** @param {Scene<WarView>} scene @param {Token} token @param {number} place */
function combatant(scene, token, place) {
  const { id, name, points, marks } = token;
  const picked = deskOwner(scene) === id;
  const isActive = scene.view.next === id;
  const notes = [isActive && "Active", points && `${points} AP`, ...marks.map(capital)].filter(Boolean);
  const head = [
    h("span.emblem", { class: token.side, role: "img", "aria-label": token.side }),
    h(
      "span.who",
      null,
      h("strong", null, name),
      notes.length > 0 && h("small", null, notes.map((note) => String(note).replaceAll(" ", "\u00a0")).join(" · ")),
    ),
  ];
  const drawn = (/** @type {Element} */ row) => {
    const ranks = row.closest(".ranks");
    if (shown === id || !ranks) return;
    shown = id;
    // Only where the ranks scroll by themselves. On a phone, this would pull the page from under a thumb.
    if (ranks.scrollHeight > ranks.clientHeight) row.scrollIntoView({ block: "nearest" });
  };
  return h(
    "li.combatant.line",
    { key: id, class: [token.side, token.status, picked && "picked"], drawn: (isGm() ? picked : isActive) && drawn },
    isGm()
      ? button(head, () => select(id), {
          class: "head",
          "aria-pressed": picked,
          "data-key": place < 9 ? place + 1 : null,
        })
      : h(".head", null, head),
    token.pools && [
      h(".pools", null, pools(token)),
      allotted(token),
      h(".segments", null, segments(scene.view, token)),
    ],
    effects(scene.view, token),
  );
}

/** @param {Scene<WarView>} scene @returns {Content} */
export function warRegions(scene) {
  const columns = (/** @type {string[]} */ names) => names.map((name) => h("span", null, name));
  return [
    h(
      "section.stage.battlefield",
      { key: "field", class: camera.large && "large", "aria-label": "The field" },
      map(scene),
    ),
    h(
      "section.cast.ranks",
      { key: "ranks", "aria-label": "Characters" },
      h(
        ".line.columns",
        null,
        h("div", null, h("h2.unseen-text", null, "The ranks"), allotmentKey()),
        h(".pools", { "aria-hidden": true }, columns(["Endurance", "Resolve", "Passion"])),
        h("span.allotted", { "aria-hidden": true }, "Allotted"),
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
