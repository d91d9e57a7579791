// The banner above the table: whose turn it is, a foul, a question, a round's tally or the match's winner.

import { post } from "../api.js";
import { button, h, icon, nameTag } from "../dom.js";
import { share } from "../sharing.js";
import { canReport, editRound, picturesOf, reportCall, ruleLink, showFoul } from "./corrections.js";
import { wantsHints } from "./evening.js";
import { now, send, take, winnersOf, wins, winsMatch, winsRound } from "./state.js";
import { t } from "../words.js";

const LONG_HEADLINE = 30; // letters; a longer one is set smaller, so that the banner keeps its height
const FRESH_STEPS = 4; // a note or a question stays in the banner for about a turn

const banner = (kind, mark, words, actions, picture) =>
  h(
    "div",
    { class: ["call", kind] },
    mark,
    h("div", { class: "words" }, words),
    picture,
    h("div", { class: "row" }, actions),
  );
const headline = (words) => h("h2", { class: words.length > LONG_HEADLINE && "long" }, words);
const line = (...words) => h("p", {}, words);
const action = (words, act, kind) => button(words, act, { class: kind, "data-key": words });
const link = (words, href) => h("a", { class: "button", href }, words);

/** In quiet mode only a foul that was tapped in is shown, or the tap would seem to be ignored. */
export const openFoul = (match, quiet) =>
  [...match.fouls].reverse().find((foul) => foul.status === "open" && (!quiet || foul.author === "table"));

const freshest = (told, steps) =>
  [...told].reverse().find(({ id }) => id > (steps[steps.length - FRESH_STEPS]?.id ?? 0));

export const freshNote = ({ notes, steps }) => freshest(notes, steps);

/** The question that has the banner, if nothing more pressing does. */
export function askedNow(match) {
  const busy = match.tally || match.over || match.paused || openFoul(match, false);
  return busy
    ? undefined
    : freshest(
        match.questions.filter(({ round }) => round === match.round),
        match.steps,
      );
}

export const hintNow = ({ view, players }) => view.hint && wantsHints(players[view.hint.seat]) && view.hint.text;

export function drawCall(quiet) {
  const { match } = now.live;
  const foul = openFoul(match, quiet);
  const asked = askedNow(match);
  if (foul?.author === "table") return foulCall(foul);
  if (match.tally?.unsure && match.tally.winners.length) return countFirst(match.tally);
  if (match.over) return matchWon(match);
  if (match.tally) return roundOver(match.tally);
  if (match.paused) return paused();
  if (foul) return foulCall(foul);
  return asked && !quiet ? questionCall(asked) : turn(match, quiet);
}

function turn(match, quiet) {
  const { camera } = now.live;
  const { view, players } = match;
  const aiming = camera && (!camera.refereeing || camera.stopped);
  const start = () => post("/api/camera/refereeing", { refereeing: true }).then(take);
  const note = freshNote(match);
  const reminder = view.reminders?.find(({ seat }) => seat === view.turn);
  const detail =
    (aiming && !camera.trouble && line(t`The camera is on, but not refereeing yet.`)) ||
    (reminder && line(`${players[reminder.seat]}: ${reminder.text}`)) ||
    (hintNow(match) && line(icon("info"), " ", hintNow(match))) ||
    (note && !quiet && line(note.text)) ||
    (!camera && !match.moves && line(now.game.hint));
  const [avatar] = nameTag(players[view.turn]);
  return banner(
    `turn seat-${view.turn}`,
    avatar,
    [headline(now.game.turnWords(view, players)), detail],
    aiming && action(t`Start refereeing`, start, "primary"),
  );
}

const paused = () =>
  banner(
    "paused",
    icon("pause"),
    [headline(t`Paused`), line(t`Nothing on the table counts until you play on.`)],
    action(t`Play on`, () => send("pause", { paused: false }), "primary large"),
  );

