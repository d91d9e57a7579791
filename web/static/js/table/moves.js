// The list of what just happened.

import { h, icon } from "../dom.js";
import { now } from "../scoreboard/screen.js";
import { t } from "../words.js";
import { RULINGS, editStep, showFoul } from "./corrections.js";

const entry = (key, onclick, ...content) =>
  h("li", {}, h("button", { class: "entry", "data-key": key, onclick }, content, icon("edit")));

/** Newest first. Fouls and notes go among the steps by the order in which they were written. */
export function drawMoves({ steps: all, fouls, notes }, quiet) {
  const steps = all.filter((step) => step.move || step.author === "table"); // the camera's own patches have notes
  const told = quiet
    ? []
    : [...fouls.map((foul) => [foul.id, drawFoul(foul)]), ...notes.map((note) => [note.id, drawNote(note)])];
  told.sort(([a], [b]) => a - b);
  const lines = steps.flatMap((step, index) => {
    const earliest = Math.min(...steps.slice(index).map(({ id }) => id));
    return [...told.splice(0, told.filter(([id]) => id < earliest).length).map(([, line]) => line), drawStep(step)];
  });
  lines.push(...told.map(([, line]) => line));
  return lines.length ? lines.reverse() : h("li", { class: "entry muted" }, t`Nothing has been played yet.`);
}

const mark = (content) => h("span", { class: "mark", "aria-hidden": true }, content);

const drawStep = (step) =>
  entry(
    `step${step.id}`,
    () => editStep(step),
    mark(step.move ? now.game.drawMove(step.move) : icon("check")),
    h("span", { class: "text" }, step.text),
  );

const drawFoul = (foul) =>
  entry(
    `foul${foul.id}`,
    () => showFoul(foul),
    mark(icon("foul")),
    h(
      "span",
      { class: "text" },
      h("b", {}, `${foul.name}: `),
      foul.reason,
      " ",
      h("span", { class: "chip" }, RULINGS[foul.status] ?? t`Foul`),
    ),
  );

const drawNote = (note) =>
  h("li", { class: "entry muted" }, mark(icon("info")), h("span", { class: "text" }, note.text));
