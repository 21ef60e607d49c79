// What the game's schema and the packs say about each place in the file.

import { capital } from "../widgets.js";
import { dig, editor, valueAt } from "./file.js";

/** @param {Shape} shape @returns {Shape} */
export const resolved = (shape) => ({ ...editor.sheet?.schema?.$defs?.[shape.$ref?.split("/").pop() ?? ""], ...shape });

/** The shape of each entry, if `shape` is a table with the user's own ids. @param {Shape} shape */
export const entryShape = (shape) => (shape.additionalProperties ? resolved(shape.additionalProperties) : null);

/** The file's tables of entries. @returns {[key: string, shape: Shape][]} */
export const sections = () =>
  Object.entries(editor.sheet?.schema?.properties ?? {}).filter(([, shape]) => entryShape(shape));

/** @param {Written} value @returns {[string, Written][]} */
export const entriesOf = (value) => (value instanceof Object && !Array.isArray(value) ? Object.entries(value) : []);

/** @param {Written} value @returns {Written[]} */
export const listOf = (value) => (Array.isArray(value) ? value : []);

/** @param {string} word */
export const spoken = (word) => capital(word.replace(/[-_]/g, " "));

/** What a pack gives for a place that the file leaves out. @param {Path} path @returns {Written} */
export function lent([section, id, ...rest]) {
  const library = editor.sheet?.library;
  if (section !== "characters") return undefined;
  const ready = dig(library, ["characters", valueAt([section, id, "like"]), ...rest]);
  return ready ?? (rest[0] === "items" && rest.length > 2 ? dig(library, ["offerings", ...rest.slice(1)]) : undefined);
}

/** What stands for a place that the file leaves out, from a pack, a formula or an earlier scene. @param {Path} path @param {Shape} shape */
export function usual(path, shape) {
  const worked = editor.sound && dig(editor.sound.values, path) === undefined && path[0] !== "effects";
  return lent(path) ?? (worked ? dig(editor.sound?.state, path) : undefined) ?? shape.default;
}

/** @param {string} id @param {Written} entry */
export const calledBy = (id, entry) =>
  capital(String(dig(entry, ["name"]) ?? dig(entry, ["versions", 0, "name"]) ?? spoken(id)));

/** What an entry of the file is called. @param {Path} path */
export function nameOf(path) {
  const { state, view } = editor.sound ?? {};
  if (path[0] === "objectives" && view && "objectives" in view) {
    const track = view.objectives[Object.keys(state.objectives).indexOf(String(path[1]))];
    if (track) return track.label;
  }
  const name = valueAt([...path, "name"]) ?? usual([...path, "name"], {});
  return name ? String(name) : calledBy(String(path[1]), valueAt(path));
}

/** Whether a character has `key` set to `wanted`, in the file or otherwise. @param {string} key @param {Written} wanted */
export const castWith = (key, wanted) =>
  entriesOf(valueAt(["characters"]))
    .map(([id]) => id)
    .filter((id) => (valueAt(["characters", id, key]) ?? usual(["characters", id, key], {})) === wanted);

/** The values that a shape offers, each with its label. @param {Shape} shape @returns {[string, string][] | null} */
export function choicesOf(shape) {
  const [table, sheet] = [shape["x-ref"], editor.sheet];
  if (!table || !sheet) return shape.enum?.map((word) => [word, spoken(word)]) ?? null;
  if (table === "packs") return sheet.packs.map(([name, title]) => [name, title ?? name]);
  if (table === "characters") return entriesOf(valueAt([table])).map(([id]) => [id, nameOf([table, id])]);
  const held = () => entriesOf(editor.sound?.state.characters).flatMap(([, one]) => entriesOf(one.items));
  const packed = entriesOf(sheet.library[table === "ready" ? "characters" : table]);
  const all = new Map(table === "items" ? held() : [...packed, ...entriesOf(valueAt([table]))]);
  return [...all].map(([id, entry]) => [id, calledBy(id, entry)]);
}

/** An id that a command can hold, and that `table` does not. @param {string} name @param {Path} table */
export function freshId(name, table) {
  const letters = name.normalize("NFKD").replace(/[\p{M}'’]/gu, "");
  const words = letters.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const wanted = [...(/\p{L}/u.test(letters) ? [] : ["new"]), ...words].join("-").slice(0, 40);
  const taken = entriesOf(valueAt(table)).map(([id]) => id.toLowerCase());
  let id = wanted;
  for (let number = 2; taken.includes(id); number++) id = `${wanted}-${number}`;
  return id;
}

/** Every place that names `id` in `table`. @param {string} table @param {string} id @param {Shape} [shape] @param {Path} [path] @returns {Path[]} */
export function mentions(table, id, shape = editor.sheet?.schema ?? {}, path = []) {
  const [value, own] = [valueAt(path), resolved(shape)];
  if (typeof value === "string") return own["x-ref"] === table && value === id ? [path] : [];
  const inner = Array.isArray(value) ? [...value.keys()] : entriesOf(value).map(([key]) => key);
  return inner.flatMap((step) => {
    const within = own.items ?? dig(own.properties, [step]) ?? entryShape(own);
    return within ? mentions(table, id, within, [...path, step]) : [];
  });
}
