// Forms made from the game's schema, with each fault at its field.

import { changing } from "../app.js";
import { h, typed } from "../dom.js";
import { button, chip, iconButton, prose } from "../widgets.js";
import { control, menu, options, takesNumber } from "./controls.js";
import { change, dig, editor, isUnder, valueAt } from "./file.js";
import { calledBy, choicesOf, entriesOf, entryShape, freshId, lent, listOf, resolved, spoken } from "./shapes.js";

/** @param {Path} path */
export const faultsUnder = (path) => editor.sheet?.faults.filter((fault) => isUnder(fault.path, path)) ?? [];

/** @param {Path} path */
export const idOf = (path) => `at-${path.map(encodeURIComponent).join("/")}`;

/** @param {Path} path @param {boolean} deep Those within it too, for a field that shows no others. */
export function faultNotes(path, deep) {
  const faults = faultsUnder(path).filter((fault) => deep || fault.path.length === path.length);
  return (
    faults.length > 0 &&
    h("p.fault", { id: `${idOf(path)}-fault` }, prose(faults.map(({ message }) => message).join(" ")))
  );
}

/** The field that should take the keyboard once it is drawn. */
let awaited = "";

/** @param {Path} path */
export const focusOn = (path) => (awaited = idOf(path));

/** @param {Path} path */
const focusing = (path) =>
  awaited === idOf(path) &&
  ((/** @type {Element} */ element) => {
    awaited = "";
    const first = element.querySelector("input, textarea, select, button:not(.remove)");
    if (first instanceof HTMLElement) first.focus();
  });

/** @param {string} label @param {() => unknown} remove */
const removeButton = (label, remove) => iconButton("close", `Remove ${label}`, remove, { class: "bare remove" });

/**
 * @param {Path} path @param {Shape} written
 * @param {{ label?: string, owner?: string, clear?: () => void, remove?: () => void, small?: boolean }} [how]
 * @returns {VNode}
 */
function field(path, written, how = {}) {
  const value = valueAt(path);
  const either = resolved(written);
  const table = either.anyOf?.find((option) => option.type === "object");
  const shape = table ? { ...either, ...table } : either;
  const label = how.label ?? shape.title ?? "";
  const name = how.owner ? `${how.owner}: ${label}` : label;
  const clear = how.clear ?? (() => change(path, null));
  const set = (/** @type {Written} */ given) => (given === null ? clear() : change(path, given));
  const isFaulty = faultsUnder(path).length > 0;
  const props = {
    id: idOf(path),
    "aria-label": name,
    "aria-invalid": isFaulty,
    "aria-describedby": isFaulty ? `${idOf(path)}-fault` : null,
  };
  const leaf = control({ path, shape, value, set, props });
  const word = (/** @type {string} */ word) =>
    chip(spoken(word), value === word, () => set(value === word ? null : word));
  const body = leaf ?? [
    table && h(".row", null, either.anyOf?.flatMap((option) => option.enum ?? []).map(word)),
    shape.items
      ? listFields(path, shape, name)
      : entryShape(shape)
        ? entryFields(path, shape, name)
        : typeof value !== "string" && tableFields(path, shape, { owner: name, clear: how.label ? undefined : clear }),
  ];
  const isSmall = how.small && leaf && takesNumber(shape);
  return h(
    ".field",
    {
      key: String(path.at(-1)),
      class: [isSmall ? "small" : shape.type === "boolean" ? "switch" : !leaf && "holder", isFaulty && "faulty"],
      title: isSmall ? shape.description : null,
      drawn: focusing(path),
    },
    h(
      ".about",
      null,
      h(
        leaf && leaf.tag !== "div" ? "label" : "strong",
        { for: leaf && leaf.tag !== "div" ? idOf(path) : null },
        label,
      ),
      !isSmall && shape.description && h("small", null, prose(shape.description)),
    ),
    h(".given", null, body, faultNotes(path, leaf !== null)),
    how.remove && !isSmall && removeButton(name, how.remove),
  );
}

/** @param {Path} path @param {Shape} shape @param {string} name */
function listFields(path, shape, name) {
  const [items, each] = [listOf(valueAt(path)), resolved(shape.items ?? {})];
  const one = name.split(": ").pop()?.replace(/s$/, "") ?? "";
  const add = () => {
    const tier = each.properties?.tier && { tier: Number(dig(items.at(-1), ["tier"]) ?? items.length) + 1 };
    focusOn([...path, items.length]);
    change([...path, items.length], each.type === "object" ? { ...tier } : "");
  };
  /** @param {Written} _ @param {number} place */
  const row = (_, place) => {
    const at = [...path, place];
    return field(at, each, {
      label: `${one} ${place + 1}`,
      clear: () => change(at, ""),
      remove: () => change(at, null),
    });
  };
  return [
    items.map(row),
    items.length < (shape.maxItems ?? Infinity) &&
      h(".row", null, button(`Add ${/^[AEIO]/.test(one) ? "an" : "a"} ${one.toLowerCase()}`, add)),
  ];
}

