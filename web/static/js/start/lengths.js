// How long a match is: one round, three, to the target, or as the house rules have it.

import { t, tn } from "../words.js";

/** A match of so many rounds has the highest target, which nobody reaches or needs to see. */
export const hasNoTarget = (game, { target }) => target === game.switches.find(({ name }) => name === "target").most;

export function lengthOf(game, { target, rounds = 0 }) {
  const usual = game.lengths.find(({ rules }) => rules.target === target && rules.rounds === rounds);
  const named = target > 0 && !(rounds > 0 && hasNoTarget(game, { target }));
  const words = [named && t`To ${target}`, target !== 0 && rounds > 0 && tn("{0} round", "{0} rounds", rounds)];
  return usual ?? { name: "own", label: words.filter(Boolean).join(", ") || t`One round`, rules: { target, rounds } };
}
