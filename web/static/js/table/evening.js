// What happens on real evenings: somebody leaves or joins in mid-round, a newcomer wants hints, and it is bedtime.

import { closeDialog, form, openDialog, part, row, seatPicker, stepper, submit } from "../dialogs.js";
import { button, h } from "../dom.js";
import { now, openTable, take } from "./state.js";
import { t } from "../words.js";

export const wantsHints = (name) => JSON.parse(localStorage.getItem("hints") ?? "[]").includes(name);

export function chooseHints() {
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

export function comeOrGo() {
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

export function callTime() {
  const { match, players, view, send } = openTable();
  const counts = players.map((name, seat) => stepper(t`Left for ${name}`, view.left[seat], { min: 1 }));
  const call = (last) => send("end-round", { round: match.round, time: true, last, left: counts.map((c) => c.number()) });
  const line = (name, seat) => !view.away.includes(seat) && h("div", { class: "row spread" }, h("bdi", {}, name), counts[seat]);
  openDialog(
    t`Call time`,
    h("p", {}, t`Whoever has the fewest left wins this round.`),
    form(
      () => call(true),
      part(now.game.counted, players.map(line)),
      row(
        submit(t`End the round and the match`),
        button(t`End only the round`, () => call(false)),
      ),
    ),
  );
}
