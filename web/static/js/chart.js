// The race to the target: each side's total, round by round.

import { svg } from "./dom.js";
import { t } from "./words.js";

const LEFT = 32;
const LETTER_WIDTH = 7.5;
const LINE_HEIGHT = 14;
const NAME_LETTERS = 16;
const DASHES = ["none", "7 5", "1 5", "11 5 1 5", "4 7", "14 6", "2 9", "9 3"]; // so that colour is not all that parts the lines

const shorten = (name) =>
  [...name].length > NAME_LETTERS ? `${[...name].slice(0, NAME_LETTERS - 1).join("")}…` : name;

/** `lines` is [{name, colour, totals}], with one total for each finished round. A `target` of 0 means none. */
export function raceChart(lines, target, { width = 320, height = 140 } = {}) {
  const rounds = Math.max(1, ...lines.map((line) => line.totals.length));
  const most = Math.max(target, 1, ...lines.flatMap((line) => line.totals));
  const namesWidth = 12 + LETTER_WIDTH * Math.max(...lines.map((line) => shorten(line.name).length));
  const [right, top, bottom] = [width - namesWidth, 10, height - 20];
  const x = (round) => LEFT + ((right - LEFT) * round) / rounds;
  const y = (points) => bottom - ((bottom - top) * points) / most;
  const last = (line) => line.totals[line.totals.length - 1] ?? 0;

  const rising = [...lines].sort((a, b) => last(a) - last(b));
  let below = Infinity;
  const heights = rising.map((line) => (below = Math.min(y(last(line)), below - LINE_HEIGHT)));
  const overshoot = Math.max(0, top - below);

  const level = (points, kind) => [
    svg("line", { class: kind, x1: LEFT, x2: right, y1: y(points), y2: y(points) }),
    svg("text", { x: LEFT - 6, y: y(points) + 4, "text-anchor": "end" }, String(points)),
  ];
  const ticks = Array.from({ length: rounds }, (_, index) => index + 1)
    .filter((round) => (rounds - round) % Math.ceil(rounds / 6) === 0)
    .map((round) => svg("text", { x: x(round), y: height - 3, "text-anchor": "middle" }, `R${round}`));
  const drawn = rising.map((line, index) =>
    svg(
      "g",
      { class: `colour-${line.colour}` },
      svg("polyline", {
        points: [line.start ?? 0, ...line.totals].map((total, round) => `${x(round)},${y(total)}`).join(" "),
        "stroke-dasharray": DASHES[line.colour % DASHES.length],
      }),
      svg("circle", { cx: x(line.totals.length), cy: y(last(line)), r: 3.5 }),
      svg("text", { class: "who", x: right + 9, y: heights[index] + overshoot + 4 }, shorten(line.name)),
    ),
  );
  const words = lines.map((line) => `${line.name} ${last(line)}`).join(", ");
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": t`Totals by round: ${words}` },
    level(0, "axis"),
    level(target || most, target ? "goal" : "axis"),
    ticks,
    drawn,
  );
}
