// Stopping the companion from its own computer, for those who started it with a double click.

import { post } from "./api.js";
import { closeDialog, openDialog, row } from "./dialogs.js";
import { $, button, h } from "./dom.js";
import { t } from "./words.js";

async function quit() {
  await post("/api/quit");
  openDialog(t`Table Companion has stopped`, h("p", {}, t`Everything is saved. You can close this page.`));
}

$("#quit").onclick = () =>
  openDialog(
    t`Quit Table Companion?`,
    h("p", {}, t`A match that is under way is saved, and goes on when you start it again.`),
    row(button(t`Quit`, quit, { class: "primary" }), button(t`Cancel`, closeDialog)),
  );
