// What has been filled into forms, and the commands that it makes. It is kept apart from the pushed state, which
// therefore never wipes it.

/** @typedef {{ answers: Map<string, string[]>, rare: boolean, faces: string[], totals: string[] }} Draft */
/** @type {Map<string, Draft>} */
const drafts = new Map();

/** @param {Form} form */
export const keyOf = (form) => `${form.line}|${form.label}`;

/** @param {Form} form @returns {Draft} */
export function draftOf(form) {
  const draft = drafts.get(keyOf(form)) ?? { answers: new Map(), rare: false, faces: [], totals: [] };
  drafts.set(keyOf(form), draft);
  return draft;
}

/** @param {Form} form */
export const discard = (form) => drafts.delete(keyOf(form));

/** An ask's answer, less any choice that is no longer on offer. @param {Form} form @param {Ask} ask */
export function answerTo(form, ask) {
  const usual = ask.value === "" ? [] : [ask.value];
  const given = draftOf(form).answers.get(ask.label);
  const good = given?.filter((value) => !ask.choices || ask.choices.some((choice) => choice.value === value));
  return good && (good.length > 0 || given?.length === 0) ? good : usual;
}

/** @param {Form} form @param {Ask} ask @param {string[]} values */
export const answer = (form, ask, values) => draftOf(form).answers.set(ask.label, values);

/** Picks a choice, or unpicks it where that is allowed. @param {Form} form @param {Ask} ask @param {string} value */
export function toggle(form, ask, value) {
  const picked = answerTo(form, ask);
  const others = picked.filter((other) => other !== value);
  // The first tap replaces or confirms the guess that a form starts with, and later ones add to it.
  const isFirst = !draftOf(form).answers.has(ask.label);
  if (picked.includes(value) && (ask.optional || (ask.kind === "many" && !isFirst))) answer(form, ask, others);
  else answer(form, ask, ask.kind === "many" && !isFirst ? [...others, value] : [value]);
}

/** An answer as a command takes it. @param {Ask} ask @param {string[]} values */
function spell(ask, values) {
  const text = values.join(" ").trim();
  if (ask.kind === "word") return text.replace(/\s+/g, "-");
  if (!ask.key) return ask.kind === "text" && !/["“”]/.test(text) ? `"${text}"` : text;
  if (ask.kind === "number") return ` = ${Number(text)},`;
  if (ask.kind === "place") return ` = [${values.map(Number).join(", ")}],`;
  return ` = ${JSON.stringify(ask.kind === "many" ? values : text)},`;
}

/** The order that a form makes as it stands, or null while a blank is empty. @param {Form} form @returns {Order | null} */
export function orderOf(form) {
  let line = form.line;
  const apart = [];
  for (const ask of form.asks) {
    const values = answerTo(form, ask).filter((value) => value.trim() !== "");
    if (values.length < (ask.kind === "place" ? 2 : 1)) {
      if (!ask.optional) return null;
    } else if (ask.apart) apart.push(...(ask.before + spell(ask, values)).split("\n"));
    else line += ` ${ask.before}${spell(ask, values)}`;
  }
  if (apart.length === 0) return line ? { lines: [line] } : null;
  return { lines: apart, if_able: line || undefined };
}
