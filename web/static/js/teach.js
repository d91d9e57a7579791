// Teaching a deck from one photo, with taps on the pieces that were missed.

import { call, follow, get, post } from "./api.js";
import { $, button, fill, h, notice, redraw } from "./dom.js";
import { nudgeable, putAt } from "./nudging.js";
import { t } from "./words.js";

const { games } = await get("/api/setup");
const picture = $("#lesson-picture");
const game = () => $("#game").value;
let taps = []; // fractions of the photo's width and height
let asked = 0;
let live;

async function showGame() {
  const { teachingRow } = await import(`/static/${games.find(({ name }) => name === game()).view}`);
  const faces = teachingRow();
  const kind = faces[0].classList.contains("tile") && "tile";
  const back = h("span", { class: ["piece", "face-down", kind], role: "img", "aria-label": t`back` });
  fill($("#faces"), faces, back);
  endLesson();
  showTaught();
}

function showTaught() {
  const forget = button(t`Forget it`, () => post("/api/teaching/forget", { game: game() }));
  const taught = live.decks.includes(game());
  const learnt = live.learnt.includes(game());
  const forgetPlay = button(t`Forget it`, () => post("/api/teaching/forget-play", { game: game() }));
  redraw($("#taught"), [taught, learnt, game()], () => [
    taught && notice(t`Your own deck is in use for this game.`, "", forget),
    learnt && notice(t`Your corrections have taught me to read these pieces better, and I keep that.`, "", forgetPlay),
  ]);
  $("#snapshot").hidden = !live.camera || live.camera.kind === "video" || live.hands_hidden;
}

let current; // the lesson that is under way

function showLesson() {
  $("#lesson").hidden = !current;
  fill($("#report"), current && notice(current.report, current.ready ? "" : "warn"));
  $("#keep").disabled = !current?.ready;
  $("#untap").disabled = !taps.length;
}

function endLesson() {
  current = null;
  showLesson();
}

/** If the server refuses, the lesson and its taps stay as they were. */
async function learn(asking, points = []) {
  const mine = ++asked;
  fill($("#toast")); // what was wrong with the last photo is not about this one
  $("#lesson").hidden = false;
  $("#keep").disabled = true;
  fill(
    $("#report"),
    notice(t`Looking at the photo. This can take up to a minute.`),
    h("progress", { "aria-label": t`Looking` }),
  );
  $("#lesson").scrollIntoView({ block: "nearest" });
  try {
    const lesson = await asking;
    if (mine !== asked) return;
    [current, taps] = [lesson, points];
    picture.src = `/api/teaching/picture.jpg?lesson=${lesson.id}`;
  } finally {
    if (mine === asked) showLesson();
  }
}

const retap = (points) => learn(post("/api/teaching/taps", { points: (taps = points) }), points);

$("#photo").onchange = ({ target }) => {
  const [body] = target.files;
  target.value = "";
  return body && learn(call(`/api/teaching/photo?game=${game()}`, { method: "POST", body }));
};
$("#snapshot").onclick = () => learn(post("/api/teaching/snapshot", { game: game() }));
$("#untap").onclick = () => retap(taps.slice(0, -1));
$("#keep").onclick = () => post("/api/teaching/keep").then(endLesson);
$("#game").onchange = showGame;
picture.onclick = ({ offsetX, offsetY }) =>
  retap([...taps, [offsetX / picture.clientWidth, offsetY / picture.clientHeight]]);

let cursor = [0.5, 0.5];
putAt($("#cursor"), cursor);
nudgeable($("#cursor"), picture, (...by) => {
  cursor = cursor.map((value, axis) => Math.min(1, Math.max(0, value + by[axis])));
  putAt($("#cursor"), cursor);
});
$("#cursor").onclick = () => retap([...taps, cursor]);

follow((news) => {
  const first = !live;
  live = news;
  if (!first) return showTaught();
  fill(
    $("#game"),
    games.map(({ name, title }) => h("option", { value: name, selected: name === live.match?.game }, title)),
  );
  return showGame();
});
