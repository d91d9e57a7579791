// Words in this screen's language. docs/languages.md says how to mark a string.

import { language, messages } from "/catalogue.js";

export { language };

const locale = language === "en" ? "en-GB" : language;
const plurals = new Intl.PluralRules(locale);
const known = (message) => (Object.hasOwn(messages, message) ? messages[message] : undefined);

/** Text; or, if an element is among the values, a list of children. */
function fillIn(wording, values) {
  const parts = wording.split(/\{(\w+)\}/).map((part, place) => (place % 2 ? values[part] : part));
  return parts.some((part) => part instanceof Node) ? parts : parts.join("");
}

/** The message's {fields} are filled from `values`. */
export const tr = (message, values = {}) => fillIn([known(message) ?? message].flat()[0], values);

/** The singular or the plural, with {count} filled in too. */
export function trn(one, many, count, values = {}) {
  const forms = known(one) ?? [one, many];
  return fillIn(forms[plurals.select(count) === "one" ? 0 : 1], { count: count.toLocaleString(locale), ...values });
}

/** "Ann, Bo and Cy" */
export const together = (names) => new Intl.ListFormat(locale).format(names);

export const day = (at) => new Date(at).toLocaleDateString(locale, { dateStyle: "medium" });
