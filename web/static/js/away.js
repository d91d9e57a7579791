// The camera phone films only while its own page is open. On any other, it says so and offers the way back.

import { get } from "./api.js";
import { $ } from "./dom.js";

if (sessionStorage.getItem("filming")) {
  const { camera, match } = await get("/api/live");
  $("#away").hidden = !(camera?.kind === "phone" && match && !match.over);
}
