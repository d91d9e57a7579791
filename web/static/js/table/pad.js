// The score pad: a tap on who went out, and one on each other player's count.

import { openDialog } from "../dialogs.js";
import { button, h } from "../dom.js";
import { now } from "../scoreboard/screen.js";
import { t } from "../words.js";
import { leastLeft, stillHolding } from "./results.js";
import { openTable } from "./state.js";

const SPARE = 2; // counts offered above the deal, since deals are miscounted

/** The round that a result is for. After a tally that is the next one, which the result deals by itself. */
function inPlay({ tally, round, players, setup, away, next_players: nextPlayers, next_setup: nextSetup }) {
  if (!tally) return { round, players, setup, away };
  return { round: round + 1, players: nextPlayers, setup: nextSetup, away: [] };
}

export function mayWin(match) {
  const gone = match.tally ? [] : match.view.away;
  return match.over ? [] : inPlay(match).players.filter((_, seat) => !gone.includes(seat));
}

export function enterWin(name) {
  const { match, send } = openTable();
  const { round, players, setup, away } = inPlay(match);
  const winner = players.indexOf(name);
  const asked = stillHolding(players, setup, away, winner);
  const left = players.map((_, seat) => (away.includes(seat) ? null : 0));
  const ask = (seats) => {
    const [seat, ...rest] = seats;
    if (seat === undefined) return send("end-round", { winner, left, ...(match.tally ? { next: true } : { round }) });
    const least = leastLeft({ setup });
    const key = (_, place) => {
      const choose = () => {
        left[seat] = least + place;
        return ask(rest);
      };
      return button(String(least + place), choose);
    };
    const most = now.game.mostDealt(setup, seat) + SPARE;
    openDialog(
      t`What has ${players[seat]} left?`,
      h("p", { class: "muted" }, t`${name} went out in round ${round}.`),
      h(
        "div",
        { class: `counts colour-${match.colours[players[seat]]}` },
        Array.from({ length: most - least + 1 }, key),
      ),
    );
  };
  return ask(asked);
}
