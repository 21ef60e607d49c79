// Adding, showing and removing the file's characters, objectives, effects and the like.

import { h } from "../dom.js";
import { button, capital, chip, tags } from "../widgets.js";
import { chooseFiles } from "./drop.js";
import { faultNotes, focusOn, namer, tableFields } from "./fields.js";
import { change, dig, editor, valueAt } from "./file.js";
import {
  calledBy,
  castWith,
  entriesOf,
  entryShape,
  freshId,
  listOf,
  mentions,
  nameOf,
  resolved,
  usual,
} from "./shapes.js";

export const INTRIGUE = "otherworldly-encounters";

/** @param {string} section */
export const singular = (section) => section.replace(/s$/, "");

/** Somewhere to start from. @param {string} section @param {string} name @returns {Written} */
function starter(section, name) {
  if (section === "effects") return { kind: "boosting", duration: "ongoing", versions: [{ tier: 1, name }] };
  if (section !== "characters") return { name };
  if (editor.sheet?.rules === INTRIGUE) return { name, rings: { air: 2, earth: 2, fire: 2, water: 2, void: 2 } };
  const attributes = { might: 20, control: 20, swiftness: 15, endurance: 40, resolve: 40, passion: 30 };
  return { name, side: "holy", ...attributes };
}

/** A place on the map that nobody has, with the sides facing each other. @param {Written} side */
function freeSpot(side) {
  const allies = castWith("side", side).length;
  return [side === "unholy" ? 12 : 0, 3 * Math.ceil(allies / 2) * (allies % 2 ? 1 : -1) + 0];
}

/** @param {string} section @param {string} id @param {Written} entry @param {Written} [side] */
function put(section, id, entry, side) {
  const placed = side && !editor.sheet?.pack ? { ...entry, at: freeSpot(side) } : entry;
  change([section, id], placed);
  return [section, id];
}

/** @param {Content} face @param {() => unknown} pick @param {Props} [props] */
const card = (face, pick, props) => h("li", null, button(face, pick, { class: "pick", ...props }));

/** @param {string} title @param {Content[]} cards */
const shelf = (title, cards) => cards.length > 0 && [h("h3.heading", null, title), h("ul.picks", null, cards)];

/** A few words on a pack's entry. @param {Written} entry */
function gist(entry) {
  const { ranks, tier, elements, kind, duration, skill, rarity, stand_in, tainted, ghost, side } = entry;
  const marks = [
    side,
    duration,
    kind !== "spirit" && kind,
    ...listOf(elements),
    skill,
    tainted && "Tainted",
    ghost && "ghost",
  ];
  const numbers = [
    ranks && `ranks ${ranks.combat ?? 0}/${ranks.intrigue ?? 0}`,
    tier && `Tier ${tier}`,
    rarity && `rarity ${rarity}`,
  ];
  return h(
    "span.marks",
    null,
    tags([...marks, ...numbers].filter(Boolean).map(String)),
    stand_in && h("span.tag.accent", null, "Stand-in"),
  );
}

/** @param {Sheet} sheet @returns {Content} */
function castOnOffer({ roster, library, pack, rules }) {
  const present = (/** @type {string} */ id) => valueAt(["characters", id]) !== undefined;
  const known = roster.filter(({ id }) => !present(id));
  const side = (/** @type {boolean} */ player) => rules !== INTRIGUE && (player ? "holy" : "unholy");
  /** @param {Sheet["roster"][0]} member */
  const bring = ({ id, name, player }) => put("characters", id, { name, player }, side(player));
  const party = known.filter((member) => member.player);
  /** @param {[string, Written]} ready */
  const offer = ([id, entry]) => {
    const copies = entriesOf(valueAt(["characters"])).filter(([, other]) => dig(other, ["like"]) === id).length;
    const add = () => {
      if (pack) editor.at = put("characters", id, entry);
      else
        put(
          "characters",
          freshId(id, ["characters"]),
          { like: id, ...(copies > 0 && { name: `${calledBy(id, entry)} ${copies + 1}` }) },
          entry.side,
        );
    };
    const face = [
      h("strong", null, calledBy(id, entry), copies > 0 && ` ✓${copies > 1 ? ` ${copies}` : ""}`),
      gist(entry),
      h("small", null, entry.wish ?? entry.notes),
    ];
    return card(face, add, { disabled: pack && present(id) });
  };
  const ready = entriesOf(library.characters);
  const isFoe = (/** @type {[string, Written]} */ [, entry]) => entry.kind === "spirit" || entry.side === "unholy";
  return [
    shelf("From your campaign", [
      ...(party.length > 1
        ? [
            card(
              [h("strong", null, "The whole party"), h("small", null, party.map(({ name }) => name).join(", "))],
              () => party.map(bring),
            ),
          ]
        : []),
      ...known.map((member) => card(h("strong", null, member.name), () => bring(member))),
    ]),
    shelf(rules === INTRIGUE ? "Ready mortals" : "Ready angels", ready.filter((entry) => !isFoe(entry)).map(offer)),
    shelf(rules === INTRIGUE ? "Ready spirits" : "Ready demons", ready.filter(isFoe).map(offer)),
  ];
}

