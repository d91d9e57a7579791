// Skip-Bo on the page. What each export is for stands in README.md, beside this file.

import { h, nameTag } from "../js/dom.js";
import { WILD, place, spoken, spot } from "../js/pieces.js";
import { card, noCard } from "./skipbo-cards.js";
import { t, tn } from "../js/words.js";

export { actions, editMove, enterMove, tapped } from "./skipbo-taps.js";

const EMPTY = t`empty`;

export const blurb = t`Build piles from 1 to 12 and empty your stock.`;
export const counted = t`Cards left in each stock`;
export const hint = t`Tap the pile that a card goes to.`;
export const mostDealt = ({ stock }, seat) => (Array.isArray(stock) ? stock[seat] : (stock ?? 30));
export const tableMm = (players) => (players <= 2 ? 650 : players <= 4 ? 800 : 950);
export const teachingRow = () => [...Array.from({ length: 12 }, (_, index) => card(index + 1)), card(WILD)];
export const drawMove = (move) => ("card" in move ? card(move.card) : null);
export const turnWords = (view, players) => t`${players[view.turn]}’s turn`;

export function drawTable(view, { players, foul, onTap }) {
  const tap = (where) => onTap && (() => onTap(where));
  // The pile that the card went to lights up, or else the one that it came from.
  const [fouled, owner] = foul?.to === "hand" ? [foul.from, foul.owner] : [foul?.to, foul?.onto];
  const lit = (pile, seat) =>
    pile === fouled && (seat === undefined || seat === (owner ?? foul.seat)) && { card: foul.card };
  const seats = view.seats.map((_, seat) => drawSeat(view, seat, players[seat], tap, lit));
  const piles = h(
    "div",
    { class: "piles" },
    view.builds.map((pile, index) => drawBuilding(pile, index + 1, tap, lit(`build${index + 1}`))),
  );
  const near = Math.ceil(seats.length / 2);
  const rows =
    seats.length === 2
      ? [piles, h("div", { class: "seats" }, seats)]
      : [
          h("div", { class: "seats" }, seats.slice(near)),
          piles,
          h("div", { class: "seats near" }, seats.slice(0, near)),
        ];
  return h("div", { class: "felt" }, h("div", { class: "board" }, rows));
}

/** The card of a foul, lying askew on its pile. */
const stray = (lit) => lit && h("span", { class: "stray" }, card(lit.card));

function drawBuilding({ height, top, needs }, pile, tap, lit) {
  const standsFor = typeof top !== "number" && h("small", {}, t`as ${height}`);
  return spot(
    {
      key: `build${pile}`,
      kind: ["building", lit && "lit"],
      label: t`Building pile ${pile} needs ${needs}`,
      onTap: tap({ kind: "build", pile }),
    },
    height ? card(top, height > 1, standsFor) : noCard(),
    stray(lit),
    h("span", { class: "needs" }, t`needs`, " ", h("b", {}, needs)),
  );
}

function drawSeat(view, seat, name, tap, lit) {
  const { stock, discards, no_draw: noDraw } = view.seats[seat];
  const team = view.teams?.findIndex((seats) => seats.includes(seat));
  const drawDiscards = (cards, index) => {
    const [top, fouled] = [cards[cards.length - 1], lit(`discard${index + 1}`, seat)];
    return spot(
      {
        key: `discard${index + 1}-${seat}`,
        kind: fouled && "lit",
        label: t`${name}’s discard pile ${index + 1}: ${cards.length ? spoken(top) : EMPTY}`,
        onTap: tap({ kind: "discard", seat, pile: index + 1 }),
      },
      cards.length ? card(top, cards.length > 1) : noCard(),
      stray(fouled),
    );
  };
  return place(
    view,
    seat,
    { tags: [view.teams && t`Team ${team + 1}`, noDraw && t`No draw next turn`] },
    spot(
      {
        key: `player${seat}`,
        kind: "player",
        label: tn("{1}: {0} card left", "{1}: {0} cards left", stock.count, name),
        onTap: tap({ kind: "player", seat }),
      },
      nameTag(name),
      h("span", { class: "count" }, h("b", {}, stock.count), " ", t`left`),
    ),
    h(
      "div",
      { class: "cards" },
      spot(
        {
          key: `stock${seat}`,
          kind: ["stock", lit("stock", seat) && "lit"],
          label: t`${name}’s stock: ${stock.count ? spoken(stock.top) : EMPTY}`,
          onTap: tap({ kind: "stock", seat }),
        },
        stock.count ? card(stock.top, stock.count > 1, h("small", {}, t`stock`)) : noCard(),
      ),
      discards.map(drawDiscards),
    ),
  );
}
