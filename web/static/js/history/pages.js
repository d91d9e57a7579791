// The history's pages come whole from the server. This sends their forms, and draws the score chart.

import { Refusal, post, upload } from "../api.js";
import { raceChart } from "../chart.js";
import { closeDialog, openDialog, row } from "../dialogs.js";
import { $, button, fill, h, notice } from "../dom.js";

async function send(form) {
  await post(form.dataset.post, Object.fromEntries(new FormData(form)));
  location.assign(form.dataset.then ?? location.pathname + location.search); // not reload(), which would stay scrolled down
}

for (const form of document.querySelectorAll("form[data-post]")) {
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!form.dataset.sure) return send(form);
    const { textContent: label, className } = $("button", form);
    const yes = button(label, () => send(form), { class: className });
    openDialog(label, h("p", {}, form.dataset.sure), row(yes, button("Cancel", closeDialog)));
  };
}

for (const place of document.querySelectorAll("[data-race]")) {
  const lines = JSON.parse(place.dataset.race).map(({ name, race }, seat) => ({ name, seat, totals: race }));
  const width = Math.min(560, Math.max(300, place.clientWidth));
  place.append(raceChart(lines, Number(place.dataset.target), { width, height: 180 }));
}

$("#print")?.addEventListener("click", () => print());

$("#keep-pictures")?.addEventListener("change", async ({ target }) => {
  await post("/api/history/pictures/keep", { keep: target.checked }).catch((refusal) => {
    target.checked = !target.checked;
    throw refusal;
  });
});

$("#import")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const status = $("[role=status]", event.target);
  const progress = h("progress", { "aria-label": "Importing" });
  fill(status, progress);
  $("button", event.target).disabled = true; // a second import would report that it added nothing
  try {
    const sent = (part) => (part < 1 ? (progress.value = part) : progress.removeAttribute("value"));
    const { text, damage } = await upload("/api/history/import", $("input", event.target).files[0], sent);
    fill(status, notice(text, damage ? "warn" : "", h("a", { href: "/history" }, "See them")));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    fill(status, h("p", { class: "problem" }, error.message));
  } finally {
    $("button", event.target).disabled = false;
  }
});
