// The table display: the piles, the camera's view and the latest moves, beside the call and the score.

import { keepFresh } from "../api.js";
import { $, redraw } from "../dom.js";
import { codeAddress } from "../invitation.js";
import { now, onChange } from "../scoreboard/screen.js";
import { isQuiet } from "../scoreboard/voice.js";
import "./controls.js";
import { drawMoves } from "./moves.js";
import "./naming.js";
import { openTable } from "./state.js";

const VIEW_MS = 400;
const LARGEST_SCALE = 1.9; // of the drawn table, against the page's text
const fillsScreen = matchMedia("(min-width: 56.01rem)"); // as in table.css

function show() {
  const { match, camera } = now.live;
  if (!match) return location.assign("/new");
  if (!now.game) return;
  const { id, round, view, players, steps, fouls, notes } = match;
  const foul = now.call.foul?.move;
  const onTap = (where) => now.game.tapped(where, openTable());
  redraw($("#table"), [id, players, view, foul], () => now.game.drawTable(view, { players, foul, onTap }));
  redraw($("#moves"), [id, steps, fouls, notes, isQuiet()], () => drawMoves(match, isQuiet()));
  Object.assign($("#recap"), { hidden: !match.moves, href: `/recap/${id}/${round}` });
  Object.assign($("#watched"), {
    hidden: !camera || camera.progress === null || camera.finished,
    value: camera?.progress ?? 0,
  });
  $("#watching").hidden = !camera?.refereeing;
  if ($("#scan")) offerCode(now.live);
  fit();
}

/** Last week's match may still be on the table, and the phone's code must not be a tap away. */
function offerCode({ camera, network }) {
  const wanted = !camera && network.hosts.length > 0;
  $("#scan").hidden = !wanted;
  const address = wanted && codeAddress(network, "phone");
  if (address && $("#scan img").getAttribute("src") !== address) $("#scan img").src = address;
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

$("#enlarge").onclick = () => $("#watching").classList.toggle("large");
new ResizeObserver(fit).observe($("#table"));
document.fonts.ready.then(fit);
onChange(show);
keepFresh($("#view"), "/api/camera/view.jpg", VIEW_MS);
