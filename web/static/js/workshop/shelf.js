// The home page's list of prepared files, and the ways to begin one.

import { h } from "../dom.js";
import { exclusively } from "../moves.js";
import { call, load } from "../server.js";
import { button } from "../widgets.js";
import { menu, options } from "./controls.js";
import { chooseFiles } from "./drop.js";
import { closeFile } from "./file.js";

const EDITING = "#edit/";

/** The file that the address names. */
export const editedFile = () =>
  location.hash.startsWith(EDITING)
    ? new URLSearchParams(`file=${location.hash.slice(EDITING.length)}`).get("file")
    : null;

/** @param {string} file */
const addressOf = (file) => EDITING + encodeURIComponent(file);

/** @param {string} file */
export const goEdit = (file) => location.assign(addressOf(file));

/** @param {string} file */
export function goEditNew(file) {
  closeFile();
  goEdit(file);
}

/** @param {Record<string, string>} body */
export const create = (body) => exclusively(async () => goEditNew((await call("workshop", { body })).file));

/** @param {Home} home */
export function preparedShelf({ games, examples }) {
  /** @type {import("../server.js").Slot<Prepared>} */
  const slot = load("prepared", "workshop");
  /** @param {PreparedFile} prepared */
  const card = ({ file, title, rules, pack }) =>
    h(
      "li",
      { key: file, "data-game": rules },
      h(
        "a.pick",
        { href: addressOf(file) },
        h("strong", null, title),
        h("small", null, `${pack ? "Pack" : "Scene"} · ${games[rules ?? ""] ?? "to be mended"} · ${file}`),
      ),
    );
  const files = (slot.value ?? slot.stale)?.files ?? [];
  const [intrigue, war] = Object.keys(games);
  return h(
    "section",
    null,
    h("h2.heading", null, "Prepare your own"),
    h(
      ".row",
      null,
      button("New intrigue", () => create({ scene: intrigue }), { class: "strong" }),
      button("New War", () => create({ scene: war }), { class: "strong" }),
      button("Import characters", chooseFiles),
      menu(
        "Copy an example",
        options(examples.map(({ name, title }) => [name, title])),
        (example) => create({ example }),
        { key: "example" },
      ),
      menu(
        "New pack",
        options([
          [war, "Effects and combatants"],
          [intrigue, "Spirits, techniques and offerings"],
        ]),
        (pack) => create({ pack }),
      ),
      h("small", null, "Or drop files from Foundry VTT or Paper Blossoms here."),
    ),
    files.length > 0 && h("ul.picks", null, files.map(card)),
  );
}
