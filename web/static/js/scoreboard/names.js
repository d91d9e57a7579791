// Who won, in words.

import { t, tn } from "../words.js";

export const together = (names) =>
  names.length > 1 ? t`${names.slice(0, -1).join(", ")} and ${names[names.length - 1]}` : names[0];

export const winnersOf = (tally) => tally.winners.map((seat) => tally.players[seat]);

export const winsMatch = (names) => tn("{1} wins the match!", "{1} win the match!", names.length, together(names));

export const winsRound = (tally) =>
  tn("{1} wins round {2}", "{1} win round {2}", tally.winners.length, together(winnersOf(tally)), tally.round);