/** Names that are being typed for new entries. @type {Map<string, string>} */
const names = new Map();

/** A box for a new entry's name. @param {Path} table @param {string} label @param {(name: string) => void} add */
export function namer(table, label, add) {
  const name = names.get(idOf(table)) ?? "";
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    names.delete(idOf(table));
    add(name.trim());
  };
  const oninput = changing((/** @type {Event} */ event) => names.set(idOf(table), typed(event)));
  return h(
    "form.row",
    { key: "namer", onsubmit: changing(onsubmit), drawn: table.length === 1 && focusing(table) },
    h("input.grow", { "aria-label": label, placeholder: label, autocomplete: "off", value: name, oninput }),
    h("button", { disabled: name.trim() === "" }, "Add"),
  );
}

/** @param {Path} path @param {Shape} shape @param {string} name */
function entryFields(path, shape, name) {
  const [each, own] = [entryShape(shape) ?? {}, new Map(entriesOf(valueAt(path)))];
  const all = new Map([...entriesOf(lent(path)), ...own]);
  const packed = choicesOf(shape) ?? [];
  /** @param {[string, Written]} entry */
  const row = ([id, entry]) => {
    const label = dig(entry, ["name"])
      ? calledBy(id, entry)
      : (packed.find((choice) => choice[0] === id)?.[1] ?? spoken(id));
    return field([...path, id], each, { label, remove: own.has(id) ? () => change([...path, id], null) : undefined });
  };
  /** @param {string} name */
  const add = (name) => change([...path, freshId(name, path)], each.enum?.[0] ?? { name });
  const rest = packed.filter(([id]) => !all.has(id));
  return [
    [...all].map(row),
    h(
      ".row",
      null,
      rest.length > 0 && menu("From the packs", options(rest), (id) => change([...path, id], {})),
      namer(path, `New in ${name.toLowerCase()}`, add),
    ),
  ];
}

/**
 * The fields of a table with fixed keys. Those that are seldom wanted wait in a list until they are asked for.
 * @param {Path} path @param {Shape} shape
 * @param {{ owner?: string, clear?: () => void, except?: string[] }} [how] `clear` removes the table once it is empty.
 * @returns {Content}
 */
export function tableFields(path, shape, { owner, clear, except = [] } = {}) {
  const keys = Object.entries(shape.properties ?? {}).filter(([key]) => !except.includes(key));
  /** @param {[string, Shape]} entry */
  const isShown = ([key, inner]) => {
    const at = [...path, key];
    const isGiven = valueAt(at) !== undefined || lent(at) !== undefined;
    return !inner["x-group"] || isGiven || editor.asked.has(idOf(at)) || faultsUnder(at).length > 0;
  };
  const small = keys.every(([, inner]) => takesNumber(inner));
  /** @param {[string, Shape]} entry */
  const row = ([key, inner]) => {
    const at = [...path, key];
    const empty = () => {
      // It stays on the page, so that a new value can be typed.
      editor.asked.add(idOf(at));
      if (clear && entriesOf(valueAt(path)).every(([other]) => other === key)) clear();
      else change(at, null);
    };
    const remove = () => {
      empty();
      editor.asked.delete(idOf(at));
    };
    const isRemovable = inner["x-group"] && (valueAt(at) !== undefined || lent(at) === undefined);
    return field(at, inner, { owner, small, clear: empty, remove: isRemovable ? remove : undefined });
  };
  /** @param {[string, Written]} entry */
  const stray = ([key]) =>
    h(
      ".field.faulty",
      { key, drawn: focusing([...path, key]) },
      h(".about", null, h("code", null, key)),
      h(".given", null, faultNotes([...path, key], true)),
      removeButton(key, () => change([...path, key], null)),
    );
  const waiting = keys.filter((entry) => !isShown(entry));
  /** @param {string} key */
  const ask = (key) => {
    editor.asked.add(focusOn([...path, key]));
    if (shape.properties?.[key].type === "boolean") change([...path, key], !shape.properties[key].default);
  };
  const group = (/** @type {string | undefined} */ label) =>
    h(
      "optgroup",
      { label },
      options(
        waiting.filter(([, inner]) => inner["x-group"] === label).map(([key, inner]) => [key, inner.title ?? key]),
      ),
    );
  const groups = [...new Set(waiting.map(([, inner]) => inner["x-group"]))];
  return h(
    ".fields",
    { class: small && "row" },
    keys.filter(isShown).map(row),
    entriesOf(valueAt(path))
      .filter(([key]) => !dig(shape.properties, [key]))
      .map(stray),
    waiting.length > 0 &&
      menu(small ? "Add" : groups.includes("What it does") ? "Add what it does" : "More", groups.map(group), ask, {
        "aria-label": owner ? `Add to ${owner}` : "More",
      }),
  );
}
