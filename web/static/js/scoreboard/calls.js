// What the banner says now: whose turn it is, a foul, a question, or who has won. table/answers.js adds the buttons.

import { language, t } from "../words.js";
import { winsMatch, winsRound } from "./names.js";

const FRESH_STEPS = 4; // a note or a question stays in the banner for about a turn

/**
 * @typedef {{words: string, act?: Function, href?: string, kind?: string}} Action
 * @typedef {object} Call
 * @property {string} kind
 * @property {string} headline
 * @property {string} [mark] an icon; without one, the initial of `name`
 * @property {string} [name]
 * @property {number} [colour]
 * @property {string} [about] a line above the headline
 * @property {string} [why] the headline's second half
 * @property {string} [working]
 * @property {any[]} [lines]
 * @property {{id: string, tune: string, words: string}[]} [sounds] each is heard once
 * @property {any} [foul]
 * @property {any} [question]
 * @property {string} [rule] the address of the rule that was broken
 * @property {{id: string, act: Function}} [picture]
 * @property {Action[]} [answers]
 * @property {Action[]} [actions]
 */

const newest = (list, wanted) => list.filter(wanted).pop();

export const isWatched = ({ camera }) => Boolean(camera && camera.refereeing && !camera.finished);

/** With no camera and no moves, nobody knows the turn or the stocks, and the scoreboard is a plain score pad. */
export const isPad = ({ camera, match }) => !camera && !match.moves && document.body.classList.contains("distant");

/** In quiet mode only a foul that was tapped in is shown, or the tap would seem to be ignored. */
const openFoul = (match, quiet) =>
  newest(match.fouls, ({ status, author }) => status === "open" && (!quiet || author === "table"));

function fresh(told, { steps }) {
  const old = steps[steps.length - FRESH_STEPS];
  return newest(told, ({ id }) => !old || id > old.id);
}

/** @returns {Call} */
export function callOf(live, quiet) {
  const { match, camera } = live;
  const foul = openFoul(match, quiet);
  const questions = quiet ? [] : match.questions.filter(({ round }) => round === match.round);
  if (foul && foul.author === "table") return foulCall(foul, match);
  if (match.over || match.tally) return result(live, fresh(questions, match));
  if (match.paused)
    return {
      kind: "paused",
      mark: "pause",
      headline: t`Paused`,
      lines: [t`Nothing on the table counts until you play on.`],
    };
  if (foul) return foulCall(foul, match);
  if (fresh(questions, match)) return questionCall(fresh(questions, match));
  if (camera && (!camera.refereeing || camera.stopped)) return aiming(camera);
  if (isPad(live)) return { kind: "pad", mark: "flag", headline: t`Round ${match.round}` };
  return turn(match, quiet);
}

function aiming({ awaits_deal: awaitsDeal }) {
  const [headline, line] = awaitsDeal
    ? [t`Deal when you are ready`, t`I start when I see the deal.`]
    : [t`Not refereeing`, t`The camera is on, but nothing that it sees counts.`];
  return { kind: "aiming", mark: "camera", headline, lines: [line] };
}

function turn(match, quiet) {
  const { view, players, colours } = match;
  const name = players[view.turn];
  const reminder = (view.reminders || []).find(({ seat }) => seat === view.turn);
  const note = !quiet && fresh(match.notes, match);
  const lines = [reminder ? `${name}: ${reminder.text}` : note && note.text];
  return { kind: "turn", name, colour: colours[name], headline: t`${name}’s turn`, lines };
}

function foulCall(foul, match) {
  const { todo, why } = foul.remedy;
  const because = language === "de" ? why : why[0].toLowerCase() + why.slice(1); // German keeps the capital after a colon
  const sounds = [{ id: `foul${foul.id}`, tune: "foul", words: `${foul.name}. ${todo}: ${because}` }];
  const call = { kind: "foul", mark: "foul", about: foul.text, headline: `${todo}:`, why: because };
  return { ...call, foul, sounds, colour: match.colours[foul.name] };
}

const asking = (question) => ({ id: `question${question.id}`, tune: "question", words: question.text });

const questionCall = (question) => ({
  kind: "question",
  mark: "question",
  headline: question.text,
  question,
  sounds: [asking(question)],
});

/** @returns {Call} */
function result(live, question) {
  const { match } = live;
  const { tally, winners, colours, over } = match;
  const waiting = match.questions.find(({ id }) => id === match.waiting);
  const won = Boolean(tally && tally.winners.length);
  const decided = over && !waiting;
  const headline = decided
    ? winners.length
      ? winsMatch(winners)
      : t`The match is over`
    : won
      ? winsRound(tally)
      : t`Round ${match.round} ended unscored`;
  const name = decided ? winners[0] : won && tally.players[tally.winners[0]];
  const asked = question && question !== waiting ? question : waiting;
  const counting = match.counting.some((count) => count !== null);
  const invitation = won && !tally.checked && !asked && !counting && !tally.recount && invite(live);
  const recount = won && tally.recount;
  const sounds = [
    name && {
      id: `${decided ? "match" : "round"}${match.round} ${name}`,
      tune: "won",
      words: [headline, recount || invitation].filter(Boolean).join(". "),
    },
    asked && asking(asked),
    recount && { id: `recount${match.round} ${recount}`, tune: "ready", words: recount },
  ];
  const nextDeal =
    !over && isWatched(live) && (!won || tally.checked) && t`Deal again, and the next round starts by itself.`;
  return {
    kind: name ? "won" : "ended",
    mark: decided && name ? "cup" : "flag",
    colour: name ? colours[name] : undefined,
    headline,
    working: won && !(decided && match.why) && tally.working,
    lines: [
      decided && match.why,
      recount,
      asked ? asked.text : invitation || (counting && !tally.checked && t`Counting…`) || nextDeal,
    ],
    question: asked,
    sounds: sounds.filter(Boolean),
  };
}

function invite(live) {
  if (live.match.tally.unsure) return t`I am not sure what is left: count it out before you gather.`;
  return isWatched(live) && t`Lay out what you have left, and I will count along.`;
}
