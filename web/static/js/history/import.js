// Importing. Old scores are first shown as they were understood, and written only when people agree.

import { Refusal, upload } from "../api.js";
import { $, button, fill, h, notice } from "../dom.js";
import { t, tn } from "../words.js";
import { drawSheet, inWords } from "./sheet.js";

const MOST_ASKED = 5; // at a time; an answer often settles others
const form = $("#import");
const status = $("#imported");
const understood = $("#understood");
let answers = {};
let latest = 0; // the number of the last request, since an earlier one may be answered later

function answer(part, option) {
  if (form.elements.namedItem(part)) form.elements.namedItem(part).value = option;
  else if (option) answers[part] = option;
  else delete answers[part];
  return send(true);
}

function drawQuestion({ part, text, options }) {
  const named = (option) => $(`[name=game] [value="${option}"]`, form)?.textContent ?? inWords(option);
  const day = part === "date" && h("input", { type: "date", "aria-label": t`The day of the sheet`, onchange: ({ target }) => target.value > "1971" && answer(part, target.value) });
  const buttons = options.map((option) => button(named(option), () => answer(part, option)));
  return h("div", { class: "question stack", role: "group", "aria-label": text }, notice(text, "warn"), h("p", { class: "row" }, day, buttons));
}

function drawMatch({ title, day, rounds, totals, winners, known, updates, part }) {
  const total = (pair) => h("span", { class: ["chip", winners.includes(pair[0]) && "warn"] }, pair.join(" "), winners.includes(pair[0]) && " ★");
  const state = known ? t`Here already` : updates && t`Corrects the one that is here`;
  const apart = answers[part] === "new";
  return h(
    "li",
    {},
    h("p", {}, h("b", {}, day), " · ", title, " · ", tn("{0} round", "{0} rounds", rounds), state && [" · ", state]),
    h("p", { class: "row" }, totals.map(total), part && (apart ? button(t`It is a correction`, () => answer(part, "update"), { class: "quiet" }) : button(t`It is another match`, () => answer(part, "new"), { class: "quiet" }))),
  );
}

function drawVerdict({ count, known, updated, withdrawn, questions }) {
  if (questions.length) return notice(tn("{0} question is open.", "{0} questions are open.", questions.length), "warn");
  if (count === known && !withdrawn) return notice(t`There is nothing new in this file.`);
  const label = updated || withdrawn ? t`Bring the history up to date` : tn("Add {0} match", "Add {0} matches", count - known);
  return h("p", {}, button(label, () => send(false), { class: "primary" }));
}

function drawPreview(preview) {
  const { count, matches, players, notes, questions, sheets } = preview;
  const matched = ({ name, is }) => h("li", {}, is ? t`${name} is your player ${is}` : t`${name} is new`);
  const scrolled = [...understood.querySelectorAll(".grid-frame")].map((frame) => [frame.scrollLeft, frame.scrollTop]);
  fill(
    understood,
    questions.slice(0, MOST_ASKED).map(drawQuestion),
    sheets.map((sheet) => drawSheet(sheet, preview, answer)),
    h("h3", {}, tn("I found {0} match", "I found {0} matches", count)),
    notes.map((note) => notice(note)),
    count > 0 && h("ol", { class: "entries", tabindex: 0, "aria-label": t`Matches` }, matches.map(drawMatch)),
    count > matches.length && h("p", { class: "muted" }, t`These are the first ${matches.length}.`),
    count > 0 && [h("h3", {}, t`Names`), h("ul", {}, players.map(matched))],
  );
  understood.querySelectorAll(".grid-frame").forEach((frame, place) => frame.scrollTo(...(scrolled[place] ?? [0, 0])));
  fill(status, drawVerdict(preview));
}

async function send(preview) {
  const mine = ++latest;
  const progress = h("progress", { "aria-label": t`Importing` });
  const taken = Object.entries(answers).map((pair) => ["take", pair.join("=")]);
  const given = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  const query = new URLSearchParams([...given, ...taken, ["preview", preview ? "1" : ""]]);
  fill(status, progress);
  $("button", form).disabled = true; // a second import would report that it added nothing
  understood.inert = !preview;
  try {
    const sent = (part) => (part < 1 ? (progress.value = part) : progress.removeAttribute("value"));
    const result = await upload(`/api/history/import?${query}`, $("[type=file]", form).files[0], sent);
    if (mine !== latest) return;
    answers = result.preview?.answers ?? {};
    if (result.preview) return drawPreview(result.preview);
    fill(understood);
    fill(status, notice(result.text, result.damage ? "warn" : "", h("a", { href: "/history" }, t`See them`)));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (mine === latest) fill(status, h("p", { class: "problem" }, error.message));
  } finally {
    $("button", form).disabled = understood.inert = false;
  }
}

form.onchange = ({ target }) => {
  if (target.type !== "file" && understood.hasChildNodes()) return send(true);
  latest++; // a preview is of one file
  if (target.type === "file" && understood.hasChildNodes()) form.querySelectorAll("[name]").forEach((field) => (field.value = ""));
  answers = {};
  fill(understood);
  fill(status);
};
form.onsubmit = (event) => {
  event.preventDefault();
  return send(true);
};
