// Entering or correcting a round's result: by who went out, by the fewest left, or by the points on a sheet.

import { raceChart } from "../chart.js";
import { folded, form, openDialog, part, row, stepper, submit } from "../dialogs.js";
import { button, h, nameTag } from "../dom.js";
import { drawTally } from "../scoreboard/scores.js";
import { now } from "../scoreboard/screen.js";
import { t } from "../words.js";
import { pictures } from "./corrections.js";
import { openTable } from "./state.js";

const MOST_POINTS = 100_000;

/** The seats that still hold something when `winner` goes out. Partners sit opposite each other. */
export function stillHolding(players, setup, away, winner) {
  const partner = setup.teams && setup.rules.team_needs_both ? (winner + players.length / 2) % players.length : null;
  return [...players.keys()].filter((seat) => ![winner, partner, ...away].includes(seat));
}

export function showRounds() {
  const { standings, tallies, target, colours } = now.live.match;
  const lines = standings.map(({ name, race, carried }) => ({
    name,
    colour: colours[name],
    totals: race,
    start: carried,
  }));
  const list = [...tallies].reverse().map((tally) => drawTally(tally, editRound));
  openDialog(
    t`Every round`,
    raceChart(lines, target, { width: 420, height: 180 }),
    h("ol", { class: "tallies" }, list),
  );
}

/** The round in play, in the form of a tally. */
export function unfinished({ round, players, setup, view, away }) {
  return { round, players, setup, left: view.left, away, winners: [] };
}

/** The round in play, or an earlier one's tally. */
export function editRound(tally) {
  const table = openTable();
  const { round } = table.match;
  const result = tally ?? unfinished(table.match);
  const byHow = result.written ? byPoints : result.time ? byFewestLeft : byWinner;
  openDialog(
    tally ? t`Round ${tally.round}` : t`End round ${round}`,
    tally && pictures(tally),
    h("span", { "data-round": result.round, hidden: true }),
    byHow(table, result),
    byHow !== byPoints && tally && folded(t`Type the points instead`, byPoints(table, result)),
    folded(t`The names are wrong`, renaming(table, result)),
  );
}

const lines = ({ players, away }, draw) =>
  players.map((name, seat) => !away.includes(seat) && h("div", { class: "result" }, draw(name, seat)));

const who = (name) => h("span", { class: `who colour-${now.live.match.colours[name]}` }, nameTag(name));

const numbers = (fields, away) =>
  fields.map((field, seat) => (away.includes(seat) ? null : field.hidden ? 0 : field.number()));

/** In teams a loser may have 0, while their partner has cards. */
export const leastLeft = ({ setup }) => (setup.teams && setup.rules.team_needs_both ? 0 : 1);

function byWinner({ send }, result) {
  const { players, left, round, winners, away } = result;
  const counts = players.map((name, seat) => stepper(t`Left for ${name}`, left[seat], { min: leastLeft(result) }));
  const choose = (winner) => {
    const holding = stillHolding(players, result.setup, away, winner);
    counts.forEach((count, seat) => {
      const field = count.querySelector("input");
      // Nobody knows what a player has left who was taken for the winner.
      if (count.hidden && holding.includes(seat) && winners.includes(seat) && !left[seat]) field.value = "";
      count.hidden = field.disabled = !holding.includes(seat);
    });
  };
  const first = winners.find((seat) => !left[seat]);
  const radios = players.map((_, seat) =>
    h("input", {
      type: "radio",
      name: "winner",
      required: true,
      checked: seat === first,
      onchange: () => choose(seat),
    }),
  );
  if (first !== undefined) choose(first);
  return form(
    () => send("end-round", { round, winner: radios.findIndex((radio) => radio.checked), left: numbers(counts, away) }),
    part(
      [h("span", {}, t`Who went out?`), h("span", {}, now.game.counted)],
      lines(result, (name, seat) => [h("label", { class: "choice" }, radios[seat], who(name)), counts[seat]]),
    ),
    h(
      "div",
      { class: "row spread" },
      submit(t`Tally the round`),
      button(t`End it unscored`, () => send("end-round", { round, winner: null }), { class: "quiet" }),
    ),
  );
}

/** `ends` are the ways to send it: each one's words, and what it adds to the command. */
export function byFewestLeft({ send }, result, ends = [{ words: t`Tally the round`, last: false }]) {
  const { players, left, round, away } = result;
  const counts = players.map((name, seat) => stepper(t`Left for ${name}`, left[seat], { min: leastLeft(result) }));
  const end = ({ last }) => send("end-round", { round, time: true, last, left: numbers(counts, away) });
  const [usual, ...others] = ends;
  return form(
    () => end(usual),
    h("p", {}, t`Whoever has the fewest left wins this round.`),
    part(
      now.game.counted,
      lines(result, (name, seat) => [who(name), counts[seat]]),
    ),
    row(
      submit(usual.words),
      others.map((other) => button(other.words, () => end(other))),
    ),
  );
}

function byPoints({ send }, result) {
  const fields = result.players.map((name, seat) =>
    stepper(t`Points for ${name}`, result.points[seat], { min: -MOST_POINTS, max: MOST_POINTS }),
  );
  return form(
    () => send("end-round", { round: result.round, points: numbers(fields, result.away).map((points) => points ?? 0) }),
    part(
      t`Points`,
      lines(result, (name, seat) => [who(name), fields[seat]]),
    ),
    row(submit(t`Save the points`)),
  );
}

function renaming({ match, send }, { players, round }) {
  const known = h(
    "datalist",
    { id: "known" },
    match.standings.map(({ name }) => h("option", { value: name })),
  );
  const names = players.map((value) => h("input", { value, required: true, list: "known", autocomplete: "off" }));
  return form(
    () => send("names", { round, players: names.map((name) => name.value) }),
    players.map((name, seat) => h("label", { class: "field" }, t`${name}’s seat was really`, names[seat])),
    known,
    row(submit(t`Give the round to these`)),
  );
}
