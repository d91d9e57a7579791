// What happens on real evenings: somebody leaves or joins in mid-round, a newcomer wants hints, and it is bedtime.

import { closeDialog, form, openDialog, part, row, seatPicker, stepper, submit } from "../dialogs.js";
import { button, h } from "../dom.js";
import { isPad } from "../scoreboard/calls.js";
import { now, take } from "../scoreboard/screen.js";
import { share } from "../sharing.js";
import { t } from "../words.js";
import { byFewestLeft, editRound, unfinished } from "./results.js";
import { openTable } from "./state.js";

export const wantsHints = (name) => JSON.parse(localStorage.getItem("hints") ?? "[]").includes(name);

function chooseHints() {
  const { players } = openTable();
  const boxes = players.map((name) => h("input", { type: "checkbox", checked: wantsHints(name) }));
  const keep = () => {
    localStorage.setItem("hints", JSON.stringify(players.filter((_, seat) => boxes[seat].checked)));
    closeDialog();
    return take(now.live);
  };
  openDialog(
    t`Hints on this screen`,
    h("p", {}, t`On their turn, these players are told when their stock card fits. It uses only what is on the table.`),
    form(
      keep,
      players.map((name, seat) => h("label", { class: "check" }, boxes[seat], name)),
      row(submit(t`Done`)),
    ),
  );
}

function comeOrGo() {
  const { players, view, send } = openTable();
  const name = h("input", { required: true, autocomplete: "off" });
  const after = seatPicker(t`Sits to the left of`, players, players.length - 1);
  const count = stepper(t`Starts with`, Math.max(...view.left), { min: 1 });
  const change = (player, seat) =>
    view.away.includes(seat)
      ? button(t`${player} is back`, () => send("join", { player, after: seat }))
      : button(t`${player} leaves`, () => send("leave", { seat }));
  openDialog(
    t`The round goes on`,
    row(players.map(change)),
    part(
      t`Somebody joins`,
      form(
        () => send("join", { player: name.value, after: after.chosen(), left: count.number() }),
        row(h("label", { class: "field" }, t`Name`, name), after),
        row(t`Starts with`, count, submit(t`Join in`)),
      ),
    ),
  );
}

function callTime() {
  const table = openTable();
  const ends = [
    { words: t`End the round and the match`, last: true },
    { words: t`End only the round`, last: false },
  ];
  openDialog(t`Call time`, byFewestLeft(table, unfinished(table.match), ends));
}

/** The match closes as it stands. A round that is under way may count or not. */
export function finishForTonight() {
  const { match, send } = openTable();
  if (match.tally || !match.moves) return send("finish");
  openDialog(
    t`Round ${match.round} is under way`,
    row(
      button(t`Count it: the fewest left wins`, callTime, { class: "primary" }),
      button(t`Finish without it`, () => send("finish")),
    ),
  );
}

export function more() {
  const { match } = openTable();
  const { camera } = now.live;
  const link = (words, href) => h("a", { class: "button", href }, words);
  const playing = !match.over && !match.tally;
  const atTable = location.pathname === "/";
  openDialog(
    t`This match`,
    atTable &&
      h(
        "p",
        { class: "muted" },
        t`To correct anything, tap it: a pile, a name, a move in the list or a round’s tally.`,
      ),
    h(
      "div",
      { class: "grid menu" },
      match.over
        ? button(t`Share`, () => share(match))
        : button(t`Finish for tonight`, finishForTonight, { class: "primary" }),
      playing && isPad(now.live) && button(t`End round`, () => editRound()),
      playing && button(t`Bedtime: call time`, callTime),
      playing && button(t`Somebody leaves or joins now`, comeOrGo),
      !match.over && link(t`Change seats, the length or rules`, "/seats"),
      playing && "hint" in match.view && !isPad(now.live) && button(t`Hints for a newcomer`, chooseHints),
      camera ? link(t`Check the table`, "/layout") : link(t`Choose a camera`, "/camera"),
      link(t`Replay and score sheet`, `/history/${match.id}`),
      link(t`New match`, "/new"),
    ),
  );
}
