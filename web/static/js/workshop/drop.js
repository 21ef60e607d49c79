// Files that the GM drops or chooses: scenes and packs are copied in, and characters are imported.

import { changing, closeDialog, isGm, notify, openDialog } from "../app.js";
import { h, typed } from "../dom.js";
import { exclusively } from "../moves.js";
import { call, Failure } from "../server.js";
import { button, capital, chip, prose } from "../widgets.js";
import { options } from "./controls.js";
import { INTRIGUE } from "./entries.js";
import { adopt, editor, save } from "./file.js";
import { editedFile, goEdit, goEditNew } from "./shelf.js";

/** A file with more characters than this is a library, of which nobody wants all. */
const A_PARTY = 12;
const MOST_ROWS = 40;

/** @typedef {Imported & { from: File, taking: boolean, spirit: boolean }} Row */

/** @param {Row} row */
function rowOf(row) {
  return h(
    "li",
    { key: `${row.from.name} ${row.id}` },
    h(
      ".row",
      null,
      chip(row.name, row.taking, () => (row.taking = !row.taking)),
      h("small.grow", null, row.player ? "A player's character" : row.spirit ? "A spirit" : "A mortal NPC"),
      !row.player &&
        chip("Mark as a spirit", row.spirit, () => Object.assign(row, { spirit: !row.spirit, taking: true }), {
          "aria-label": `Mark as a spirit: ${row.name}`,
        }),
    ),
    h("small", null, `Read from ${row.from.name}: ${row.taken}.`),
    row.remarks.map((remark) => h("small.notice", null, prose(capital(remark)))),
  );
}

/** @param {Row[]} rows @param {string} target An empty one is a new scene. */
async function take(rows, target) {
  await save();
  const file = target || (await call("workshop", { body: { scene: INTRIGUE } })).file;
  const counts = { added: 0, updated: 0 };
  let sheet;
  for (const from of new Set(rows.map((row) => row.from))) {
    const ids = (/** @type {Row[]} */ some) => some.filter((row) => row.from === from).map((row) => row.id);
    const query = {
      name: from.name,
      file,
      only: ids(rows).join(),
      spirits: ids(rows.filter((row) => row.spirit)).join(),
    };
    const answer = await call("workshop/import", { query, body: from });
    sheet = answer.sheet;
    counts.added += answer.added.length;
    counts.updated += answer.updated.length;
  }
  if (target && editor.file === file) adopt(sheet);
  closeDialog();
  (target ? goEdit : goEditNew)(file);
  const said = Object.entries(counts).filter(([, count]) => count > 0);
  const told = said.map(([verb, count]) => `${verb} ${count} ${count === 1 ? "character" : "characters"}`);
  notify(`${capital(told.join(" and "))}.`, false);
}

/** @param {Row[]} rows @param {string[]} refused @param {string[]} skipped @param {PreparedFile[]} files */
function offer(rows, refused, skipped, files) {
  const fitting = files.filter((file) => file.rules === INTRIGUE);
  let target = fitting.find(({ file }) => file === editedFile())?.file ?? "";
  let sought = "";
  openDialog("Import characters", () => {
    const found = rows.filter((row) => row.taking || row.name.toLowerCase().includes(sought.trim().toLowerCase()));
    const taken = rows.filter((row) => row.taking);
    const seek = changing((/** @type {Event} */ event) => (sought = typed(event)));
    return [
      refused.map((why) => h("p.alert.bad", null, h("span", null, prose(why)))),
      rows.length > A_PARTY &&
        h("input", {
          "aria-label": "Find by name",
          placeholder: `Find among ${rows.length}`,
          value: sought,
          oninput: seek,
        }),
      h("ul.imported", null, found.filter((row, place) => row.taking || place < MOST_ROWS).map(rowOf)),
      found.length > MOST_ROWS && h("small", null, "There are more. Type part of a name to find them."),
      skipped.length > 0 &&
        h(
          "details",
          null,
          h("summary", null, `Entries left out: ${skipped.length}`),
          skipped.slice(0, MOST_ROWS).map((why) => h("p.faint", null, why)),
        ),
      rows.length > 0 &&
        h(
          ".row.submit",
          { key: "submit" },
          h(
            "select.grow",
            {
              "aria-label": "Put them in",
              value: target,
              onchange: changing((/** @type {Event} */ event) => (target = typed(event))),
            },
            options([
              ["", "A new scene"],
              ...fitting.map(({ file, title }) => /** @type {[string, string]} */ ([file, title])),
            ]),
          ),
          button(`Import ${taken.length}`, () => exclusively(() => take(taken, target)), {
            class: "primary",
            disabled: taken.length === 0,
          }),
        ),
    ];
  });
}

/** @param {File[]} files */
const receive = (files) =>
  exclusively(async () => {
    /** @type {{ rows: Row[], refused: string[], skipped: string[] }} */
    const { rows, refused, skipped } = { rows: [], refused: [], skipped: [] };
    for (const from of files) {
      const request = { query: { name: from.name }, body: from };
      try {
        if (/\.toml$/i.test(from.name)) {
          goEditNew((await call("workshop/upload", request)).file);
          continue;
        }
        /** @type {{ characters: Imported[], skipped: string[] }} */
        const found = await call("workshop/import", request);
        for (const one of found.characters)
          rows.push({ ...one, from, taking: found.characters.length <= A_PARTY, spirit: false });
        for (const why of found.skipped) skipped.push(why);
      } catch (failure) {
        if (!(failure instanceof Failure)) throw failure;
        refused.push(
          failure.status === 0 ? `${from.name} could not be sent. It may be a folder, or too large.` : failure.message,
        );
      }
    }
    if (rows.length + refused.length > 0) offer(rows, refused, skipped, (await call("workshop")).files);
  });

export function chooseFiles() {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => receive([...(input.files ?? [])]);
  input.click();
}

/** @param {DragEvent} event */
const bringsFiles = (event) => isGm() && event.dataTransfer?.types.includes("Files");

addEventListener("dragover", (event) => bringsFiles(event) && event.preventDefault());
addEventListener("drop", (event) => {
  if (!bringsFiles(event)) return;
  event.preventDefault();
  receive([...(event.dataTransfer?.files ?? [])]);
});
