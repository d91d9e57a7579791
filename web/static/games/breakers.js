// Skip-Bo Breakers on the page. What each export is for stands in README.md, beside this file.

import { form, keypad, openDialog, part, row, seatPicker, stepper, submit } from "../js/dialogs.js";
import { button, fill, h, icon, nameTag } from "../js/dom.js";
import { WILD, piece, place, spoken, spot } from "../js/pieces.js";
import { t, tn } from "../js/words.js";

const HIGHEST = 15;
const LONG_SET = 8; // tiles; a longer set is drawn smaller

const tile = (value) => piece(value, "tile");

export const blurb = t`Beat the last set and lay your last tile.`;
export const counted = t`Tiles left in each hand`;
export const hint = t`Tap Lay tiles or Pass for each turn.`;
export const mostDealt = () => 20;
export const tableMm = (players) => (players <= 2 ? 400 : 500);
export const teachingRow = () => [...Array.from({ length: HIGHEST }, (_, index) => tile(index + 1)), tile(WILD)];
export const drawMove = (move) => move.tiles.length > 0 && tile(move.tiles[0]);
export const turnWords = (view, players) =>
  view.to_beat ? t`${players[view.turn]}’s turn` : t`${players[view.turn]} leads`;

export function drawTable(view, { players, foul, onTap }) {
  const tap = (where) => onTap && (() => onTap(where));
  const drawSeat = (name, seat) =>
    place(
      view,
      seat,
      { kind: "hand", tags: [view.passed.includes(seat) && t`Passed`, view.to_beat?.seat === seat && t`Laid the set`] },
      spot(
        {
          key: `player${seat}`,
          label: tn("{1}: {0} tile left", "{1}: {0} tiles left", view.left[seat], name),
          onTap: tap({ seat }),
        },
        h("span", { class: "spot player" }, nameTag(name)),
        h("span", { class: "spot held" }, h("b", {}, view.left[seat]), tn("tile left", "tiles left", view.left[seat])),
      ),
    );
  const seats = h("div", { class: "seats" }, players.map(drawSeat));
  const stray = foul?.tiles?.length > 0 && h("div", { class: "set lit" }, foul.tiles.map(tile));
  return h("div", { class: "felt" }, h("div", { class: "board" }, drawSet(view, players, tap({})), stray, seats));
}

/** A straight reads better with each wild where it stands: 4 5 W 7. */
function wildsInGaps(tiles) {
  const numbers = tiles.filter((value) => typeof value === "number");
  const run = Array.from({ length: Math.max(...numbers) - Math.min(...numbers) + 1 }, (_, index) => numbers[0] + index);
  const isStraight = numbers.length > 0 && new Set(numbers).size === numbers.length && run.length <= tiles.length;
  if (!isStraight || tiles.includes(null)) return tiles;
  return tiles.map((_, index) => (numbers.includes(run[index]) ? run[index] : WILD));
}

function drawSet({ to_beat: set, turn, over }, players, onTap) {
  const caption = (...words) => h("span", { class: "caption" }, words);
  const about = { key: "set", kind: "to-beat", onTap };
  if (!set) {
    const words = over ? t`The round is over` : t`Nothing to beat: ${players[turn]} may lay any set`;
    return spot({ ...about, label: words }, h("span", { class: "piece none" }), caption(words));
  }
  const by = t`laid by ${players[set.seat]}`;
  const role = over ? t`Last set:` : t`To beat:`;
  return spot(
    { ...about, label: `${role} ${set.text}, ${by}` },
    h("span", { class: ["set", set.tiles.length > LONG_SET && "long"] }, wildsInGaps(set.tiles).map(tile)),
    caption(role, " ", h("b", {}, set.text), ", ", by),
  );
}

export function actions(open) {
  const pass = (table) => table.play({ seat: table.view.turn, tiles: [] });
  return [
    button([icon("plus"), t`Lay tiles`], () => enterMove(open()), { "data-key": "enter" }),
    button(t`Pass`, () => pass(open()), { "data-key": "pass" }),
  ];
}

export function tapped({ seat }, table) {
  const { view, players } = table;
  if (seat === undefined) return view.to_beat ? fixSet(table) : enterMove(table);
  const count = stepper(t`Tiles in the hand`, view.left[seat]);
  const setCount = () => table.adjust({ left: players.map((_, other) => (other === seat ? count.number() : null)) });
  openDialog(
    players[seat],
    seat !== view.turn &&
      row(button(t`It is ${players[seat]}’s turn`, () => table.adjust({ turn: seat }), { class: "primary" })),
    part(t`Tiles in the hand`, form(setCount, row(count, submit(t`Set the count`)))),
  );
}

function fixSet(table) {
  openDialog(
    t`The set to beat`,
    row(button(t`Everyone passed: the trick is over`, () => table.adjust({ to_beat: null }), { class: "primary" })),
    part(
      t`Wrong on the screen? The set really is`,
      editMove(table.view.to_beat, table, (set) => table.adjust({ to_beat: set }), t`Save`, false),
    ),
  );
}

export function enterMove(table) {
  openDialog(t`Lay tiles`, editMove({ seat: table.view.turn, tiles: [] }, table, table.play, t`Lay these`));
}

export function editMove(move, { players }, save, words = t`Save`, mayPass = true) {
  const tiles = [...move.tiles];
  const seat = seatPicker(t`Who`, players, move.seat);
  const tray = h("div", { class: "keypad tray", role: "group", "aria-label": t`The set` });
  const done = submit(words);
  const change = (place, removed, ...added) => {
    tiles.splice(place, removed, ...added);
    const laid = (value, index) =>
      spot({ key: `laid${index}`, label: t`Take back ${spoken(value)}`, onTap: () => change(index, 1) }, tile(value));
    fill(
      tray,
      tiles.length ? tiles.map(laid) : h("span", {}, t`Tap tiles below to add them, and here to take them back.`),
    );
    done.disabled = !tiles.length;
  };
  change(0, 0);
  return form(
    () => save({ seat: seat.chosen(), tiles }),
    tray,
    keypad(HIGHEST, tile, (value) => change(tiles.length, 0, value)),
    h(
      "div",
      { class: "row spread" },
      seat,
      mayPass && button(t`Passed`, () => save({ seat: seat.chosen(), tiles: [] })),
      done,
    ),
  );
}