function objectivesOnOffer() {
  const [party, spirits] = [castWith("player", true), castWith("kind", "spirit")];
  /** @param {string} title @param {string} id @param {Written} objective */
  const offer = (title, id, objective) =>
    card(h("strong", null, title), () => (editor.at = put("objectives", freshId(id, ["objectives"]), objective)));
  return shelf("Whose is it?", [
    offer("The party's", "aim", { kind: "pact", target: spirits[0], pursuers: party, revealed: true }),
    ...spirits.map((id) =>
      offer(`${nameOf(["characters", id])}'s`, "threat", { kind: "curse", target: party[0], pursuers: [id] }),
    ),
    offer("Someone else's", "goal", { kind: "custom", pursuers: [], difficulty: 6 }),
  ]);
}

/** @param {Sheet} sheet @param {string} section @returns {Content} */
export function addingPane(sheet, section) {
  /** @param {string} name */
  const create = (name) => {
    const entry = starter(section, name);
    editor.at = put(section, freshId(name, [section]), entry, entry.side);
  };
  /** @param {[string, Written]} packed */
  const overwrite = ([id, entry]) =>
    card([h("strong", null, calledBy(id, entry)), gist(entry)], () => {
      editor.at = valueAt([section, id]) ? [section, id] : put(section, id, entry);
    });
  const imports = section === "characters" && sheet.rules === INTRIGUE;
  return [
    h("h2", null, `Add ${/^[aeio]/.test(section) ? "an" : "a"} ${singular(section)}`),
    imports &&
      h(
        ".dropzone",
        null,
        h("span.grow", null, "Drop files from Foundry VTT or Paper Blossoms anywhere on this page."),
        button("Choose files", chooseFiles),
      ),
    section === "objectives" ? objectivesOnOffer() : namer([section], `Name of a new ${singular(section)}`, create),
    section === "characters"
      ? castOnOffer(sheet)
      : shelf("Or overwrite one from the packs", entriesOf(sheet.library[section]).map(overwrite)),
  ];
}

/** Chips for the characters whose list names this entry. @param {Sheet} sheet @param {string} section @param {string} id */
function knownBy({ schema }, section, id) {
  const keys = Object.entries(entryShape(schema?.properties?.characters ?? {})?.properties ?? {});
  const key = keys.find(
    ([, shape]) => shape.items?.["x-ref"] === section && section !== "characters" && section !== "offerings",
  )?.[0];
  const cast = entriesOf(valueAt(["characters"]));
  /** @param {[string, Written]} character */
  const knower = ([who]) => {
    const path = ["characters", who, key ?? ""];
    const known = listOf(valueAt(path) ?? usual(path, {}));
    const flip = () => change(path, known.includes(id) ? known.filter((other) => other !== id) : [...known, id]);
    return chip(nameOf(["characters", who]), known.includes(id), flip);
  };
  return (
    key &&
    cast.length > 0 &&
    h(
      ".field",
      null,
      h(".about", null, h("strong", null, "Known by")),
      h(".given.row", { role: "group", "aria-label": "Known by" }, cast.map(knower)),
    )
  );
}

/** @param {Sheet} sheet @param {string} section @param {string} id @returns {Content} */
export function entryPane(sheet, section, id) {
  const path = [section, id];
  const overwrites = section !== "characters" && dig(sheet.library, path) !== undefined;
  const remove = () => {
    // From the last, so that the places in a list stay true.
    if (!overwrites) for (const mention of mentions(section, id).reverse()) change(mention, null);
    change(path, null);
    editor.at = [];
  };
  const duplicate = () => {
    editor.at = put(section, freshId(id, [section]), valueAt(path), valueAt([...path, "side"]));
    focusOn([...editor.at, "name"]);
  };
  return [
    h(
      ".row.entry-title",
      null,
      h(
        ".grow",
        null,
        h("h2", null, nameOf(path)),
        h("small", null, `${capital(singular(section))} · `, h("code", null, id)),
      ),
      button("Duplicate", duplicate),
      button(overwrites ? "Go back to the pack's" : "Remove", remove),
    ),
    faultNotes(path, false),
    knownBy(sheet, section, id),
    tableFields(path, resolved(entryShape(sheet.schema?.properties?.[section] ?? {}) ?? {})),
  ];
}
