// Tests that each have a table of their own, and fail on any console error.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, Table } from "./harness.js";

const browser = await launch();
after(() => browser.close());

/** `scene` is an example's name, a scene file's text, or null for an empty campaign. */
export function atTable(name, scene, body) {
  test(name, { timeout: 300000 }, async (context) => {
    const table = await Table.open(browser, scene);
    context.after(() => table.close());
    await body(table);
    const unexpected = table.errors.filter((error) => !table.forgiven.some((pattern) => pattern.test(error)));
    assert.deepEqual(unexpected, []);
  });
}

/** An example's file, for a test to change. */
export const example = (name) => readFileSync(new URL(`../../content/scenes/${name}.toml`, import.meta.url), "utf8");

/** Where the GM's map has a character. */
export const placeOf = async (table, id) => (await table.scene()).view.characters.find((one) => one.id === id).at;
