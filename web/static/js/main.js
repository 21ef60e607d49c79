// Starts the page, and draws whatever is around the one that is shown: dialogs, notices and the state of the connection.

import { app, closeDialog, isGm, preference, redraw } from "./app.js";
import { h, patch } from "./dom.js";
import { tooltip } from "./figure.js";
import { closeForm } from "./form.js";
import { homePage } from "./home.js";
import { icon } from "./icons.js";
import { connect, reload } from "./server.js";
import { tablePage } from "./table.js";
import { iconButton, prose } from "./widgets.js";
import { editor } from "./workshop/file.js";
import { leaveWorkshop, workshopPage } from "./workshop/page.js";
import { editedFile } from "./workshop/shelf.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
let byKeyboard = false;

/** @param {string} text */
const message = (text) =>
  h("main.message", { key: "message" }, h("h1", null, icon("veil"), "Veilkeep"), h("p", { role: "status" }, text));

/** The scene, if its table is what this screen shows. */
const sceneInView = () => (isGm() && location.hash !== "#table" ? null : app.state?.scene);

/** @returns {Content} */
function page() {
  if (app.connection === "unseated")
    return message("This screen has no seat. Open the link that Veilkeep printed, or ask the GM for a new code.");
  if (!app.state) return message("Finding the table…");
  const scene = sceneInView();
  if (scene) return tablePage(scene);
  if (!isGm()) return message("You have your seat. The GM has not opened a scene yet.");
  const file = editedFile();
  return file ? workshopPage(file) : homePage();
}

const notice = () =>
  h(
    ".notices",
    { key: "notices", role: "alert" },
    app.connection === "dropped" && h("p.offline", null, "The connection has dropped. Reconnecting…"),
    app.notice && h("p", { class: app.notice.bad && "bad" }, prose(app.notice.text)),
  );

function dialog() {
  if (!app.dialog) return null;
  const { title, body, wide } = app.dialog;
  /** @param {HTMLDialogElement} element */
  const drawn = (element) => {
    if (element.open) return;
    const opener = document.activeElement;
    element.showModal();
    element.querySelector("input:not([readonly]), .primary")?.scrollIntoView({ block: "nearest" });
    returnTo = opener instanceof HTMLElement ? opener : null;
  };
  const onclick = (/** @type {Event} */ event) => event.target === event.currentTarget && closeDialog();
  return h(
    "dialog",
    { key: title, class: wide && "wide", "aria-label": title, onclose: closeDialog, onclick, drawn },
    h(
      ".sheet",
      null,
      h(".row.spread", null, h("h2.grow", null, title), iconButton("close", "Close", closeDialog)),
      body(),
      notice(),
    ),
  );
}

/** Where the focus was before a dialog took it. @type {HTMLElement | null} */
let returnTo = null;

app.draw = () => {
  const scene = sceneInView();
  Object.assign(document.documentElement.dataset, {
    theme: preference("theme", prefersDark.matches ? "dark" : "light"),
    game: scene?.rules ?? (editedFile() && editor.sheet?.rules) ?? "",
    connection: app.connection,
  });
  document.title = scene ? `${scene.title} · Veilkeep` : "Veilkeep";
  const focused = document.activeElement;
  patch(root, [page(), dialog() ?? notice(), tooltip()]);
  if (focused?.isConnected) return;
  // A move often takes away the button that made it, and the keyboard should not have to start from the top.
  const next = returnTo?.isConnected
    ? returnTo
    : byKeyboard && (root.querySelector("[data-key=p]:enabled") ?? root.querySelector(".desk button"));
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  returnTo = null;
};

addEventListener("pointerdown", () => (byKeyboard = false));
addEventListener("keydown", (event) => {
  byKeyboard = true;
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape" && !app.dialog) {
    app.tip = null;
    if (target.matches("input")) target.blur();
    else closeForm();
  }
  if (app.dialog || event.altKey || event.repeat || target.matches("input, select, textarea")) return;
  const key = event.key.toLowerCase();
  const shortcut = event.ctrlKey || event.metaKey ? key === "z" && (event.shiftKey ? "r" : "u") : key;
  const control = shortcut && root.querySelector(`[data-key="${CSS.escape(shortcut)}"]`);
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  if (control instanceof HTMLInputElement) control.focus();
  else control.click();
});
addEventListener("hashchange", () => {
  leaveWorkshop().then(() => reload("prepared"));
  reload("home");
});
prefersDark.addEventListener("change", redraw);
connect();
redraw();
