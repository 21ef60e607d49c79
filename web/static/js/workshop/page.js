// The editor's page: the file's outline, the part that is open, and the outlook beside it.

import { app, changing, closeDialog, notify, openDialog } from "../app.js";
import { h, typed } from "../dom.js";
import { icon } from "../icons.js";
import { caughtUp, exclusively } from "../moves.js";
import { address, call } from "../server.js";
import { themeButton } from "../table.js";
import { button, iconButton, whenReady } from "../widgets.js";
import { addingPane, entryPane, singular } from "./entries.js";
import { faultNotes, faultsUnder, focusOn, tableFields } from "./fields.js";
import { editor, openFile, retype, save, travel, valueAt } from "./file.js";
import { outlook } from "./outlook.js";
import { entriesOf, nameOf, sections } from "./shapes.js";
import { create } from "./shelf.js";

/** @param {boolean} restart */
const start = (restart) =>
  exclusively(async () => {
    await save();
    await caughtUp((await call("workshop/play", { body: { file: editor.file, restart } })).revision);
    closeDialog();
    // The file may have a new name, so going back should not lead to the old one.
    location.replace("#table");
  });

/** @param {Sheet} sheet */
function play({ played }) {
  if (!played) return start(true);
  return openDialog("This scene has been played", () => [
    h(
      "p",
      null,
      "That game goes on as it was, without your changes. If you start again, it is set aside and can be restored.",
    ),
    h(
      ".row",
      null,
      button("Start again from this file", () => start(true), { class: "primary" }),
      button("Continue that game", () => start(false)),
    ),
  ]);
}

/** @param {Sheet} sheet */
function bar(sheet) {
  const status = editor.unreachable ? "Not saved yet" : editor.unsaved.length > 0 ? "Saving…" : "Saved";
  /** @param {"undo" | "redo"} name @param {string} label @param {"past" | "future"} from @param {"past" | "future"} to */
  const step = (name, label, from, to) =>
    iconButton(name, label, () => exclusively(() => travel(from, to)), {
      disabled: editor[from].length === 0,
      "data-key": name[0],
    });
  return h(
    "header.masthead",
    { key: "bar" },
    h("a.bare", { href: "#", "aria-label": "Home", title: "Home" }, icon("veil")),
    h(
      ".title",
      null,
      h("h1", null, String(valueAt(["title"]) ?? (sheet.values ? "A new scene" : sheet.file))),
      h("p", null, h("span.saved", null, status)),
    ),
    step("undo", "Undo", "past", "future"),
    step("redo", "Redo", "future", "past"),
    themeButton(),
    !sheet.pack &&
      button([icon("auto"), "Play"], () => play(sheet), { class: "primary", disabled: sheet.faults.length > 0 }),
  );
}

/** @param {Sheet} sheet @param {Path} at */
function outline(sheet, at) {
  /** @param {Path} path @param {Content} label @param {Props} [props] */
  const link = (path, label, props) =>
    button(label, () => (editor.at = path), {
      key: path.join(),
      class: "bare",
      "aria-current": path.join() === at.join(),
      ...props,
    });
  /** @param {[string, Shape]} section */
  const part = ([key, { title }]) => {
    const add = () => {
      editor.at = [key];
      focusOn([key]);
    };
    /** @param {[string, Written]} entry */
    const row = ([id]) =>
      link(
        [key, id],
        [
          h("span", null, nameOf([key, id])),
          faultsUnder([key, id]).length > 0 && h("span.tag.accent", null, "To mend"),
        ],
      );
    return [
      h(
        ".row.spread",
        { key },
        h("h2.heading.grow", null, title),
        iconButton("plus", `Add ${singular(key)}`, add, { "aria-current": at.join() === key }),
      ),
      entriesOf(valueAt([key])).map(row),
    ];
  };
  return h(
    "nav.outline",
    { "aria-label": "Parts of the file" },
    sheet.values && [link([], sheet.pack ? "The pack" : "The scene"), sections().map(part)],
    link(["text"], "The file"),
  );
}

/** @param {Sheet} sheet */
function textPane({ file, path, text }) {
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  const oninput = changing((/** @type {Event} */ event) => retype(typed(event).replaceAll("\n", ending)));
  const remove = () =>
    exclusively(async () => {
      await save();
      const { path } = await call("workshop/delete", { body: { file } });
      location.replace("#");
      notify(`It has been set aside as ${path}`, false);
    });
  return [
    h("h2", null, "The file"),
    h("small", null, "The command line reads this same file: ", h("code", null, path)),
    h("textarea.toml", {
      "aria-label": "The file's text",
      spellcheck: "false",
      wrap: "off",
      value: text.replaceAll("\r\n", "\n"),
      oninput,
    }),
    h(
      ".row",
      null,
      h(
        "a.link",
        { href: address("workshop/download", { file }), download: `${file.split("/").pop()}.toml` },
        "Download",
      ),
      button("Make a copy", () => save().then(() => create({ copy: file }))),
      button("Delete", remove),
    ),
  ];
}

/** What to show, since what was open may have been undone, or the file may not be readable. @param {Sheet} sheet @returns {Path} */
function partInView(sheet) {
  if (!sheet.values) editor.at = ["text"];
  if (editor.at.length === 2 && valueAt(editor.at) === undefined) editor.at = [];
  return editor.at;
}

/** @param {Sheet} sheet @param {Path} at @returns {Content} */
function pane(sheet, at) {
  const [section, id] = at.map(String);
  if (section === "text") return textPane(sheet);
  if (section) return id === undefined ? addingPane(sheet, section) : entryPane(sheet, section, id);
  const except = ["rules", ...sections().map(([key]) => key)];
  return [
    h("h2", null, sheet.pack ? "The pack" : "The scene"),
    faultNotes([], false),
    tableFields([], sheet.schema ?? {}, { except }),
  ];
}

/** The file whose page was last drawn. */
let entered = "";

/** Has the file read again when its page is next drawn, since it may be changed elsewhere meanwhile. */
export function leaveWorkshop() {
  entered = "";
  return save();
}

/** @param {string} file @returns {Content} */
export function workshopPage(file) {
  if (entered !== file) openFile(file);
  entered = file;
  const { sheet, failure } = editor;
  if (!sheet)
    return h(
      "main.message",
      { key: "message" },
      h("h1", null, "Veilkeep"),
      whenReady({ failure }, () => null),
      h("a.link", { href: "#" }, "Home"),
    );
  const at = partInView(sheet);
  return [
    bar(sheet),
    h(
      "main.workshop",
      { key: "workshop", "aria-busy": app.busy || editor.unsaved.length > 0 },
      outline(sheet, at),
      h("section.pane", { key: at.join(), "aria-label": "Editor" }, pane(sheet, at)),
      h("section.beside", { "aria-label": "Outlook", tabindex: 0 }, outlook(sheet)),
    ),
  ];
}

addEventListener("focus", () => entered && editor.unsaved.length === 0 && openFile(entered));
