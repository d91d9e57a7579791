// One round, frame by frame. The address keeps the event being shown, so a moment can be linked to.

import { $, fill, h, icon, paint } from "../dom.js";
import { t, tn } from "../words.js";

const FRAME_MS = 900;
const CALL_MS = 3000; // a foul's reason takes longer to read than a move
const KINDS = {
  foul: ["foul", t`Foul`],
  question: ["question", t`Question`],
  note: ["info", t`Note`],
  tally: ["cup", t`End of the round`],
};

const about = $("#replay").dataset;
const rulings = JSON.parse(about.rulings);
const slider = $("#position");
const { frames, players, game: gameName } = JSON.parse($("#frames").textContent);
const game = await import(about.view);
const last = frames.length - 1;
const fouls = frames.flatMap((frame, index) => (frame.kind === "foul" ? [index] : []));
paint(players.map((name) => JSON.parse(about.colours)[name]));
let at = 0;
let timer = null;

let moves = 0;
frames.forEach((frame, index) => {
  frame.view ??= frames[index - 1].view;
  if (frame.kind === "step" && frame.move !== null) moves += 1;
  frame.count = moves;
});

const nextFoul = () => fouls.find((index) => index > at);
const lastFoul = () => fouls.filter((index) => index < at).pop();
const clock = (t) => `${Math.floor(t / 60)}:${String(Math.floor(t % 60)).padStart(2, "0")}`;

function details(frame) {
  if (frame.kind === "foul")
    return [h("p", { class: "reason" }, frame.reason), h("p", {}, h("span", { class: "chip" }, rulings[frame.status]))];
  if (frame.kind === "question") return h("p", {}, frame.answer ? t`Answered: ${frame.answer}` : t`Not answered`);
  if (frame.kind === "tally")
    return h("p", { class: "row" }, frame.working, frame.unsure && h("span", { class: "chip warn" }, t`Unsure`));
  const tags = [
    frame.standing && t`A foul, let stand`,
    frame.kind === "step" && frame.author === "table" && t`Entered by the players`,
  ];
  return h(
    "p",
    { class: "row" },
    tags.map((tag) => tag && h("span", { class: "chip" }, tag)),
  );
}

function pictures(frame) {
  const figure = (role, caption) => {
    const src = frame.pictures?.[role] && `/pictures/${frame.pictures[role]}.jpg`;
    return (
      src && h("figure", {}, h("a", { href: src }, h("img", { src, alt: t`The piles` })), h("figcaption", {}, caption))
    );
  };
  const captions = { before: t`Before`, after: t`After`, stock: t`Stock`, pile: t`Laid` };
  const figures = Object.entries(captions).map(([role, caption]) => figure(role, caption));
  return figures.some(Boolean) && h("div", { class: ["evidence", frame.kind] }, figures);
}

function show(index) {
  if (index === undefined) return;
  at = Math.min(last, Math.max(0, index));
  const frame = frames[at];
  const [symbol, kind] = KINDS[frame.kind] ?? [];
  const place = frame.count ? t`Move ${frame.count} of ${moves}` : tn("{0} move", "{0} moves", moves);
  $("#moment").dataset.kind = frame.kind;
  fill(
    $("#moment"),
    h(
      "p",
      { class: "row kind" },
      symbol && icon(symbol),
      kind ?? place,
      frame.t != null && h("span", { class: "muted" }, clock(frame.t)),
    ),
    h("h2", {}, frame.text),
    details(frame),
    frame.kind === "foul" && h("a", { href: `/rules#${gameName}-${frame.code}` }, t`See the rule`),
    frame.missed && $("#missed").checked && h("p", { class: "notice" }, t`Missed:`, " ", frame.missed.text),
    pictures(frame),
  );
  fill($("#table"), game.drawTable(frame.view, { players, foul: frame.kind === "foul" && frame.move }));
  slider.value = at;
  slider.setAttribute("aria-valuetext", `${kind ?? place}: ${frame.text}`);
  // Not `disabled`: that would drop the keyboard's place.
  const spent = {
    back: at === 0,
    on: at === last,
    "last-foul": lastFoul() === undefined,
    "next-foul": nextFoul() === undefined,
  };
  for (const [id, off] of Object.entries(spent)) $(`#${id}`).setAttribute("aria-disabled", off);
}

function run(playing) {
  clearTimeout(timer);
  const step = () => {
    show(at + 1);
    run(at < last);
  };
  timer = playing ? setTimeout(step, KINDS[frames[at].kind] ? CALL_MS : FRAME_MS) : null;
  $("#run").textContent = playing ? t`Pause` : t`Play`;
}

let linking;

function go(index) {
  run(false);
  show(index);
  clearTimeout(linking); // browsers limit how often the address may change, and a dragged slider is faster
  linking = setTimeout(() => history.replaceState(null, "", `#${frames[at].id ?? frames[at].kind}`), 300);
}

function toggle() {
  if (timer === null && at === last) show(0);
  run(timer === null);
}

const commands = {
  back: () => go(at - 1),
  on: () => go(at + 1),
  "last-foul": () => go(lastFoul()),
  "next-foul": () => go(nextFoul()),
  run: toggle,
};
for (const [id, command] of Object.entries(commands)) $(`#${id}`).onclick = command;

addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const command = {
    arrowleft: commands.back,
    arrowright: commands.on,
    home: () => go(0),
    end: () => go(last),
    f: event.shiftKey ? commands["last-foul"] : commands["next-foul"],
    p: toggle,
  }[event.key.toLowerCase()];
  if (!command) return;
  event.preventDefault();
  command();
});

slider.max = last;
slider.oninput = () => go(slider.valueAsNumber);
const missed = frames.flatMap((frame, index) => (frame.missed ? [index] : []));
const mark = (name) => (index) => h("span", { "--at": index / last }, icon(name));
const showMarks = () => fill($("#marks"), fouls.map(mark("foul")), $("#missed").checked && missed.map(mark("info")));
$("#missed").parentElement.hidden = !missed.length;
$("#missed").onchange = () => {
  showMarks();
  go(missed.find((index) => $("#missed").checked && index >= at) ?? at);
};
showMarks();
const linked = () => show(frames.findIndex((frame) => `#${frame.id ?? frame.kind}` === location.hash));
addEventListener("hashchange", () => location.hash !== "#main" && linked());
linked();
