// Recording a game, and the bundles that are kept on the computer.

import { get, post } from "../api.js";
import { confirmed } from "../dialogs.js";
import { $, button, fill, h, notice, redraw } from "../dom.js";
import { language, t } from "../words.js";

const megabytes = (bytes) => `${Math.max(0.1, bytes / 1e6).toLocaleString(language, { maximumFractionDigits: 1 })} MB`;

function list({ folder, bundles }) {
  const remove = async (name) =>
    (await confirmed(t`Delete ${name} for good?`, t`Keep it`, t`Delete`)) &&
    list(await post(`/api/bundles/${name}/delete`));
  const line = ({ name, film, bytes }) =>
    h(
      "li",
      { class: "row" },
      h("code", {}, name),
      megabytes(bytes),
      !film && h("a", { class: "button", href: `/api/bundles/${name}`, download: name }, t`Download`),
      button(t`Delete`, () => remove(name), { class: "danger", "aria-label": t`Delete ${name}` }),
    );
  const where = folder && h("p", {}, t`They are in this folder:`, " ", h("code", {}, folder));
  fill($("#bundles"), bundles.length > 0 && [h("ul", { class: "stack tight" }, bundles.map(line)), where]);
}

export function showBundles({ recording, match, camera }) {
  Object.assign($("#record"), { checked: recording.on, disabled: !match });
  redraw($("#recording"), [recording, camera?.refereeing], () => {
    get("/api/bundles").then(list);
    const waiting = recording.on && !camera?.refereeing && notice(t`Recording starts when the camera referees.`);
    return recording.trouble ? notice(recording.trouble, "warn") : waiting;
  });
}

$("#record").onchange = ({ target }) => post("/api/bundles/recording", { on: target.checked });
