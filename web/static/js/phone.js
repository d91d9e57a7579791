// The camera phone: it starts the match, films the table, and shows and says the calls.

import { $ } from "./dom.js";
import { film } from "./camera/sending.js";
import { now, onChange } from "./scoreboard/screen.js";
import { offerMatch } from "./start/form.js";
import "./table/controls.js";
import "./table/naming.js";

let offered; // the match that was on the table when the form was offered
let filming = false;

function begin() {
  $("#starting").hidden = true;
  $("#filming").hidden = false;
  scrollTo(0, 0);
  localStorage.setItem("home", "/phone");
  if (!filming) film();
  filming = true;
}

function show() {
  const { match, camera, hands_hidden: handsHidden } = now.live;
  // A match that was left on the table with no camera may be last week's, so that is the players' to say.
  const ready = match && !match.over && (camera || !(match.moves || match.tallies.length));
  if (offered === undefined && !ready && !(filming && match)) {
    offered = match?.id ?? null;
    $("#starting").hidden = false;
    offerMatch(begin);
  } else if (ready && !filming) begin();
  if (filming && !match) location.reload();
  $("#filming").classList.toggle("propping", !camera?.refereeing); // the picture then matters more than the score
  const aiming = !camera?.refereeing || !match?.moves;
  $("#viewfinder").classList.toggle("aiming", aiming);
  $("#viewfinder").classList.toggle("private", Boolean(handsHidden && (camera?.refereeing || match?.moves)));
}

onChange(show);
