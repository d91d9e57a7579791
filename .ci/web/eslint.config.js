// ESLint's usual rules, and the oldest browsers that each script must run in. docs/systems.md states the same ones.

import { createRequire } from "node:module";
import js from "@eslint/js";
import globals from "globals";

const { api, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");

const PAGES = { browsers: { chrome: 102, safari: 15.5, firefox: 112 }, ecmaVersion: 2022 };
// All three have catch without a binding, which is the syntax that ES2019 added.
const SCOREBOARD = { browsers: { chrome: 68, safari: 12.1, firefox: 68 }, ecmaVersion: 2019 };
const SHARED = ["api", "dom", "words"]; // all that the scoreboard's folder may import
const OURS = ["actions"]; // methods of our own, named like something new

const features = (entries) => entries.filter(([name, feature]) => /^[a-z]+(_static)?$/i.test(name) && feature.__compat);
const interfaces = features([...Object.entries(api), ...Object.entries(javascript.builtins)]);

function since(statements) {
  const plain = [statements ?? []].flat().filter((one) => !one.prefix && !one.flags && !one.alternative_name);
  return Math.min(...plain.map((one) => parseFloat(String(one.version_added).replace("≤", "")) || Infinity));
}

/** The scripts have few types, so a method is judged by its name: it is too new if no interface had it in time. */
function oldest({ browsers, ecmaVersion }) {
  const versions = Object.entries(browsers);
  const isOld = ([, { __compat }]) => versions.every(([name, version]) => since(__compat.support[name]) <= version);
  const tooNew = (all) => {
    const old = new Set(all.filter(isOld).map(([name]) => name.replace("_static", "")));
    return [...new Set(all.map(([name]) => name))].filter((name) => !old.has(name) && !OURS.includes(name));
  };
  const message = `Too new for one of ${versions.map((version) => version.join(" ")).join(", ")}.`;
  const membersOf = ([, members]) => features(Object.entries(members));
  const names = tooNew([...interfaces, ...membersOf(["Window", api.Window])]);
  const methods = tooNew(interfaces.filter(isOld).flatMap(membersOf));
  const statics = interfaces.flatMap((owner) =>
    membersOf(owner)
      .filter((member) => member[0].endsWith("_static") && !isOld(member))
      .map(([name]) => ({ object: owner[0], property: name.replace("_static", ""), message })),
  );
  const selector = `CallExpression[optional!=true] > .callee[property.name=/^(${methods.join("|")})$/]`;
  return {
    languageOptions: { ecmaVersion, globals: globals.browser },
    rules: {
      "no-restricted-globals": ["error", ...names.map((name) => ({ name, message }))],
      "no-restricted-properties": ["error", ...statics],
      "no-restricted-syntax": ["error", { selector, message }],
    },
  };
}

const importsOnlyShared = (folder) => ({
  "no-restricted-imports": ["error", { patterns: [{ regex: `^${folder}/(?!(${SHARED.join("|")})\\.js$)` }] }],
});

export default [
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "prefer-const": "error", "no-var": "error" } },
  { files: ["web/**/*.js"], ...oldest(PAGES) },
  { files: ["web/static/js/scoreboard/*.js", `web/static/js/{theme,${SHARED}}.js`], ...oldest(SCOREBOARD) },
  { files: ["web/static/js/scoreboard/*.js"], rules: importsOnlyShared("\\.\\.") },
  { files: [`web/static/js/{${SHARED}}.js`], rules: importsOnlyShared("\\.") },
];
