// Cards, tiles and the seats they lie at, for every game's drawing.

import { h, icon } from "./dom.js";
import { t } from "./words.js";

export const WILD = "W";

export const spoken = (value) => (value === WILD ? t`wild` : String(value ?? t`not seen`));

/** A piece's face. A null value is one that nobody has seen. */
export const piece = (value, kind, ...more) =>
  h(
    "span",
    { class: ["piece", kind, value === WILD && "wild"], role: "img", "aria-label": spoken(value) },
    h("b", {}, value === WILD ? icon("star") : String(value ?? "?")),
    more,
  );

/** A part of the table: a button if it can be tapped, and otherwise a picture. `key` keeps the focus on it. */
/** @type {(about: {key: string, label: string, kind?: any, onTap?: Function}, ...children: any[]) => HTMLElement} */
export const spot = ({ key, label, kind, onTap }, ...children) =>
  onTap
    ? h(
        "button",
        { type: "button", class: ["spot", kind], "data-key": key, "aria-label": label, onclick: onTap },
        children,
      )
    : h("div", { class: ["spot", kind], role: "img", "aria-label": label }, children);

/** One seat's panel. Whose turn it is shows in a word as well as in colour. */
export function place(view, seat, { kind = "", tags }, ...children) {
  const onTurn = view.turn === seat && !view.over;
  const away = view.away.includes(seat);
  const words = [onTurn && t`To play`, away && t`Has left`, ...tags].filter(Boolean);
  const chips = words.map((word) => h("span", { class: "chip" }, word));
  return h(
    "div",
    { class: ["place", kind, `seat-${seat}`, onTurn && "turn", away && "away"] },
    h("div", { class: "tags" }, chips),
    children,
  );
}
