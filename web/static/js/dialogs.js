// The one dialog in which players choose and correct things, and the controls that go in it.

import { $, button, h, icon } from "./dom.js";
import { WILD, spoken } from "./pieces.js";
import { t } from "./words.js";

let opener; // the data-key of the control that opened the dialog, which may be redrawn meanwhile

export function closeDialog() {
  const dialog = $("dialog");
  if (!dialog) return;
  dialog.close();
  dialog.remove();
  if (opener) $(`[data-key="${CSS.escape(opener)}"]`)?.focus({ preventScroll: true });
}

export function openDialog(title, ...content) {
  closeDialog();
  opener = document.activeElement.getAttribute("data-key");
  const heading = h("h2", { id: "dialog-title", tabindex: -1, autofocus: true }, title);
  const close = button(icon("close"), closeDialog, { class: "quiet", "aria-label": t`Close` });
  const dialog = h(
    "dialog",
    {
      "aria-labelledby": "dialog-title",
      oncancel: closeDialog,
      onclick: (event) => event.target === dialog && closeDialog(),
    },
    h("div", { class: "stack" }, h("header", {}, heading, close), h("p", { class: "problem", role: "alert" }), content),
  );
  document.body.append(dialog);
  dialog.showModal();
}

/** Ask before going on, over any dialog that is open. Gives whether the answer was yes. */
export function confirmed(question, no = t`No, change it`, yes = t`Yes, that’s right`) {
  return new Promise((answer) => {
    const end = (agreed) => () => {
      dialog.remove();
      answer(agreed);
    };
    const dialog = h(
      "dialog",
      { "aria-label": t`Is that right?`, oncancel: end(false) },
      h(
        "div",
        { class: "stack" },
        h("h2", {}, question),
        row(button(no, end(false), { class: "primary" }), button(yes, end(true))),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

export const part = (heading, ...content) =>
  h("fieldset", {}, h("legend", {}, heading), h("div", { class: "stack" }, content));

export const folded = (heading, ...content) =>
  h("details", {}, h("summary", {}, heading), h("div", { class: "stack" }, content));

export const row = (...content) => h("div", { class: "row" }, content);

/** A form that Enter submits. */
export function form(onSubmit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return h("form", { class: "stack", onsubmit }, content);
}

export const submit = (label) => h("button", { class: "button primary" }, label);

/** One button for each number up to `highest`, and the wild. */
export function keypad(highest, draw, onPick) {
  const values = [...Array.from({ length: highest }, (_, index) => index + 1), WILD];
  const key = (value) =>
    h(
      "button",
      { type: "button", class: "spot", "aria-label": spoken(value), onclick: () => onPick(value) },
      draw(value),
    );
  return h("div", { class: "keypad" }, values.map(key));
}

/** A number with a button either side. Read it from `.number()`. */
export function stepper(label, value, { min = 0, max = 200 } = {}) {
  const input = h("input", {
    type: "number",
    inputmode: "numeric",
    required: true,
    "aria-label": label,
    value,
    min,
    max,
  });
  const step = (name, words, act) => button(icon(name), act, { "aria-label": `${words}: ${label}` });
  const element = h(
    "span",
    { class: "stepper" },
    step("minus", t`One fewer`, () => input.stepDown()),
    input,
    step("plus", t`One more`, () => input.stepUp()),
  );
  return Object.assign(element, { number: () => input.valueAsNumber });
}

/** A labelled list of [value, words]. Read it from `.chosen()`. */
export function picker(label, options, chosen) {
  const select = h(
    "select",
    {},
    options.map(([value, words]) => h("option", { selected: value === chosen }, words)),
  );
  const element = h("label", { class: "field" }, label, select);
  return Object.assign(element, { chosen: () => options[select.selectedIndex][0] });
}

export const seatPicker = (label, players, seat) => picker(label, [...players.entries()], seat);
