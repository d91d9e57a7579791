// Entering and correcting Skip-Bo: tap a pile, then tap what happened to it.

import { folded, form, openDialog, part, picker, row, seatPicker, stepper, submit } from "../js/dialogs.js";
import { button, h, icon } from "../js/dom.js";
import { WILD, spoken } from "../js/pieces.js";
import { card, cardPad } from "./skipbo-cards.js";
import { t } from "../js/words.js";

const PLACES = [
  ["hand", t`Hand`],
  ["stock", t`Stock`],
  ...[1, 2, 3, 4].map((pile) => [`discard${pile}`, t`Discard pile ${pile}`]),
  ...[1, 2, 3, 4].map((pile) => [`build${pile}`, t`Building pile ${pile}`]),
];

export function tapped(where, table) {
  ({ build: buildingPile, discard: discardPile, stock: stockTop, player })[where.kind](where, table);
}

export const actions = (open) => [
  button([icon("plus"), t`Enter a move`], () => enterMove(open()), { "data-key": "enter" }),
];

function buildingPile({ pile }, table) {
  const { view, players } = table;
  const { needs, height } = view.builds[pile - 1];
  const seat = view.turn;
  const build = async (move) => {
    const after = await table.play({ seat, to: `build${pile}`, ...move });
    const owner = move.owner ?? seat;
    const turnedOver = move.from === "stock" && after.view.left[owner] < view.left[owner] && after.view.left[owner];
    if (turnedOver && !after.view.over && !after.watched) stockTop({ seat: owner }, after);
  };
  const offer = ({ words, ...move }) =>
    h(
      "button",
      { type: "button", class: "spot", "aria-label": t`${spoken(move.card)} from ${words}`, onclick: () => build(move) },
      card(move.card),
      words,
    );
  const fix = (change) => table.adjust({ builds: [{ pile, ...change }] });
  const fixing = table.watched ? part : folded; // with no camera a tap is mostly a move, and with one a correction
  openDialog(
    t`Building pile ${pile} needs ${needs}`,
    part(t`${players[seat]} builds`, h("div", { class: "keypad offers" }, fitting(table, needs).map(offer))),
    folded(
      t`Another card from the hand`,
      cardPad((value) => build({ from: "hand", card: value })),
    ),
    fixing(
      t`Wrong on the screen? The pile really shows`,
      cardPad((top) => fix(top === WILD ? { top, height: Math.max(height, 1) } : { top })),
      row(button(t`The pile is empty`, () => fix({ height: 0 }))),
    ),
  );
}

/** The cards that the player on turn could build on a pile, as far as they can be seen. */
function fitting({ view, players }, needs) {
  const side = view.teams?.find((team) => team.includes(view.turn)) ?? [view.turn];
  const fits = [needs, WILD].map((value) => ({ from: "hand", card: value, words: t`hand` }));
  for (const owner of side) {
    const { stock, discards } = view.seats[owner];
    const whose = (pile) => (owner === view.turn ? pile : t`${players[owner]}’s ${pile}`);
    const tops = discards.map((cards, index) => [
      `discard${index + 1}`,
      cards[cards.length - 1],
      t`discard ${index + 1}`,
    ]);
    for (const [from, top, words] of [["stock", stock.count ? stock.top : undefined, t`stock`], ...tops]) {
      const values = [needs, WILD].filter((value) => top === value || top === null);
      fits.push(...values.map((value) => ({ from, owner, card: value, words: whose(words) })));
    }
  }
  return fits;
}

function discardPile({ seat, pile }, table) {
  const name = table.players[seat];
  const cards = table.view.seats[seat].discards[pile - 1];
  const discarding = [
    t`${name} discards`,
    cardPad((value) => table.play({ seat, from: "hand", card: value, to: `discard${pile}` })),
  ];
  const fixing = [
    t`Wrong on the screen? The pile really shows`,
    cardPad((top) => table.adjust({ discards: [{ seat, pile, top }] })),
    cards.length > 0 &&
      row(
        button(t`Take the top card off`, () => table.adjust({ discards: [{ seat, pile, cards: cards.slice(0, -1) }] })),
      ),
  ];
  const [likely, other] = seat === table.view.turn && !table.watched ? [discarding, fixing] : [fixing, discarding];
  openDialog(t`${name}’s discard pile ${pile}`, part(...likely), folded(...other));
}

function stockTop({ seat }, table) {
  openDialog(
    t`${table.players[seat]}’s stock`,
    part(
      t`Its top card is`,
      cardPad((top) => table.adjust({ stocks: [{ seat, top }] })),
    ),
    stockCount(seat, table),
  );
}

function stockCount(seat, table) {
  const count = stepper(t`Cards in the stock`, table.view.left[seat]);
  const save = () => table.adjust({ stocks: [{ seat, count: count.number() }] });
  return part(t`Cards in the stock`, form(save, row(count, submit(t`Set the count`))));
}

function player({ seat }, table) {
  const { view, players } = table;
  const held = stepper(t`Cards held`, 6, { min: 6 });
  const penalty = ([kind, words]) =>
    kind === "overdraw"
      ? row(
          button(words, () => table.play({ seat, penalty: kind, held: held.number() })),
          t`and holds`,
          held,
        )
      : row(button(words, () => table.play({ seat, penalty: kind })));
  const penalties = Object.entries(view.penalties).map(penalty);
  openDialog(
    players[seat],
    row(
      seat === view.turn
        ? button(t`Passes, with no card to discard`, () => table.play({ seat, pass: true }))
        : button(t`It is ${players[seat]}’s turn`, () => table.adjust({ turn: seat }), { class: "primary" }),
    ),
    stockCount(seat, table),
    penalties.length > 0 && part(t`Penalties`, penalties),
  );
}

export function enterMove(table) {
  const usual = { seat: table.view.turn, from: "hand", to: "build1" };
  openDialog(t`Enter a move`, editMove(usual, table, table.play));
}

/** Controls for every part of a move. Tapping a card saves it. */
export function editMove(move, { players }, save) {
  if (!move.from) return null; // a pass or a penalty can only be removed
  const places = [
    ...PLACES,
    ...[move.from, move.to].filter((name) => !PLACES.some(([known]) => known === name)).map((name) => [name, name]),
  ];
  const seat = seatPicker(t`Who`, players, move.seat);
  const [from, to] = [picker(t`From`, places, move.from), picker(t`To`, places, move.to)];
  const whose = [[null, t`Their own`], ...players.entries()];
  const [owner, onto] = [picker(t`Taken from`, whose, move.owner ?? null), picker(t`Put on`, whose, move.onto ?? null)];
  const saveWith = (value) =>
    save({
      ...move,
      card: value,
      seat: seat.chosen(),
      from: from.chosen(),
      to: to.chosen(),
      owner: owner.chosen(),
      onto: onto.chosen(),
    });
  return [
    row(seat, from, to),
    part(t`The card`, cardPad(saveWith)),
    folded(t`Another player’s pile`, row(owner, onto)),
    "card" in move && row(button(t`Save with the same card`, () => saveWith(move.card))),
  ];
}
