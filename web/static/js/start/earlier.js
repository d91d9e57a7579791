// One tap to play as last time, or to go on with a match that was left unfinished.

import { post } from "../api.js";
import { h, icon } from "../dom.js";
import { language, t, tn } from "../words.js";
import { lengthOf } from "./lengths.js";

export function drawEarlier({ games, last, unfinished }, onStarted) {
  const gameOf = (name) => games.find((game) => game.name === name);
  const offer = (kind, mark, words, about, address) =>
    h(
      "button",
      { class: ["button offer", kind], onclick: () => post(address).then(onStarted) },
      icon(mark),
      h("span", {}, h("b", {}, words), " ", h("small", {}, about.join(" · "))),
    );
  const resume = ({ id, game, players, totals, rounds, started_at: began }) => {
    const scores = players.map((player, seat) => `${player} ${totals[seat]}`).join(", ");
    const day = new Date(began).toLocaleDateString(language, { day: "numeric", month: "short" });
    const about = [gameOf(game).title, day, tn("{0} round played", "{0} rounds played", rounds)];
    return offer("", "redo", t`Play on: ${scores}`, about, `/api/match/${id}/resume`);
  };
  const about = last && [
    last.players.join(", "),
    gameOf(last.game).title,
    lengthOf(gameOf(last.game), last.setup.rules).label,
  ];
  return [
    last && offer("primary", "play", t`Same as last time`, about, `/api/match/${last.id}/rematch`),
    unfinished.map(resume),
  ];
}
