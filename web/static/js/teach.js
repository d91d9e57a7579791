// Teaching a deck from one photo, with taps on the pieces that were missed.

import { call, follow, get, post } from "./api.js";
import { $, button, fill, h, notice, redraw } from "./dom.js";
import { nudgeable, putAt } from "./nudging.js";

const { games } = await get("/api/setup");
const picture = $("#lesson-picture");
const game = () => $("#game").value;
let taps = []; // fractions of the photo's width and height
let asked = 0;
let live;

async function showGame() {
  const { teachingRow } = await import(`/static/${games.find(({ name }) => name === game()).view}`);
  const faces = teachingRow();
  const back = h("span", { class: ["piece", faces[0].classList.contains("tile") && "tile"] }, h("small", {}, "back"));
  fill($("#faces"), faces, back);
  $("#lesson").hidden = true;
  showTaught();
}

function showTaught() {
  const forget = button("Forget it", () => post("/api/teaching/forget", { game: game() }));
  const taught = live.decks.includes(game());
  redraw($("#taught"), [taught, game()], () => taught && notice("Your own deck is in use for this game.", "", forget));
  $("#snapshot").hidden = !live.camera || live.camera.kind === "video";
}

async function learn(asking) {
  const mine = ++asked;
  const shown = !$("#lesson").hidden;
  $("#lesson").hidden = false;
  $("#keep").disabled = true;
  fill(
    $("#report"),
    notice("Looking at the photo. This can take up to a minute."),
    h("progress", { "aria-label": "Looking" }),
  );
  $("#lesson").scrollIntoView({ block: "nearest" });
  try {
    const lesson = await asking;
    if (mine !== asked) return;
    fill($("#report"), notice(lesson.report, lesson.ready ? "" : "warn"));
    picture.src = `/api/teaching/picture.jpg?lesson=${lesson.id}`;
    $("#keep").disabled = !lesson.ready;
    $("#untap").disabled = !taps.length;
  } catch (refusal) {
    fill($("#report"));
    $("#lesson").hidden = !shown;
    throw refusal;
  }
}

function begin(asking) {
  taps = [];
  return learn(asking);
}

function retap(points) {
  taps = points;
  return learn(post("/api/teaching/taps", { points }));
}

$("#photo").onchange = ({ target }) => {
  const [body] = target.files;
  target.value = "";
  return body && begin(call(`/api/teaching/photo?game=${game()}`, { method: "POST", body }));
};
$("#snapshot").onclick = () => begin(post("/api/teaching/snapshot", { game: game() }));
$("#untap").onclick = () => retap(taps.slice(0, -1));
$("#keep").onclick = () => post("/api/teaching/keep").then(() => ($("#lesson").hidden = true));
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
