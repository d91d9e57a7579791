// Each player's total and what they have left, and the last round's result.

import { button, h, icon, nameTag } from "../dom.js";
import { t } from "../words.js";
import { isPad } from "./calls.js";
import { together, winnersOf } from "./names.js";

const LONG_NAME = 11; // letters; a longer one is set smaller, and wraps rather than being cut

function length({ target, most_rounds: most, lowest_wins: lowest }) {
  if (!target) return !most && t`One round`;
  return lowest ? t`Lowest wins, at ${target}` : t`First to ${target}`;
}

/** What stands beside a player's total: the pieces that they have left, or their count as it grows. */
function leftOf(live, seat) {
  const { tally, view, counting, over } = live.match;
  if (seat === null || view.away.includes(seat)) return { words: t`Has left` };
  if (!tally) return !isPad(live) && !over && { number: view.left[seat], words: t`left` };
  if (counting[seat] !== null && tally.to_count.includes(seat))
    return { number: counting[seat], words: t`counted`, kind: "growing" };
  if (!tally.winners.length || tally.written || (tally.winners.includes(seat) && !tally.left[seat])) return null;
  return { number: tally.left[seat], words: t`left`, kind: !tally.to_count.includes(seat) && "checked" };
}

/** All that `drawScores` shows, so that it is drawn again only when something of it changes. */
export function scoresOf(live) {
  const { standings, tally, tallies, target, round, view, colours, over, most_rounds: most } = live.match;
  const player = ({ name, seat, total, won }) => ({
    name,
    total,
    won,
    colour: colours[name],
    left: leftOf(live, seat),
    gain: tally && seat !== null && tally.points[seat],
    turn: !tally && !over && !isPad(live) && seat === view.turn,
    share: target ? Math.max(0, Math.min(1, total / target)) : null,
  });
  // Nobody's place on the board moves until the match is over.
  const order = (one, other) =>
    (over ? one.place - other.place : 0) || standings.indexOf(one) - standings.indexOf(other);
  const unscored = tallies.filter(({ winners, points }) => !winners.length && !points.some(Boolean));
  return {
    heading: most ? t`Round ${round} of ${most + unscored.length}` : t`Round ${round}`,
    length: length(live.match),
    players: [...standings].sort(order).map(player),
    last: tallies[tallies.length - 1],
    rounds: tallies.length,
  };
}

/** `taps` may have `winners` (names), with `onWinner(name)`; `onTally(tally)`; and `onRounds()`. */
export function drawScores({ heading, length, players, last, rounds }, taps) {
  const card = ({ name, total, won, colour, left, gain, turn, share }) => {
    const content = [
      h(
        "span",
        { class: ["who", [...name].length > LONG_NAME && "long"] },
        nameTag(name),
        won && icon("cup"),
        won && h("span", { class: "unseen" }, t`Winner`),
      ),
      h(
        "span",
        { class: ["left", left && left.kind] },
        left && [
          left.kind === "checked" && icon("check"),
          "number" in left && h("b", {}, left.number),
          " ",
          left.words,
        ],
      ),
      h(
        "span",
        { class: "points" },
        gain > 0 && h("span", { class: "gain" }, `+${gain}`),
        h("b", { class: "total" }, total),
      ),
      share !== null && h("span", { class: "race", "--share": share }),
    ];
    const tap = {
      class: "player",
      "data-key": `won ${name}`,
      "aria-label": t`${name} went out`,
      onclick: () => taps.onWinner(name),
    };
    const canWin = (taps.winners || []).includes(name);
    return h(
      "li",
      { class: [`colour-${colour}`, turn && "turn", won && "winner"] },
      canWin ? h("button", tap, content) : h("div", { class: "player" }, content),
    );
  };
  const everyRound =
    rounds > 1 &&
    taps.onRounds &&
    button(t`Every round`, taps.onRounds, { class: "quiet small", "data-key": "rounds" });
  return [
    h("header", {}, h("h2", {}, heading), length && h("span", { class: "muted" }, length), everyRound),
    h("ul", { class: ["standings", `of-${Math.min(players.length, 7)}`] }, players.map(card)),
    last && h("ol", { class: "tallies" }, drawTally(last, taps.onTally)),
  ];
}

export function drawTally(tally, onTap) {
  const unchecked = tally.winners.length > 0 && !tally.checked;
  const content = [
    h("span", { class: "muted" }, `R${tally.round}`),
    h("bdi", { class: "name" }, together(winnersOf(tally)) || t`Unscored`),
    h("span", { class: "working" }, tally.working),
    unchecked && h("span", { class: ["chip", tally.unsure && "warn"] }, tally.unsure ? t`unsure` : t`not checked`),
  ];
  const tap = { class: "entry", "data-key": `tally${tally.round}`, onclick: () => onTap(tally) };
  return h("li", {}, onTap ? h("button", tap, content, icon("edit")) : h("div", { class: "entry" }, content));
}
