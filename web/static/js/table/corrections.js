// Correcting a move, and ruling on a foul.

import { post } from "../api.js";
import { folded, openDialog, row } from "../dialogs.js";
import { button, h, toast } from "../dom.js";
import { now } from "../scoreboard/screen.js";
import { t } from "../words.js";
import { openTable, send } from "./state.js";

export const RULINGS = {
  taken_back: t`Taken back`,
  stood: t`Let stand`,
  dismissed: t`Dismissed`,
  withdrawn: t`Withdrawn`,
};

export function pictures({ pictures: ids }) {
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

export const ruleAddress = ({ code }) => `/rules#${now.live.match.game}-${code}`;

export const picturesOf = (title, call, ...below) => openDialog(title, pictures(call), below);

/** Dismisses it. If the camera called it, the round so far is kept for a bug report. */
export async function callWasWrong(foul) {
  const { camera, simulated } = now.live;
  await send("rule", { foul: foul.id, how: "dismissed" });
  if (foul.author === "table" || !camera?.refereeing || simulated) return;
  await post("/api/bundles/report");
  toast(t`Sorry. I have saved this round, with nobody in it, under Camera.`);
}

export function showFoul(foul) {
  const table = openTable();
  const rule = (how) => (how === "dismissed" ? callWasWrong(foul) : table.send("rule", { foul: foul.id, how }));
  const ruling = (how, words) => button(words, () => rule(how), { "aria-pressed": foul.status === how });
  picturesOf(
    foul.reason,
    foul,
    h("p", {}, foul.text, ". ", h("a", { href: ruleAddress(foul) }, t`See the rule`)),
    row(
      ruling("taken_back", t`It was taken back`),
      ruling("stood", t`Play on`),
      ruling("dismissed", t`That call was wrong`),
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
