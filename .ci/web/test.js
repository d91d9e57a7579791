// The check of the oldest browsers must be able to fail: each of these once froze a television, or would.

import assert from "node:assert";
import { ESLint } from "eslint";

const eslint = new ESLint({ overrideConfigFile: ".ci/web/eslint.config.js" });

async function faults(code, file) {
  const [{ errorCount }] = await eslint.lintText(`export const f = (a) => ${code};`, { filePath: `web/static/js/${file}` });
  return errorCount;
}

for (const code of ["reportError(a)", "a.replaceChildren()", "(a ||= 1)", "a?.b", "a.flat()", "Object.fromEntries(a)"]) {
  assert.equal(await faults(code, "scoreboard/screen.js"), 1, code);
  assert.equal(await faults(code, "dom.js"), 1, code);
  assert.equal(await faults(code, "teach.js"), 0, code);
}
for (const code of ["a.toSorted()", "AbortSignal.any(a)"]) assert.equal(await faults(code, "teach.js"), 1, code);
