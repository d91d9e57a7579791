// The corrections that every game shares: moves, fouls, the end of a round and of the match.

import { post } from "../api.js";
import { closeDialog, folded, form, openDialog, part, row, stepper, submit } from "../dialogs.js";
import { button, h, icon, nameTag, toast } from "../dom.js";
import { callTime, chooseHints, comeOrGo } from "./evening.js";
import { now, openTable, send } from "./state.js";
import { t } from "../words.js";

export const RULINGS = { taken_back: t`Taken back`, stood: t`Let stand`, dismissed: t`Dismissed`, withdrawn: t`Withdrawn` };

function pictures({ pictures: ids = {} }) {
  const figure = (role) =>
    ids[role] &&
    h(
      "figure",
      {},
      h("img", { src: `/pictures/${ids[role]}.jpg`, alt: t`The piles` }),
      h("figcaption", { class: "muted" }, role === "before" ? t`Before` : t`After`),
    );
  const figures = ["before", "after"].map(figure).filter(Boolean);
  return figures.length > 0 && h("div", { class: "pair" }, figures);
}

export const ruleLink = ({ code }) => h("a", { href: `/rules#${now.live.match.game}-${code}` }, t`See the rule`);

export const picturesOf = (title, call, ...below) => openDialog(title, pictures(call), below);

export const canReport = (foul) => foul.author !== "table" && now.live.camera?.refereeing && !now.live.simulated;

/** Dismisses it, and keeps the round so far for a bug report. */
export async function reportCall(foul) {
  await send("rule", { foul: foul.id, how: "dismissed" });
  closeDialog();
  await post("/api/bundles/report");
  toast(t`Sorry. I have saved this round, with nobody in it, under Camera.`);
}

export function showFoul(foul) {
  const table = openTable();
  const ruling = (how, words) =>
    button(words, () => table.send("rule", { foul: foul.id, how }), { "aria-pressed": foul.status === how });
  picturesOf(
    foul.reason,
    foul,
    h("p", {}, foul.text, ". ", ruleLink(foul)),
    row(
      ruling("taken_back", t`It was taken back`),
      ruling("stood", t`Let it stand`),
      ruling("dismissed", t`Dismiss: no foul`),
      canReport(foul) && button(t`That call was wrong`, () => reportCall(foul)),
    ),
  );
}

export function editStep(step) {
  const table = openTable();
  const fix = (move) => table.send("fix", { step: step.id, move });
  const editor = (save) => step.move && now.game.editMove(step.move, table, save);
  const [changing, adding] = [editor(fix), editor((move) => table.send("insert", { move, before: step.id }))];
  openDialog(
    step.text,
    changing,
    adding && folded(t`Add a missed move before this one`, adding),
    row(button(t`Remove it: this did not happen`, () => fix(null), { class: "danger" })),
  );
}

/** The winner and the counts left, for the round in play or for an earlier one's tally. */
export function editRound(tally) {
  const table = openTable();
  const { players, left, round, winners } = tally ?? { ...table.match, left: table.view.left, winners: [] };
  const counts = players.map((name, seat) => stepper(t`Left for ${name}`, left[seat]));
  const field = (seat) => counts[seat].querySelector("input");
  const choose = (winner) => {
    // A round that was given to the wrong player had their counts the wrong way round too.
    const wronged = counts.findIndex((count) => count.hidden);
    if (wronged >= 0 && !left[wronged] && tally) field(wronged).value = counts[winner].number();
    const side = table.match.setup.rules.team_needs_both && table.view.teams?.find((team) => team.includes(winner));
    counts.forEach((count, seat) => {
      const isOut = seat === winner || Boolean(side && side.includes(seat));
      count.hidden = isOut;
      Object.assign(field(seat), { disabled: isOut, min: 1 }, !count.number() && { value: 1 });
    });
  };
  const first = winners.find((seat) => !left[seat]);
  const radios = players.map((_, seat) =>
    h("input", {
      type: "radio",
      name: "winner",
      required: true,
      checked: seat === first,
      onchange: () => choose(seat),
    }),
  );
  const end = (winner) => {
    const given = counts.map((count) => (winner === null ? null : count.hidden ? 0 : count.number()));
    return table.send("end-round", { round, winner, left: given });
  };
  const lines = players.map((name, seat) =>
    h(
      "div",
      { class: `result seat-${seat}` },
      h("label", { class: "choice" }, radios[seat], nameTag(name)),
      counts[seat],
    ),
  );
  if (first !== undefined) choose(first);
  openDialog(
    tally ? t`Round ${round}` : t`End round ${round}`,
    tally && pictures(tally),
    h("span", { "data-round": round, hidden: true }),
    form(
      () => end(radios.findIndex((radio) => radio.checked)),
      part([h("span", {}, t`Who went out?`), h("span", {}, now.game.counted)], lines),
      h(
        "div",
        { class: "row spread" },
        submit(t`Tally the round`),
        button(t`End it unscored`, () => end(null), { class: "quiet" }),
      ),
    ),
    folded(t`The names are wrong`, renaming(table, players, round)),
  );
}

function renaming(table, players, round) {
  const known = h(
    "datalist",
    { id: "known" },
    table.match.standings.map(({ name }) => h("option", { value: name })),
  );
  const names = players.map((value) => h("input", { value, required: true, list: "known", autocomplete: "off" }));
  return form(
    () => table.send("names", { round, players: names.map((name) => name.value) }),
    players.map((name, seat) => h("label", { class: "field" }, t`${name}’s seat was really`, names[seat])),
    known,
    row(submit(t`Give the round to these`)),
  );
}

export function more() {
  const { match, send } = openTable();
  const link = (words, href) => h("a", { class: "button", href }, words);
  const playing = !match.over && !match.tally;
  openDialog(
    t`This match`,
    h("p", { class: "muted" }, t`To correct anything, tap it: a pile, a name, a move in the list or a round’s tally.`),
    h(
      "div",
      { class: "grid menu" },
      link([icon("camera"), t`Choose or aim the camera`], "/camera"),
      now.live.camera && link(t`Check the table`, "/layout"),
      !match.over && link(t`Change seats, the target or rules`, "/seats"),
      playing && button(t`Somebody leaves or joins now`, comeOrGo),
      playing && "hint" in match.view && button(t`Hints for a newcomer`, chooseHints),
      playing && button(t`Bedtime: call time`, callTime),
      link(t`Replay and score sheet`, `/history/${match.id}`),
      link(t`Start another match`, "/new"),
      !match.over && button(t`End the match now`, () => send("finish"), { class: "danger" }),
    ),
  );
}
