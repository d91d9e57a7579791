// Typing in a paper score sheet: a column for each player, and a row for each round.

import { post } from "../api.js";
import { $, fill, h } from "../dom.js";
import { t } from "../words.js";

const MOST_PLAYERS = 6;
const names = ["", ""];
const rounds = [[]];

function cell(list, place, attributes) {
  const input = h("input", { ...attributes, value: list[place] ?? "" });
  input.oninput = () => {
    list[place] = input.type === "number" ? (input.value ? input.valueAsNumber : null) : input.value;
    showTotals();
  };
  return h("td", {}, input);
}

function showTotals() {
  const total = (_, seat) =>
    h(
      "td",
      {},
      rounds.reduce((sum, round) => sum + (round[seat] ?? 0), 0),
    );
  fill($("#totals"), h("th", { scope: "row" }, t`Total`), names.map(total));
}

function show() {
  const name = (_, seat) =>
    cell(names, seat, { "aria-label": t`Player ${seat + 1}`, placeholder: t`Name`, list: "known", required: seat < 2 });
  const line = (round, place) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, place + 1),
      names.map((_, seat) =>
        cell(round, seat, { type: "number", "aria-label": t`Round ${place + 1}, player ${seat + 1}` }),
      ),
    );
  fill($("#points"), h("tr", {}, h("th", { scope: "row" }, t`Round`), names.map(name)), rounds.map(line));
  $("#more-players").hidden = names.length === MOST_PLAYERS;
  showTotals();
}

$("#more-players").onclick = () => {
  names.push("");
  show();
};
$("#more-rounds").onclick = () => {
  rounds.push([]);
  show();
  $("#points tr:last-child input").focus();
};
$("#paper").onsubmit = async (event) => {
  event.preventDefault();
  const { game, day, lowest } = event.target.elements;
  const seats = [...names.keys()].filter((seat) => names[seat].trim() || rounds.some((round) => round[seat]));
  const played = rounds.filter((round) => round.some((points) => points !== null));
  const { id } = await post("/api/history/matches", {
    game: game.value,
    started_at: day.value,
    lowest_wins: lowest.checked,
    players: seats.map((seat) => names[seat]),
    rounds: played.map((round) => seats.map((seat) => round[seat] ?? 0)),
  });
  location.assign(`/history/${id}`);
};
show();
