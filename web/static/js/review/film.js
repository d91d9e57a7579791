// Sending a film of another evening to the referee, and watching it get through.

import { call, follow, get, post, upload } from "../api.js";
import { $, $$, button, fill, h, notice, redraw } from "../dom.js";
import { language, t, tn } from "../words.js";

const LONGEST_NAME = 60;
const form = $("#film");
const { games, players: known, last } = await get("/api/setup");
let live;
let sending = false;
let another = false; // the form was asked for again, though a film that has ended is still on the table

const game = () => games.find(({ name }) => name === form.elements.game.value);
const names = () =>
  $$("#names input")
    .map((field) => field.value.trim())
    .filter(Boolean);

function addName(value = "") {
  const seat = $$("#names input").length + 1;
  const about = { "aria-label": t`Player ${seat}`, placeholder: t`Name`, maxlength: LONGEST_NAME, list: "known" };
  $("#names").append(h("input", { ...about, value, required: seat <= 2, autocomplete: "off" }));
}

function showChoices() {
  const { stock, teams } = game().choices[Math.max(2, names().length)] ?? {};
  $("#add").hidden = $$("#names input").length >= Math.max(...game().seats);
  [$("#stock").hidden, $("#teams").hidden] = [!stock, !teams];
  form.elements.stock.placeholder = stock?.default ?? "";
}

function showProgress(stage, done) {
  $("#stage").textContent = stage;
  if (done === null) $("#bar").removeAttribute("value");
  else $("#bar").value = done;
}

function drawFound({ camera, match }) {
  const link = (href, words, kind) => h("a", { class: ["button", kind], href }, words);
  const played = [...match.tallies.map(({ round }) => round), ...(match.moves && !match.tally ? [match.round] : [])];
  const recap = (round) => link(`/recap/${match.id}/${round}`, t`Recap of round ${round}`, "primary");
  const day = new Date(match.started_at).toLocaleDateString(language, { dateStyle: "long" });
  const ended = camera.finished || camera.stopped;
  const again = () => {
    another = true;
    show();
  };
  return [
    h("p", {}, `${match.title}, ${day}: `, match.standings.map(({ name, total }) => `${name}\u00a0${total}`).join(", ")),
    !ended && h("p", { class: "muted" }, tn("{0} move in round {1} so far", "{0} moves in round {1} so far", match.moves, match.round)),
    camera.trouble && notice(camera.trouble, "warn"),
    match.tallies.some(({ unsure }) => unsure) && notice(t`The counts rest on a guess.`, "warn"),
    ended && !played.length && notice(t`I could not follow a game in this video.`, "warn"),
    ended && !played.length && camera.advice.map((words) => notice(words)),
    ended && match.questions.length > 0 && notice(t`The referee has questions about it.`, "warn", link("/", t`Answer them`)),
    h(
      "div",
      { class: "row" },
      ended
        ? [played.map(recap), link(`/history/${match.id}`, t`The whole match`), button(t`Another video`, again)]
        : [link("/", t`Watch along`), button(t`Stop`, () => post("/api/camera", { kind: "none" }))],
    ),
  ];
}

function show() {
  const { camera, match } = live;
  const ended = camera?.finished || camera?.stopped;
  const watching = camera?.kind === "video" && match && !(another && ended);
  [$("#watching").hidden, form.hidden] = [!(sending || watching), sending || watching];
  $("#displaces").hidden = !match || match.over || camera?.kind === "video";
  if (sending) redraw($("#found"), null, () => []);
  if (sending || !watching) return;
  const stage = camera.stopped ? t`The referee has stopped` : t`The video has been watched to its end.`;
  showProgress(ended ? stage : t`Watching the video…`, camera.progress);
  const told = [match.id, match.version, ended, camera.trouble, camera.advice];
  redraw($("#found"), told, () => drawFound(live));
}

async function send() {
  const [file] = form.elements.video.files;
  const query = new URLSearchParams({ name: file.name, game: game().name, modified: file.lastModified });
  for (const name of names()) query.append("player", name);
  if (!$("#stock").hidden && form.elements.stock.value) query.set("stock", form.elements.stock.value);
  if (!$("#teams").hidden && form.elements.teams.checked) query.set("teams", "true");
  await call(`/api/review?${query}&check=1`, { method: "POST" });
  await upload(`/api/review?${query}`, file, (done) => showProgress(t`Sending the video…`, done));
  live = await get("/api/live");
  another = false;
}

form.onsubmit = async (event) => {
  event.preventDefault();
  sending = true;
  fill($("#problem"));
  showProgress(t`Sending the video…`, 0);
  show();
  await send().catch(({ message }) => fill($("#problem"), message));
  sending = false;
  show();
};
form.oninput = showChoices;
$("#add").onclick = () => {
  addName();
  showChoices();
  $("#names input:last-child").focus();
};

const drawGame = ({ name, title }) =>
  h("label", { class: "choice" }, h("input", { type: "radio", name: "game", value: name }), h("span", {}, title));
fill($("#games"), games.map(drawGame));
form.elements.game.value = last?.game ?? games[0].name;
fill(
  $("#known"),
  known.map((value) => h("option", { value })),
);
for (const name of last?.players ?? ["", ""]) addName(name);
showChoices();
follow((news) => {
  live = news;
  show();
});
