// How long a match is: one round, three, to the target, or as the house rules have it.

import { t, tn } from "../words.js";

export function lengthOf(game, { target, rounds = 0 }) {
  const usual = game.lengths.find(({ rules }) => rules.target === target && rules.rounds === rounds);
  const words = [target > 0 && t`To ${target}`, rounds > 0 && tn("{0} round", "{0} rounds", rounds)];
  return usual ?? { name: "own", label: words.filter(Boolean).join(", ") || t`One round`, rules: { target, rounds } };
}
