// The history's pages come whole from the server. This sends their forms, and draws the score chart.

import { post } from "../api.js";
import { raceChart } from "../chart.js";
import { closeDialog, openDialog, row } from "../dialogs.js";
import { $, $$, button, h } from "../dom.js";
import { share } from "../sharing.js";
import { t } from "../words.js";

async function send(form) {
  await post(form.dataset.post, Object.fromEntries(new FormData(form)));
  location.assign(form.dataset.then ?? location.pathname + location.search); // not reload(), which would stay scrolled down
}

for (const form of $$("form[data-post]")) {
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!form.dataset.sure) return send(form);
    const { textContent: label, className } = $("button", form);
    const yes = button(label, () => send(form), { class: className });
    openDialog(label, h("p", {}, form.dataset.sure), row(yes, button(t`Cancel`, closeDialog)));
  };
}

for (const place of $$("[data-race]")) {
  const colours = JSON.parse(place.dataset.colours);
  const lines = JSON.parse(place.dataset.race).map(({ name, race, carried }) => ({
    name,
    colour: colours[name],
    totals: race,
    start: carried,
  }));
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

$("#share")?.addEventListener("click", ({ target }) => share(JSON.parse(target.dataset.match)));
