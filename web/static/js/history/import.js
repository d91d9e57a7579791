// Importing. Old scores are first shown as they were understood, and written only when people agree.

import { Refusal, upload } from "../api.js";
import { $, button, fill, h, notice } from "../dom.js";
import { t, tn } from "../words.js";

const form = $("#import");
const status = $("#imported");

function drawPreview({ count, known, matches, players, notes }) {
  const total = (winners) => (pair) => h("span", { class: ["chip", winners.includes(pair[0]) && "warn"] }, pair.join(" "), winners.includes(pair[0]) && " ★");
  const line = ({ title, day, rounds, totals, winners, known: here }) =>
    h(
      "li",
      {},
      h("p", {}, h("b", {}, day), " · ", title, " · ", tn("{0} round", "{0} rounds", rounds), here && [" · ", t`Here already`]),
      h("p", { class: "row" }, totals.map(total(winners))),
    );
  const matched = ({ name, is }) => h("li", {}, is ? t`${name} is your player ${is}` : t`${name} is new`);
  return [
    h("h3", {}, tn("I found {0} match", "I found {0} matches", count)),
    notes.map((note) => notice(note)),
    h("ol", { class: "entries", tabindex: 0, "aria-label": t`Matches` }, matches.map(line)),
    count > matches.length && h("p", { class: "muted" }, t`These are the first ${matches.length}.`),
    h("h3", {}, t`Names`),
    h("ul", {}, players.map(matched)),
    count > known
      ? h("p", {}, button(tn("Add {0} match", "Add {0} matches", count - known), () => send(false), { class: "primary" }))
      : notice(t`There is nothing new in this file.`),
  ];
}

async function send(preview) {
  const progress = h("progress", { "aria-label": t`Importing` });
  const query = new URLSearchParams([...new FormData(form), ["preview", preview ? "1" : ""]]);
  fill(status, progress);
  $("button", form).disabled = true; // a second import would report that it added nothing
  try {
    const sent = (part) => (part < 1 ? (progress.value = part) : progress.removeAttribute("value"));
    const answer = await upload(`/api/history/import?${query}`, $("[type=file]", form).files[0], sent);
    const done = () => notice(answer.text, answer.damage ? "warn" : "", h("a", { href: "/history" }, t`See them`));
    fill(status, answer.preview ? drawPreview(answer.preview) : done());
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    fill(status, h("p", { class: "problem" }, error.message));
    $("details", form).open = true;
  } finally {
    $("button", form).disabled = false;
  }
}

form.onchange = () => fill(status); // a preview is of one file, read one way
form.onsubmit = (event) => {
  event.preventDefault();
  return send(true);
};
