// The page that starts a match, or changes its seats. On the computer it also shows the phone's code.

import { follow } from "./api.js";
import { $ } from "./dom.js";
import { showInvitation } from "./invitation.js";
import { offerMatch } from "./start/form.js";
import { t } from "./words.js";

/** Back to where this screen last played. A first match goes on to choose its camera. */
offerMatch(({ camera, match }) => {
  const home = localStorage.getItem("home") ?? "/";
  location.assign(
    home === "/" && !camera && location.pathname !== "/seats" && !match.moves && !match.tallies.length
      ? "/camera"
      : home,
  );
});

let hadCamera;

if ($("#invitation"))
  follow(({ camera, match, network }) => {
    // A phone has taken the evening over, and this screen becomes its display with nobody touching it.
    if (hadCamera === false && camera?.kind === "phone" && match) location.assign("/");
    hadCamera = Boolean(camera);
    $("#invitation").hidden = hadCamera;
    showInvitation($("#invitation"), network, "phone", t`Scan this, and do the rest on the phone`);
  });
