// Keeps the call, the score and the warnings in step with the match. Televisions run this folder, so it and all that it
// imports keep to the oldest browsers in .ci/web/eslint.config.js. A screen that can be tapped adds its `controls`.

import { follow, stayAwake } from "../api.js";
import { $, $$, fill, h, notice, paint, redraw } from "../dom.js";
import { t } from "../words.js";
import { drawCall } from "./banner.js";
import { callOf } from "./calls.js";
import { drawScores, scoresOf } from "./scores.js";
import { isQuiet, setUpSound, sound } from "./voice.js";

const CONFETTI = 48;
const TILE_SIZES = [1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4];

/** `live` is the server's latest word, `call` what the banner says, and `game` the script of the game being played. */
export const now = { live: null, call: null, game: null };

let controls = null;
let heard = null; // the sounds that have been up; none sounds when the page opens
const listeners = [];

/** The first state may have come before the listener's script did. */
export function onChange(listener) {
  listeners.push(listener);
  if (now.live) listener();
}

/** `loadGame(live)` gives the game's script, `answer(call)` the call with its buttons, and `taps()` those of the score. */
export function addControls(added) {
  controls = added;
  return now.live && take(now.live);
}

/** A command's answer and the feed's can arrive in either order. */
function isStale({ version }) {
  const [[run, count], [shownRun, shownCount]] = [version, now.live ? now.live.version : ""].map((text) =>
    text.split("-"),
  );
  return run === shownRun && Number(count) < Number(shownCount);
}

export async function take(live) {
  const game = controls && live.match && (await controls.loadGame(live));
  if (isStale(live)) return;
  Object.assign(now, { live, game });
  show();
}

function warningsOf({ camera, recording, storage, stopped_film: film, simulated }) {
  const troubles = [
    camera && camera.trouble,
    ...(camera ? camera.advice : []),
    recording && recording.trouble,
    storage,
  ];
  return [
    ...troubles.map((words) => words && [words, "warn"]),
    film && [t`${film} stopped before its end. Choose it again under Camera.`, "warn"],
    recording && recording.filming && [t`This game is being recorded.`],
    simulated && [t`Simulated game`, "slim"],
  ].filter(Boolean);
}

function show() {
  const { live, game } = now;
  const { match } = live;
  const warnings = warningsOf(live);
  redraw($("#warnings"), warnings, () => warnings.map(([words, kind]) => notice(words, kind)));
  if ($("#no-match")) $("#no-match").hidden = Boolean(match);
  for (const part of ["#call", "#scores"]) $(part).hidden = !match;
  if (match) {
    paint(match.players.map((name) => match.colours[name]));
    const plain = callOf(live, isQuiet());
    const call = (now.call = game ? controls.answer(plain) : plain);
    const [scores, taps] = [scoresOf(live), game ? controls.taps() : {}];
    redraw($("#call"), [match.id, call], () => drawCall(call));
    redraw($("#scores"), [match.id, scores, taps, Boolean(game)], () => drawScores(scores, taps));
    fitTiles();
  }
  announce(match, match ? now.call.sounds || [] : []);
  for (const listener of listeners) listener();
}

/** Across the room nothing scrolls, so the tiles' words shrink when a tall banner leaves them less room. */
function fitTiles() {
  const isCut = (name) => name.offsetTop < name.offsetHeight / 20;
  for (const size of TILE_SIZES) {
    $("#scores").style.setProperty("--fit", size);
    if (!$$(".distant .standings .who").some(isCut)) return;
  }
}

function announce(match, sounds) {
  const key = ({ id }) => `${match.id} ${id}`;
  const news = heard ? sounds.filter((one) => !heard.has(key(one))) : [];
  heard = new Set([...(heard || []), ...sounds.map(key)]);
  if (!news.length) return;
  sound(
    news[0].tune,
    news
      .filter(({ words }, place) => !place || !news[0].words.includes(words))
      .map(({ words }) => words)
      .join(". "),
  );
  if (news[0].tune === "won") celebrate(Object.values(match.colours), now.call.colour);
}

/** Half of the confetti is in the winner's colour. */
function celebrate(colours, winners) {
  const scrap = (_, place) => {
    const colour = place % 2 ? winners : colours[(place / 2) % colours.length];
    return h("i", {
      class: `colour-${colour}`,
      "--x": Math.random(),
      "--late": Math.random(),
      "--spin": Math.random() - 0.5,
    });
  };
  fill($("#confetti"), Array.from({ length: CONFETTI }, scrap));
}

$("#full").hidden = !document.fullscreenEnabled;
$("#full").onclick = () =>
  // eslint-disable-next-line no-restricted-syntax -- the button is hidden where these are missing
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();

addEventListener("resize", fitTiles);
document.fonts.ready.then(fitTiles);
setUpSound(() => now.live && show());
follow(take);
stayAwake((awake) => $("#may-sleep") && ($("#may-sleep").hidden = awake));
