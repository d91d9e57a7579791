// The page that starts a match, or changes its seats.

import { offerMatch } from "./start/form.js";

/** Back to where this screen last played. A first match goes on to choose its camera. */
offerMatch(({ camera, match }) => {
  const home = localStorage.getItem("home") ?? "/";
  location.assign(
    home === "/" && !camera && location.pathname !== "/seats" && !match.moves && !match.tallies.length
      ? "/camera"
      : home,
  );
});
