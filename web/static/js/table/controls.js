// What makes the scoreboard, the camera phone and the table answer to taps.

import { closeDialog } from "../dialogs.js";
import { $, button, h, icon, redraw, toast } from "../dom.js";
import { isPad } from "../scoreboard/calls.js";
import { addControls, now, onChange } from "../scoreboard/screen.js";
import { isQuiet } from "../scoreboard/voice.js";
import { t } from "../words.js";
import { answer, drawWaiting } from "./answers.js";
import { more } from "./evening.js";
import { enterWin, mayWin } from "./pad.js";
import { editRound, showRounds } from "./results.js";
import { openTable, send } from "./state.js";

let shown; // the match as it was last shown

const taps = () => ({
  winners: isPad(now.live) ? mayWin(now.live.match) : [],
  onWinner: enterWin,
  onTally: editRound,
  onRounds: showRounds,
});

function drawActions({ undo, redo, paused, over }, playing) {
  const tool = (name, words, act, attributes) =>
    button([icon(name), h("span", {}, words)], act, { "data-key": name, ...attributes });
  const revisit = (name, words, done, offer) => {
    const act = () => send(name, { act: offer.act }).then(() => toast(`${done}: ${offer.text}`));
    return tool(name, words, act, { disabled: !offer, title: offer && `${words}: ${offer.text}` });
  };
  return [
    playing && $("#table") && now.game.actions(openTable),
    playing && !isPad(now.live) && tool("flag", t`End round`, () => editRound()),
    h("span", { class: "gap" }),
    revisit("undo", t`Undo`, t`Undone`, undo),
    redo && revisit("redo", t`Redo`, t`Redone`, redo),
    !over && now.live.camera && !paused && tool("pause", t`Pause`, () => send("pause", { paused: true })),
    tool("more", t`More`, more),
  ];
}

function show() {
  const { match, camera } = now.live;
  // An open dialog is about the table as it was. Only one that names its round outlasts the next deal.
  if (shown?.id !== match?.id || (shown?.round !== match?.round && !$("dialog [data-round]"))) closeDialog();
  shown = match;
  $("#actions").hidden = !match;
  if (!now.game) return;
  const { id, undo, redo, paused, over, tally, round } = match;
  const playing = !tally && !over;
  redraw($("#actions"), [id, undo, redo, paused, playing, over, !camera, isPad(now.live)], () =>
    drawActions(match, playing),
  );
  const waiting = !isQuiet() && match.questions.filter((question) => question.id !== now.call.question?.id).pop(); // the others follow, one by one
  if ($("#question")) redraw($("#question"), [id, waiting, round], () => waiting && drawWaiting(waiting, round));
}

if ("HTMLDialogElement" in window) {
  if (location.pathname !== "/phone") localStorage.setItem("home", location.pathname); // where the next match opens
  onChange(show);
  addControls({ loadGame: ({ match }) => import(`/static/${match.script}`), answer, taps });
}
