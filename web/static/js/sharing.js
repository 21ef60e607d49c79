// The GM's seating plan: sharing on or off, and a code for each seat.

import { app, changing, openDialog } from "./app.js";
import { h, typed } from "./dom.js";
import { exclusively } from "./moves.js";
import { call, load, reload } from "./server.js";
import { button, panels, whenReady } from "./widgets.js";

let address = "";

/** @param {{ sharing?: boolean, revoke?: string }} body */
const change = (body) =>
  exclusively(async () => {
    const { path } = await call("seats", { body });
    if (body.revoke === "gm") location.replace(path + location.hash);
    else reload("seats");
  });

/** @param {string} path @param {string} label @param {Props} [props] */
const screenLink = (path, label, props) => h("a.link", { href: `${path}#table`, target: "_blank", ...props }, label);

/** @param {Seats["seats"][0]} seat @param {boolean} sharing */
function seatCard({ seat, name, link, path, qr, screens }, sharing) {
  const code =
    sharing &&
    qr &&
    h(
      "svg.qr",
      { viewBox: `-3 -3 ${qr.size + 6} ${qr.size + 6}`, role: "img", "aria-label": `QR code for ${name}` },
      h("path", { d: qr.path }),
    );
  return h(
    "li.seat",
    { key: seat },
    h("h3", null, name),
    code,
    h("small", null, screens > 0 ? `${screens} connected` : "Not connected"),
    sharing && h("input", { readonly: true, "aria-label": `Link for ${name}`, value: link }),
    h(
      ".row",
      null,
      screenLink(path, "Open here", { "aria-label": `Open here: ${name}` }),
      button("New code", () => change({ revoke: seat }), {
        class: "link",
        "aria-label": `New code for ${name}`,
        title: "The old code stops working",
      }),
    ),
  );
}

/** @param {Seats} plan @returns {Content} */
function seating({ sharing, addresses, seats }) {
  const onchange = changing((/** @type {Event} */ event) => (address = typed(event)));
  const others =
    addresses.length > 1 &&
    h(
      "label.row",
      null,
      "If a phone cannot connect, try another address:",
      h(
        "select",
        { onchange, value: addresses[0] },
        [...addresses].sort().map((value) => h("option", { value }, value)),
      ),
    );
  const about = sharing
    ? "Each player scans their own code, on the same Wi-Fi as this computer. The traffic is not encrypted, so share only on a network that you trust."
    : "Only this computer can reach the table. Share it to let phones on your network join.";
  return [
    h(
      ".row.spread",
      null,
      h("p.grow", null, about),
      button(sharing ? "Stop sharing" : "Share the table", () => change({ sharing: !sharing }), {
        class: !sharing && "primary",
      }),
    ),
    sharing && addresses.length === 0 && h("p.alert", null, "This computer is on no network."),
    h(
      "ul.seats",
      null,
      seats.filter(({ seat }) => seat !== "gm").map((seat) => seatCard(seat, sharing)),
    ),
    others,
    h(
      ".row",
      null,
      h("span.faint", null, "If someone has seen your own link:"),
      button("Replace the GM's link", () => change({ revoke: "gm" }), { class: "link" }),
    ),
  ];
}

export function openSharing() {
  const body = () => {
    const slot = load("seats", "seats", { query: { address } });
    return whenReady({ ...slot, value: slot.value ?? slot.stale }, seating);
  };
  reload("seats");
  openDialog("Seats at the table", body, true);
  // Nothing is pushed when a phone joins.
  const timer = setInterval(() => (app.dialog?.body === body ? reload("seats") : clearInterval(timer)), 2000);
}

/** The board as one player has it, and a way to their whole screen. @param {Desk} desk */
export function openViewOf({ who, name }) {
  const link = (/** @type {Seats} */ { seats }) =>
    seats
      .filter(({ seat }) => seat === `player:${who}`)
      .map(({ path }) => screenLink(path, "Open their screen in a new tab"));
  const body = () => [
    whenReady(load("view", "ask", { body: { line: `view ${who}` } }), (/** @type {{ panels: Panel[] }} */ answer) =>
      panels(answer.panels),
    ),
    h(".row", null, whenReady(load("seats", "seats", { query: { address } }), link)),
  ];
  openDialog(`What ${name} sees`, body, true);
}
