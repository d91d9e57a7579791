// How a Skip-Bo card is drawn.

import { keypad } from "../js/dialogs.js";
import { h } from "../js/dom.js";
import { piece } from "../js/pieces.js";

const HIGHEST = 12;

const band = (value) => typeof value === "number" && ["low", "middle", "high"][Math.floor((value - 1) / 4)];

/** `deep` draws the edges of more cards beneath it. */
export const card = (value, deep = false, ...more) => piece(value, [band(value), deep && "deep"], more);

export const noCard = () => h("span", { class: "piece none" });

export const cardPad = (onPick) => keypad(HIGHEST, card, onPick);
