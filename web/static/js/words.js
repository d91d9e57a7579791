// This screen's language. The server picks it, and gives the translations as a module.

import translations from "/language.js";

export const language = document.documentElement.lang;
const filled = (text, values) => text.replace(/\{(\d+)\}/g, (_, place) => values[place]);

/** t`${name}’s turn` looks up "{0}’s turn". */
export function t(parts, ...values) {
  const english = parts.reduce((text, part, place) => `${text}{${place - 1}}${part}`);
  return filled(translations[english] || english, values);
}

/** `count` is {0}, and any further values follow it. */
export function tn(one, many, count, ...values) {
  const forms = translations[one] || [one, many];
  return filled(forms[count === 1 ? 0 : 1], [count, ...values]);
}
