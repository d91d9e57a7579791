// A round's story as one picture. What the page shows is what is shared.

import { $, fill } from "../dom.js";
import { pictureButtons } from "../sharing.js";
import { language, t, tn } from "../words.js";

const WIDTH = 1080; // pixels; on a phone the smallest writing is then 13 high
const MARGIN = 64;
const SIZES = { headline: 72, text: 44, small: 38 };
const CHART = 440;
const NAMES = 290; // the room to the right of the chart
const MOST_FOULS = 3;

const recap = JSON.parse($("#facts").textContent);
const { players, race, tally, moves, fouls } = recap;
const canvas = $("#poster");
const pen = canvas.getContext("2d");
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const colourOf = (seat) => colour(`colour-${recap.colours[players[seat]]}`);
const together = (seats) => new Intl.ListFormat(language).format(seats.map((seat) => players[seat]));

function headline() {
  if (!tally) return t`The round so far`;
  if (!tally.winners.length) return t`No score`;
  const { winners, points } = tally;
  return tn("{1} won the round", "{1} won the round", winners.length, together(winners)) + gain(points[winners[0]]);
}

const gain = (points) => (points > 0 ? `: +${points}` : "");

/** Each is a heading and its lines. */
function facts() {
  const { turning_point: turn, longest_turn: longest } = recap;
  const found = [];
  if (turn) {
    const names = together(tally.winners);
    const how = turn.behind ? t`${names}: from ${turn.behind} behind to ahead for good.` : t`${names}: ahead for good.`;
    found.push([t`Turning point, move ${turn.move}`, [`${moves[turn.move - 1].text}.`, how]]);
  }
  if (longest) {
    const [count, name] = [longest.pieces, players[longest.seat]];
    const cards = tn("{1} built {0} card in one turn.", "{1} built {0} cards in one turn.", count, name);
    const tiles = tn("{1} laid {0} tile at once.", "{1} laid {0} tiles at once.", count, name);
    found.push([t`Longest turn, from move ${longest.move}`, [recap.piece === "card" ? cards : tiles]]);
  }
  const told = fouls.slice(0, MOST_FOULS).map(({ name, reason }) => `${name}: ${reason}`);
  if (fouls.length > MOST_FOULS) told.push(t`And ${fouls.length - MOST_FOULS} more.`);
  if (moves.length) found.push([fouls.length ? tn("{0} foul", "{0} fouls", fouls.length) : t`No fouls`, told]);
  if (tally?.unsure) found.push([t`Unsure`, [t`The counts rest on a guess.`]]);
  else if (tally?.winners.length && !tally.checked) found.push([t`Not checked`, [t`Nobody counted what was left.`]]);
  return found;
}

function style(size, ink, weight = 700, textAlign = "left") {
  Object.assign(pen, { font: `${weight} ${size}px Nunito, sans-serif`, fillStyle: ink, textAlign, textBaseline: "middle" });
}

/** Writes from `top` down in as many lines as it takes, and gives where it ends. */
function write(words, top, size, ink, weight) {
  style(size, ink, weight);
  const [room, height] = [WIDTH - 2 * MARGIN, 1.25 * size];
  const lines = words.split(" ").reduce((filled, word) => {
    const longer = `${filled[filled.length - 1]} ${word}`;
    return filled.length && pen.measureText(longer).width <= room ? [...filled.slice(0, -1), longer] : [...filled, word];
  }, []);
  lines.forEach((line, row) => pen.fillText(line, MARGIN, top + (row + 0.5) * height, room));
  return top + lines.length * height;
}

function stroke(points, ink, lineWidth, dash = []) {
  Object.assign(pen, { strokeStyle: ink, lineWidth, lineJoin: "round", lineCap: "round" });
  pen.setLineDash(dash);
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

function drawRace(top) {
  const most = Math.max(1, ...race.flat());
  const [left, right, bottom] = [MARGIN + 64, WIDTH - MARGIN - NAMES, top + CHART];
  const x = (move) => left + ((right - left) * move) / Math.max(1, race.length - 1);
  const y = (count) => bottom - (CHART * count) / most;
  const level = (count) => [left, right].map((end) => [end, y(count)]);
  style(SIZES.small, colour("muted"), 700, "right");
  for (const count of [0, most]) {
    stroke(level(count), colour("line"), 3);
    pen.fillText(count, left - 18, y(count));
  }
  const turn = recap.turning_point?.move;
  if (turn) stroke([top, bottom].map((end) => [x(turn), end]), colour("edge"), 4, [4, 14]);
  const final = race[race.length - 1];
  const ranked = players.map((_, seat) => seat).sort((a, b) => final[b] - final[a]);
  const gap = 1.15 * SIZES.small;
  let named = -Infinity; // how far down the last name stands
  ranked.forEach((seat, place) => {
    const beside = (place - (ranked.length - 1) / 2) * 7; // so that equal counts do not hide each other
    stroke(race.map((counts, move) => [x(move), y(counts[seat]) + beside]), colourOf(seat), 8);
    named = Math.min(Math.max(y(final[seat]), named + gap), bottom - (ranked.length - 1 - place) * gap);
    style(SIZES.small, colourOf(seat), 800);
    pen.fillText(`${final[seat]}  ${players[seat]}`, right + 22, named, NAMES - 22);
  });
  return bottom + SIZES.small / 2;
}

/** Gives the height that it took. */
function paint() {
  const day = new Date(recap.started_at).toLocaleDateString(language, { dateStyle: "long" });
  const winner = tally?.winners[0];
  pen.fillStyle = colour("panel");
  pen.fillRect(0, 0, WIDTH, canvas.height);
  let top = write(`${recap.title} · ${t`Round ${recap.round}`} · ${day}`, MARGIN, SIZES.small, colour("muted"));
  top = write(headline(), top + 8, SIZES.headline, winner === undefined ? colour("ink") : colourOf(winner), 900);
  if (moves.length) {
    const about = recap.piece === "card" ? t`Cards left in each stock` : t`Tiles left in each hand`;
    top = drawRace(write(about, top + 28, SIZES.small, colour("muted")) + 40);
  }
  for (const [heading, lines] of facts()) {
    top = write(heading, top + 36, SIZES.small, colour("accent"), 900);
    for (const line of lines) top = write(line, top, SIZES.text, colour("ink"));
  }
  return Math.ceil(top + MARGIN);
}

async function show() {
  canvas.width = WIDTH;
  canvas.height = paint(); // which clears it
  paint();
  const standing = players.map((name, seat) => `${name} ${race[race.length - 1][seat]}`).join(", ");
  canvas.setAttribute("aria-label", [headline(), standing, ...facts().flat(2)].join(". "));
  fill($("#sharing"), await pictureButtons(canvas, `round-${recap.round}.png`));
}

$("#only-stocks")?.addEventListener("change", ({ target }) => $("#played").classList.toggle("stocks", target.checked));
await document.fonts.load("800 1rem Nunito");
new MutationObserver(show).observe(document.documentElement, { attributeFilter: ["data-theme"] });
await show();