function thumbnail(call, onTap) {
  const picture = call.pictures.after ?? call.pictures.before;
  const image = picture && h("img", { src: `/pictures/${picture}.jpg`, alt: "" });
  return (
    image &&
    h(
      "button",
      { class: "evidence", "aria-label": t`Show the pictures`, "data-key": `evidence${call.id}`, onclick: onTap },
      image,
    )
  );
}

function foulCall(foul) {
  const rule = (how) => () => send("rule", { foul: foul.id, how });
  return banner(
    "foul",
    icon("foul"),
    [line(t`Foul: ${foul.text}`, " ", ruleLink(foul)), headline(foul.reason)],
    [
      foul.author === "table" ? action(t`Take it back`, rule("taken_back")) : action(t`Dismiss`, rule("dismissed")),
      action(t`Let it stand`, rule("stood")),
      canReport(foul) && action(t`That call was wrong`, () => reportCall(foul), "quiet"),
    ],
    thumbnail(foul, () => showFoul(foul)),
  );
}

function countFirst(tally) {
  const counts = tally.players.flatMap((name, seat) =>
    tally.winners.includes(seat) ? [] : `${name} ${tally.left[seat]}`,
  );
  const confirm = () => send("end-round", { winner: tally.winners[0], left: tally.left, round: tally.round });
  return banner(
    "ask",
    icon("question"),
    [
      headline(t`Count before you gather`),
      line(wins(winnersOf(tally)), ". ", t`Left, as far as I saw:`, " ", h("b", {}, counts.join(", "))),
    ],
    [action(t`That’s right`, confirm, "primary"), action(t`Enter the counts`, () => editRound(tally))],
  );
}

function roundOver(tally) {
  const { camera } = now.live;
  const watched = camera?.refereeing && !camera.finished;
  const words = tally.winners.length
    ? [headline(winsRound(tally)), h("p", { class: "working" }, tally.working)]
    : [headline(t`Round ${tally.round} ended unscored`)];
  return banner(
    "won",
    icon("flag"),
    [words, watched && line(t`Deal again, and the next round starts by itself.`)],
    now.live.simulated
      ? action(t`Watch it again`, () => send("rematch"), "primary")
      : [action(t`Next round`, () => send("deal"), !watched && "primary"), link(t`Change seats`, "/seats")],
  );
}

function matchWon(match) {
  const totals = [...match.standings].sort((a, b) => b.won - a.won || b.total - a.total).map(({ name, total }) => `${name} ${total}`);
  return banner(
    "won",
    icon("cup"),
    [
      headline(match.winners.length ? winsMatch(match.winners) : t`The match is over`),
      match.why ? line(match.why) : match.tally?.working && h("p", { class: "working" }, match.tally.working),
      match.tallies.length > 1 && line(totals.join(" · ")),
    ],
    now.live.simulated
      ? action(t`Watch it again`, () => send("rematch"), "primary")
      : [action(t`Rematch`, () => send("rematch"), "primary"), link(t`New match`, "/new"), action(t`Share`, () => share(match))],
  );
}

const answers = ({ id, options }) =>
  options.map((words, option) =>
    button(words, () => send("answer", { question: id, option }), { "data-key": `answer${id}-${option}` }),
  );

const questionPicture = (question) =>
  thumbnail(question, () => picturesOf(question.text, question, h("div", { class: "row" }, answers(question))));

const questionCall = (question) =>
  banner(
    "ask question",
    icon("question"),
    [headline(question.text), h("div", { class: "row" }, answers(question))],
    null,
    questionPicture(question),
  );

/** A question that play has moved on from. It waits beside the table, and can be answered at any time. */
export const drawWaiting = (question, round) =>
  h(
    "div",
    { class: "panel stack waiting" },
    h(
      "div",
      { class: "asked" },
      h("h2", {}, question.round !== round && [t`Round ${question.round}`, ": "], question.text),
      questionPicture(question),
    ),
    h("div", { class: "row" }, answers(question)),
  );
