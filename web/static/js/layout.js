// The seats and piles that the camera found, for the players to check and drag.

import { follow, get, keepFresh, post, sleep } from "./api.js";
import { $, fill, h, notice, paint, redraw, svg } from "./dom.js";
import { nudgeable, putAt } from "./nudging.js";
import { t } from "./words.js";

const REFRESH_MS = 1000;
const PREVIEW_MS = 500;
const MOST_CORNERS = 8; // an area with more is moved only as a whole

let live;
let layout; // the server's answer, with our drags applied to its table
let edits = 0; // counts our changes, so that an older answer never undoes one
let unsent = false;
let held = false; // a finger is on a grip
let named; // the names on the grips
let drawn; // the table that the grips belong to

const points = (polygon) => polygon.join(" ");

function drawArea(polygon, name, kind) {
  const size = layout.table.picture;
  const outline = svg("polygon", { class: kind });
  const grip = (shape, label, corners, ...words) =>
    nudgeable(
      h("button", { class: ["grip", shape, kind], "aria-label": label, "data-key": `${kind} ${label}` }, words),
      $("#preview"),
      (...by) => {
        for (const axis of [0, 1]) {
          const middle = mean(corners)[axis];
          const step = Math.min(size[axis] - middle, Math.max(-middle, by[axis] * size[axis]));
          for (const corner of corners) corner[axis] += step;
        }
        [edits, unsent] = [edits + 1, true];
        follows();
      },
      send,
    );
  const label = grip("label name", t`Move ${name}`, polygon, name);
  const corners =
    polygon.length > MOST_CORNERS
      ? []
      : polygon.map((corner, index) => grip("corner", t`${name}, corner ${index + 1}`, [corner]));
  const follows = () => {
    const inPicture = (point) => point.map((value, axis) => Math.min(1, Math.max(0, value / size[axis])));
    outline.setAttribute("points", points(polygon));
    putAt(label, inPicture(mean(polygon)));
    corners.forEach((corner, index) => putAt(corner, inPicture(polygon[index])));
  };
  follows();
  return { outline, grips: [label, corners] };
}

const mean = (polygon) => [0, 1].map((axis) => polygon.reduce((sum, point) => sum + point[axis], 0) / polygon.length);

function show() {
  const { camera, match } = live;
  const step = (words, href, label) => notice(words, "", h("a", { class: "button", href }, label));
  $("#checking").hidden = !layout?.table;
  redraw($("#status"), [!match, !camera, camera?.trouble, layout?.source, layout?.saved], () => {
    if (!match) return step(t`Start a match first, so that the seats have names.`, "/new", t`Start a match`);
    if (!camera) return step(t`No camera is on.`, "/camera", t`Choose a camera`);
    const saved = layout?.saved ? t`A layout is saved for this game and number of players.` : "";
    const words = {
      players: t`The companion uses this layout.`,
      camera: t`This is what the companion has found.`,
      guess: t`The seats have not been found yet: that happens as play starts. You can also place them now.`,
    };
    const state = notice(layout?.table ? `${words[layout.source]} ${saved}` : t`Waiting for a picture.`);
    return [camera.trouble && notice(camera.trouble, "warn"), state];
  });
  if (!layout?.table) return;
  const { table, piles } = layout;
  paint(match.players.map((name) => match.colours[name]));
  fill(
    $("#piles"),
    piles.map((pile) => svg("polygon", { class: "pile", points: points(pile.corners) })),
  );
  $("#forget").hidden = !layout.saved;
  if (drawn !== table || named !== String(match.players)) drawAreas((drawn = table), match.players);
  named = String(match.players);
}

function drawAreas(table, players) {
  const areas = table.seats.map((seat, index) => drawArea(seat, players[index] ?? t`Nobody`, `seat-${index}`));
  if (table.centre) areas.push(drawArea(table.centre, t`Centre`, "centre"));
  $("#plan").setAttribute("viewBox", `0 0 ${table.picture.join(" ")}`);
  fill(
    $("#areas"),
    areas.map((area) => area.outline),
  );
  fill(
    $("#grips"),
    areas.map((area) => area.grips),
  );
}

async function take(asking) {
  const before = edits;
  const answer = await asking;
  if (edits !== before || unsent || held) return;
  if (answer?.table && JSON.stringify(answer.table) === JSON.stringify(drawn)) answer.table = drawn;
  layout = answer;
  show();
}

function change(address, body) {
  [edits, unsent] = [edits + 1, false];
  return take(post(address, body));
}

const send = () => change("/api/layout", { table: layout.table });

$("#grips").addEventListener("pointerdown", () => (held = true));
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (held = false));
$("#find").onclick = () => change("/api/layout", { table: null });
$("#save").onclick = () => change("/api/layout/saved", { table: layout.table });
$("#forget").onclick = () => change("/api/layout/saved", { table: null });
$("#turn").onclick = () => {
  layout.table.seats.push(layout.table.seats.shift());
  drawn = null;
  return send();
};

async function keepChecking() {
  for (; ; await sleep(REFRESH_MS)) if (!document.hidden) await take(get("/api/layout").catch(() => null));
}

follow((news) => {
  const first = !live;
  live = news;
  if (!live.match || !live.camera) layout = null;
  show();
  if (first) keepChecking();
});
keepFresh($("#preview"), "/api/camera/preview.jpg", PREVIEW_MS);
