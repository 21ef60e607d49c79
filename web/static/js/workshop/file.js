// The file that is being edited. A change shows at once, and is saved a moment later, in order.

import { notify, redraw } from "../app.js";
import { call, Failure } from "../server.js";

/** Long enough to gather a typed word. */
const PAUSE = 200;

const blank = () => ({
  file: "",
  /** @type {Sheet | null} */
  sheet: null,
  /** The last that had no fault, whose worked-out numbers stay up while one is mended. @type {Sheet | null} */
  sound: null,
  /** @type {Failure | undefined} */
  failure: undefined,
  /** What is shown: the file's own keys, a table to add to, or one of its entries. @type {Path} */
  at: [],
  /** Seldom wanted keys that have been asked for. @type {Set<string>} */
  asked: new Set(),
  /** @type {string[]} */
  past: [],
  /** @type {string[]} */
  future: [],
  /** What the last save changed, since typing on in one field is one step to undo. */
  lastChanged: "",
  /** @type {(Change | { text: string })[]} */
  unsaved: [],
  unreachable: false,
});

export let editor = blank();
let saving = Promise.resolve();
let timer = 0;

/** Only a table's own keys, since an id can be `constructor`. @param {Written} value @param {Path} path @returns {Written} */
export const dig = (value, path) =>
  path.reduce(
    (inner, step) => (inner instanceof Object && Object.hasOwn(inner, step) ? inner[step] : undefined),
    value,
  );

/** @param {Path} path */
export const valueAt = (path) => dig(editor.sheet?.values, path);

/** @param {Path} path @param {Path} start */
export const isUnder = (path, start) => start.every((step, place) => path[place] === step);

/** @param {Written} values @param {Change} change */
function put(values, { path, value }) {
  let parent = values;
  for (const [place, step] of path.slice(0, -1).entries()) {
    if (!(dig(parent, [step]) instanceof Object)) {
      if (value === null) return;
      parent[step] = typeof path[place + 1] === "number" ? [] : {};
    }
    parent = parent[step];
  }
  const last = path[path.length - 1];
  if (value !== null) parent[last] = structuredClone(value);
  else if (Array.isArray(parent)) parent.splice(Number(last), 1);
  else delete parent[last];
}

/** Shows a sheet from the server, with whatever has been changed since it was asked for. @param {Sheet} sheet */
function show(sheet, own = editor) {
  for (const entry of own.unsaved) {
    if ("text" in entry) sheet.text = entry.text;
    else if (sheet.values) put(sheet.values, entry);
  }
  // A scene with nobody in it opens at the place to add them.
  if (!own.sheet && sheet.values && !sheet.values.characters && !sheet.pack) own.at = ["characters"];
  Object.assign(own, { sheet, sound: sheet.state ? sheet : own.sound, unreachable: false });
  redraw();
}

/** The same for a sheet whose change can be undone. @param {Sheet} sheet */
export function adopt(sheet) {
  if (editor.sheet) editor.past.push(editor.sheet.text);
  Object.assign(editor, { future: [], lastChanged: "" });
  show(sheet);
}

/** @param {string} file @returns {Promise<Sheet>} */
const fetchSheet = (file) => call("workshop/file", { query: { file } });

/** Lets go of the open file, since a new one can have the name that it had before it was played or deleted. */
export function closeFile() {
  save();
  editor = blank();
}

/** Opens a file, or reads the open one again. @param {string} file */
export function openFile(file) {
  if (editor.file !== file) {
    save();
    editor = { ...blank(), file };
  }
  const own = editor;
  saving = saving.then(() =>
    fetchSheet(file).then(
      (sheet) => show(sheet, own),
      (failure) => {
        own.failure = failure;
        redraw();
      },
    ),
  );
}

/** The text as last saved, while the sheet shows what is being typed over it. @type {WeakMap<object, string>} */
const typedOver = new WeakMap();

/** @param {typeof editor} own */
async function flush(own) {
  while (own.sheet && own.unsaved.length > 0) {
    const { file, revision } = own.sheet;
    const [first] = own.unsaved;
    const end = "text" in first ? 1 : own.unsaved.findIndex((entry) => "text" in entry);
    const batch = own.unsaved.slice(0, end < 0 ? undefined : end);
    try {
      const before = typedOver.get(first) ?? own.sheet.text;
      const body = { file, revision, ...("text" in first ? first : { changes: batch }) };
      const sheet = await call("workshop/file", { body });
      const changed = JSON.stringify([
        ...new Set(batch.map((entry) => ("path" in entry ? entry.path.join() : "text"))),
      ]);
      if (changed !== own.lastChanged) own.past.push(before);
      Object.assign(own, { future: [], lastChanged: changed, unsaved: own.unsaved.slice(batch.length) });
      show(sheet, own);
    } catch (failure) {
      if (!(failure instanceof Failure)) throw failure;
      const sheet = failure.status === 0 ? null : await fetchSheet(file).catch(() => undefined);
      if (sheet === null) {
        own.unreachable = true;
        timer = setTimeout(() => save(own), 1500);
        return redraw();
      }
      // A change by keys still means the same in a file that was changed elsewhere. One by places may not.
      const byKeys = batch.every((entry) => "path" in entry && entry.path.every((step) => typeof step === "string"));
      if (!(failure.status === 409 && byKeys && sheet)) {
        own.unsaved = [];
        notify(failure.message);
      }
      if (sheet) show(sheet, own);
    }
  }
}

/** Resolves once all that can be saved has been. */
export function save(own = editor) {
  clearTimeout(timer);
  saving = saving.then(() => flush(own));
  return saving;
}

/** @param {Change | { text: string }} entry */
function queue(entry) {
  editor.unsaved.push(entry);
  clearTimeout(timer);
  timer = setTimeout(save, PAUSE);
  redraw();
}

/** @param {Path} path @param {Written} value `null` removes what is there. */
export function change(path, value) {
  put(editor.sheet?.values, { path, value });
  queue({ path, value });
}

/** @param {string} text */
export function retype(text) {
  if (!editor.sheet) return;
  const entry = { text };
  typedOver.set(entry, editor.sheet.text);
  editor.sheet.text = text;
  // Only the first can be on its way, and this replaces any after it.
  editor.unsaved = editor.unsaved.filter((other, place) => place === 0 || "path" in other);
  queue(entry);
}

/** @param {"past" | "future"} from @param {"past" | "future"} to */
export async function travel(from, to) {
  await save();
  const [text, old] = [editor[from].at(-1), editor.sheet];
  if (text === undefined || !old) return;
  const sheet = await call("workshop/file", { body: { file: old.file, revision: old.revision, text } });
  editor[from].pop();
  editor[to].push(old.text);
  editor.lastChanged = "";
  show(sheet);
}

addEventListener("beforeunload", (event) => {
  if (editor.unsaved.length === 0) return;
  save();
  event.preventDefault();
});
