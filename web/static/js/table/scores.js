// Totals, the race to the target, each round's arithmetic, and the list of what just happened.

import { raceChart } from "../chart.js";
import { openDialog } from "../dialogs.js";
import { button, h, icon, nameTag } from "../dom.js";
import { RULINGS, editRound, editStep, showFoul } from "./corrections.js";
import { now, together, winnersOf } from "./state.js";
import { t } from "../words.js";

const COLOURS = 6;

/** `room` is the number of tallies that fit. The rest are one tap away. */
export function drawScores({ standings, tallies, target, round, players, most_rounds: most, lowest_wins: lowest }, room) {
  let away = players.length; // players who have left take the colours that no seat has
  const sides = standings.map((player) => ({ ...player, colour: (player.seat ?? away++) % COLOURS }));
  const standing = ({ name, total, won, colour }) =>
    h(
      "li",
      { class: `seat-${colour}`, "--share": target ? Math.min(1, total / target) : 0 },
      nameTag(name),
      won && h("span", { class: "chip" }, icon("cup"), t`Winner`),
      h("b", { class: "total" }, total),
    );
  const lines = sides.map(({ name, colour, race, carried }) => ({ name, seat: colour, totals: race, start: carried }));
  const list = (shown) => h("ol", { class: "tallies" }, [...shown].reverse().map(drawTally));
  const showAll = () => openDialog(t`Every round`, raceChart(lines, target, { width: 480, height: 200 }), list(tallies));
  const about =
    tallies.length > room
      ? button(t`Every round`, showAll, { class: "quiet small", "data-key": "rounds" })
      : h("span", { class: "muted" }, !target ? t`A single round` : lowest ? t`Lowest wins, at ${target}` : t`First to ${target}`);
  return [
    h("div", { class: "row spread" }, h("h2", {}, most ? t`Round ${round} of ${most}` : t`Round ${round}`), about),
    h("ul", { class: ["standings", target && "racing", sides.length > 3 && "many"] }, sides.map(standing)),
    tallies.length > 0 && target > 0 && raceChart(lines, target, { height: Math.max(96, 22 + 14 * sides.length) }),
    tallies.length > 0 && list(tallies.slice(-room)),
  ];
}

const entry = (key, onclick, ...content) =>
  h("li", {}, h("button", { class: "entry", "data-key": key, onclick }, content, icon("edit")));

const drawTally = (tally) =>
  entry(
    `tally${tally.round}`,
    () => editRound(tally),
    h("span", { class: "muted" }, `R${tally.round}`),
    h("bdi", { class: "name" }, together(winnersOf(tally)) ?? t`Unscored`),
    tally.unsure && h("span", { class: "chip warn" }, t`unsure`),
    h("span", { class: "working" }, tally.working),
  );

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
