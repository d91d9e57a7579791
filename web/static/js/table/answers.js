// The buttons on each kind of call.

import { post } from "../api.js";
import { $, h } from "../dom.js";
import { drawAction, drawPicture } from "../scoreboard/banner.js";
import { isPad, isWatched } from "../scoreboard/calls.js";
import { now, take } from "../scoreboard/screen.js";
import { share } from "../sharing.js";
import { t } from "../words.js";
import { callWasWrong, picturesOf, ruleAddress, showFoul } from "./corrections.js";
import { finishForTonight, wantsHints } from "./evening.js";
import { editRound } from "./results.js";
import { send } from "./state.js";

const action = (words, act, kind) => ({ words, act, kind });

function pictureOf({ pictures }, act) {
  const id = pictures.after ?? pictures.before;
  return id && { id, act };
}

function asked(question) {
  const answers = question.options.map((words, option) =>
    action(words, () => send("answer", { question: question.id, option })),
  );
  return {
    answers,
    picture: pictureOf(question, () =>
      picturesOf(question.text, question, h("div", { class: "row" }, answers.map(drawAction))),
    ),
  };
}

function turn({ lines }) {
  const { match, camera } = now.live;
  const { view, players } = match;
  const hint = view.hint && wantsHints(players[view.hint.seat]) && view.hint.text;
  return {
    headline: now.game.turnWords(view, players),
    lines: [hint || lines[0] || (!camera && !match.moves && now.game.hint)],
  };
}

const foul = (call) => ({
  rule: !$("#lens") && ruleAddress(call.foul), // the camera phone must stay on its page
  picture: pictureOf(call.foul, () => showFoul(call.foul)),
  actions: [
    action(t`Play on`, () => send("rule", { foul: call.foul.id, how: "stood" })),
    action(t`That call was wrong`, () => callWasWrong(call.foul)),
  ],
});

function aiming() {
  const start = () => post("/api/camera/refereeing", { refereeing: true }).then(take);
  return {
    actions: [
      now.live.camera.awaits_deal ? action(t`Start now`, start) : action(t`Start refereeing`, start, "primary"),
    ],
  };
}

function result({ question, lines }) {
  const { match, simulated } = now.live;
  const { tally } = match;
  const recap = match.moves > 0 && { words: t`Recap`, href: `/recap/${match.id}/${match.round}` };
  const offer = (...actions) => ({ actions: actions.filter(Boolean) });
  if (question) return { ...asked(question), ...offer(tally && action(t`Enter the counts`, () => editRound(tally))) };
  if (simulated)
    return offer(
      action(t`Watch it again`, () => send("rematch"), "primary"),
      recap,
    );
  if (tally?.unsure && tally.winners.length) {
    const confirm = () => send("end-round", { winner: tally.winners[0], left: tally.left, round: tally.round });
    return offer(
      action(t`These counts are right`, confirm, "primary"),
      action(t`Enter the counts`, () => editRound(tally)),
    );
  }
  if (match.over)
    return offer(
      action(t`Play again`, () => send("rematch"), "primary"),
      recap || action(t`Share`, () => share(match)),
    );
  const finish = action(t`Finish for tonight`, finishForTonight);
  if (isPad(now.live)) return { lines: [...lines, t`Next round: tap who goes out.`], ...offer(finish) };
  return offer(isWatched(now.live) ? recap : action(t`Next round`, () => send("deal"), "primary"), finish);
}

const BY_KIND = {
  turn,
  foul,
  aiming,
  won: result,
  ended: result,
  question: ({ question }) => asked(question),
  paused: () => ({ actions: [action(t`Play on`, () => send("pause", { paused: false }), "primary")] }),
  pad: () => ({ headline: t`Tap who goes out` }),
};

export const answer = (call) => ({ ...call, ...BY_KIND[call.kind](call) });

/** A question that play has moved on from. It waits beside the table, and can be answered at any time. */
export function drawWaiting(question, round) {
  const { answers, picture } = asked(question);
  return h(
    "div",
    { class: "panel stack waiting" },
    h(
      "div",
      { class: "asked" },
      h("h2", {}, question.round !== round && [t`Round ${question.round}`, ": "], question.text),
      picture && drawPicture(picture),
    ),
    h("div", { class: "row" }, answers.map(drawAction)),
  );
}
