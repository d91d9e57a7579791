// After the deal: each name on its stock in the camera's picture, and one tap to put them right.

import { get, keepFresh } from "../api.js";
import { $, h, redraw } from "../dom.js";
import { now, onChange } from "../scoreboard/screen.js";
import { t } from "../words.js";
import { send } from "./state.js";

const REFRESH_MS = 1000;
const LAST_MOVE = 3; // after which the question has been ignored long enough
let settled; // the match whose names were said to be right

function offerNaming() {
  const { match, camera } = now.live;
  if (!match) return;
  const early = match.round === 1 && match.moves <= LAST_MOVE && !match.tally && settled !== match.id;
  const dealt = match.view.seats?.some(({ stock }) => stock.top !== null);
  $("#naming").hidden = !(early && dealt && camera?.refereeing && !camera.finished);
  $("#naming-words").textContent = t`Is each name on its own stock? If not, tap ${match.players[0]}’s.`;
}

/** The players were typed in clockwise, so one stock settles them all. */
function nameFirst(seat) {
  const { players } = now.live.match;
  [settled, $("#naming").hidden] = [now.live.match.id, true];
  return seat && send("names", { players: [...players.slice(-seat), ...players.slice(0, -seat)] });
}

async function placeNames() {
  const { table, piles = [] } = await get("/api/layout").catch(() => ({}));
  const stocks = table ? piles.filter((pile) => pile.stock_of !== null) : [];
  const { players } = now.live.match;
  const tag = ({ corners, stock_of: seat }) => {
    const [x, y] = [0, 1].map(
      (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4 / table.picture[axis],
    );
    const place = { "--x": x, "--y": y, "data-key": `named${seat}` };
    return h("button", { class: `stock-name seat-${seat}`, onclick: () => nameFirst(seat), ...place }, players[seat]);
  };
  redraw($("#names"), [stocks, players], () => stocks.map(tag));
}

onChange(offerNaming);
$("#named").onclick = () => nameFirst(0);
keepFresh($("#stocks"), "/api/camera/preview.jpg", REFRESH_MS, placeNames);
