// Drawing a call, as calls.js describes it.

import { button, h, icon, nameTag } from "../dom.js";
import { t } from "../words.js";

const LONG_HEADLINE = 34; // letters; a longer one is set smaller, so that the banner keeps its height

/** @param {import("./calls.js").Action} action */
export const drawAction = ({ words, act, href, kind }) =>
  href ? h("a", { class: ["button", kind], href }, words) : button(words, act, { class: kind, "data-key": words });

export const drawPicture = ({ id, act }) =>
  h(
    "button",
    { class: "evidence", "aria-label": t`Show the pictures`, "data-key": `evidence${id}`, onclick: act },
    h("img", { src: `/pictures/${id}.jpg`, alt: "" }),
  );

/** @param {import("./calls.js").Call} call */
export function drawCall({
  kind,
  mark,
  name,
  colour,
  about,
  rule,
  headline,
  why,
  working,
  lines = [],
  picture,
  answers = [],
  actions = [],
}) {
  return h(
    "div",
    { class: ["call", kind, colour !== undefined && `colour-${colour}`] },
    h("div", { class: "mark" }, mark ? icon(mark) : nameTag(name)[0]),
    h(
      "div",
      { class: "words" },
      about && h("p", {}, about, rule && [" · ", h("a", { href: rule }, t`See the rule`)]),
      h(
        "h2",
        { class: headline.length > LONG_HEADLINE && "long" },
        headline,
        why && [" ", h("span", { class: "why" }, why)],
      ),
      working && h("p", { class: "working" }, working),
      lines.map((line) => line && h("p", {}, line)),
      answers.length > 0 && h("div", { class: "answers" }, answers.map(drawAction)),
    ),
    picture && drawPicture(picture),
    actions.length > 0 && h("div", { class: "actions" }, actions.map(drawAction)),
  );
}
