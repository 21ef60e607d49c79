// Talking to the table: requests, answers that belong to their question, and the pushed state.

import { app, redraw } from "./app.js";

const seat = new URLSearchParams(location.search).get("seat");
/** The server's heartbeat is 5 seconds. */
const SILENCE = 12000;

/** @param {string} route @param {Record<string, string | number | boolean>} [query] */
export function address(route, query = {}) {
  const pairs = Object.entries(seat ? { ...query, seat } : query).map(([key, value]) => [key, String(value)]);
  return `/api/${route}?${new URLSearchParams(pairs)}`;
}

export class Failure extends Error {
  /** @param {number} status 0 if no answer came. @param {Problem} problem */
  constructor(status, problem) {
    super(problem.plain ?? problem.message);
    this.status = status;
    this.problem = problem;
  }
}

/**
 * @param {string} route
 * @param {{ query?: Record<string, string | number | boolean>, body?: unknown, signal?: AbortSignal }} [request]
 * @returns {Promise<any>}
 */
export async function call(route, { query, body, signal } = {}) {
  const json = () => ({ headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
  const post = { method: "POST", ...(body instanceof Blob ? { body } : json()) };
  let response;
  let answer;
  try {
    response = await fetch(address(route, query), { signal, ...(body === undefined ? {} : post) });
    answer = await response.json();
  } catch {
    throw new Failure(0, { message: "The table cannot be reached." });
  }
  if (!response.ok) throw new Failure(response.status, answer.error);
  return answer;
}

/** @template T @typedef {{ key: string, abort: AbortController, value?: T, stale?: T, failure?: Failure }} Slot */
/** @type {Map<string, Slot<any>>} */
const slots = new Map();

/**
 * The answer to a request, once it has come. A slot holds one request, and a new one, or a new state of the table,
 * replaces it: `value` is never the answer to anything older.
 * @template T
 * @param {string} name @param {string} route @param {Parameters<typeof call>[1]} [request]
 * @returns {Slot<T>}
 */
export function load(name, route, request = {}) {
  const key = JSON.stringify([app.state?.revision, route, request]);
  const old = slots.get(name);
  if (old && (old.key === key || app.connection !== "online"))
    return old.key === key ? old : { ...old, value: undefined, stale: old.value ?? old.stale };
  old?.abort.abort();
  /** @type {Slot<T>} */
  const slot = { key, abort: new AbortController(), stale: old?.value ?? old?.stale };
  slots.set(name, slot);
  call(route, { ...request, signal: slot.abort.signal })
    .then((value) => (slot.value = value))
    .catch((failure) => (slot.failure = failure))
    .finally(redraw);
  return slot;
}

/** Has a slot ask again. @param {string} name */
export function reload(name) {
  const slot = slots.get(name);
  if (slot) slot.key = "";
  redraw();
}

/** @type {WebSocket | null} */
let socket = null;
let timer = 0;
let attempts = 0;
/** Told of each state that arrives, with the one before it. @type {Set<(old: State | null) => void>} */
export const onState = new Set();

function hangUp() {
  clearTimeout(timer);
  if (socket) socket.onclose = socket.onmessage = null;
  socket?.close();
  socket = null;
}

async function dropped() {
  hangUp();
  app.connection = "dropped";
  timer = setTimeout(connect, Math.min(2000, 200 * 2 ** attempts++));
  redraw();
  // A socket does not say why it was turned away.
  if (
    await call("state").then(
      () => false,
      (failure) => failure.status === 401,
    )
  ) {
    hangUp();
    Object.assign(app, { connection: "unseated", state: null, dialog: null });
    redraw();
  }
}

export function connect() {
  hangUp();
  socket = new WebSocket(location.origin.replace("http", "ws") + address("socket"));
  socket.onclose = dropped;
  timer = setTimeout(dropped, SILENCE);
  socket.onmessage = ({ data }) => {
    clearTimeout(timer);
    timer = setTimeout(dropped, SILENCE);
    const state = JSON.parse(data);
    if (!state) return;
    for (const slot of slots.values()) if (slot.failure?.status === 0) slot.key = "";
    const old = app.state;
    Object.assign(app, { state, connection: "online" });
    attempts = 0;
    for (const listener of onState) listener(old);
    redraw();
  };
}

// A phone drops a sleeping page's connection without a word.
document.addEventListener("visibilitychange", () => document.hidden || connect());
addEventListener("online", connect);
