// The table display: keeps each part of the page in step with the match.

import { follow, keepFresh, stayAwake } from "../api.js";
import { cameraNotices } from "../camera-status.js";
import { $, button, h, icon, notice, redraw, toast } from "../dom.js";
import { askedNow, drawCall, drawWaiting, freshNote, hintNow } from "./calls.js";
import { editRound, more } from "./corrections.js";
import { offerNaming } from "./naming.js";
import { drawMoves, drawScores } from "./scores.js";
import { now, onChange, openTable, send, take } from "./state.js";
import { announce, isQuiet, setUpSound } from "./voice.js";
import { t } from "../words.js";

const VIEW_MS = 400;
const LARGEST_SCALE = 1.9; // of the drawn table, against the page's text
const fillsScreen = matchMedia("(min-width: 56.01rem)"); // as in table.css
const television = document.body.classList.contains("television");

function show() {
  const { match, camera, stopped_film: film, storage } = now.live;
  $("main").classList.toggle("empty", !match);
  if (!match) return television || location.assign("/new");
  const { id, view, players, steps, fouls, notes, tally, paused, over } = match;
  const quiet = isQuiet();
  const watching = camera && [camera.refereeing, camera.trouble, camera.finished];
  const part = (selector, facts, draw) => redraw($(selector), [id, players, facts], draw);

  // These stay in view whatever has the banner.
  const { recording } = now.live;
  part("#warnings", [camera?.trouble, film, storage, recording], () => [
    recording?.on && notice(t`This game is being recorded.`, "", link(t`Camera`, "/camera")),
    recording?.trouble && notice(recording.trouble, "warn"),
    camera?.trouble && notice(camera.trouble, "warn"),
    film && notice(t`${film} stopped before its end.`, "warn", link(t`Choose it again`, "/camera")),
    storage && notice(storage, "warn"),
  ]);
  const asked = askedNow(match);
  const waiting = !quiet && match.questions.filter((question) => question !== asked).pop(); // the others follow, one by one
  const turn = [now.game.turnWords(view, players), view.reminders, freshNote(match), hintNow(match), !match.moves];
  part("#call", [turn, asked, fouls, tally, paused, over, match.standings, match.why, watching, quiet], () => drawCall(quiet));
  part("#question", [waiting, match.round], () => waiting && drawWaiting(waiting, match.round));
  part("#table", view, () =>
    now.game.drawTable(view, { players, onTap: !television && ((where) => now.game.tapped(where, openTable())) }),
  );
  part("#actions", [match.undo, match.redo, paused, view.over, over, watching], () => drawActions(match, camera));
  const room = camera?.refereeing || players.length > 4 ? 1 : 3;
  part("#scores", [match.standings, match.tallies, match.round, match.target, match.most_rounds, room], () => drawScores(match, room));
  part("#moves", [steps, fouls, notes, quiet], () => drawMoves(match, quiet));
  part("#camera-status", camera, () => camera && cameraNotices({ ...camera, trouble: "" }));
  $("#watching").hidden = !camera?.refereeing || television;
  if (!television) offerNaming();
  fit();
  announce(match);
}

const link = (words, href) => h("a", { class: "button", href }, words);

function drawActions({ undo, redo, paused, view, over }, camera) {
  const tool = (name, words, act, attributes) =>
    button([icon(name), h("span", {}, words)], act, { "data-key": name, ...attributes });
  const revisit = (name, words, done, offer) => {
    const act = () => send(name, { act: offer.act }).then(() => toast(`${done}: ${offer.text}`));
    return tool(name, words, act, { disabled: !offer, title: offer && `${words}: ${offer.text}` });
  };
  const playing = !view.over && !over;
  return [
    playing && now.game.actions(openTable),
    playing && tool("flag", t`End round`, () => editRound()),
    h("span", { class: "gap" }),
    revisit("undo", t`Undo`, t`Undone`, undo),
    revisit("redo", t`Redo`, t`Redone`, redo),
    !over &&
      (camera || paused) &&
      tool("pause", t`Pause`, () => send("pause", { paused: !paused }), { "aria-pressed": paused }),
    tool("more", t`More`, more),
  ];
}

/** On a wide screen the page does not scroll, and the drawn table is scaled to the room that is left. */
function fit() {
  const [felt, board] = [$(".felt"), $(".board")];
  if (!felt) return;
  board.style.fontSize = "";
  if (!fillsScreen.matches) return;
  const margin = 2.4 * parseFloat(getComputedStyle(felt).fontSize);
  const room = [(felt.clientWidth - margin) / board.offsetWidth, (felt.clientHeight - margin) / board.offsetHeight];
  board.style.fontSize = `${Math.min(LARGEST_SCALE, ...room)}em`;
}

function showTrouble(words) {
  $("#connection").hidden = !words;
  if (words) redraw($("#connection"), words, () => [icon("foul"), h("span", {}, words)]);
}

$("#enlarge").onclick = () => $("#watching").classList.toggle("large");
$("#full").hidden = !document.fullscreenEnabled;
$("#full").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
new ResizeObserver(fit).observe($("#table"));
document.fonts.ready.then(fit);

onChange(show);
setUpSound(() => now.live && show());
follow(take, showTrouble);
if (!television) keepFresh($("#view"), "/api/camera/view.jpg", VIEW_MS);
else for (const part of document.querySelectorAll("#scores, #moves")) part.inert = true;
stayAwake();
