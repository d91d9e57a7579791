// Stopping the companion from its own computer, for those who started it with a double click.

import { post } from "./api.js";
import { closeDialog, openDialog, row } from "./dialogs.js";
import { $, button, h } from "./dom.js";

async function quit() {
  await post("/api/quit");
  openDialog("Table Companion has stopped", h("p", {}, "Everything is saved. You can close this page."));
}

$("#quit").onclick = () =>
  openDialog(
    "Quit Table Companion?",
    h("p", {}, "A match that is under way is saved, and goes on when you start it again."),
    row(button("Quit", quit, { class: "primary" }), button("Cancel", closeDialog)),
  );
