// Building elements. Strings only ever become text nodes, so a player's name is never read as markup.

/** @type {(selector: string, within?: ParentNode) => any} */
export const $ = (selector, within = document) => within.querySelector(selector);

/** @type {(selector: string) => any[]} */
export const $$ = (selector) => [...document.querySelectorAll(selector)];

const DOUBLE_TAP_MS = 350;
const FINGER_PX = 30;
let lastTap = { timeStamp: -Infinity, screenX: 0, screenY: 0, target: null };

// The second half of a double tap does nothing, whatever has come to lie under the finger. Steppers count each one,
// and so do the keys of a set of tiles, where two taps are a pair.
const counts = (target) =>
  target.closest(".stepper, label, input, select") || (target === lastTap.target && target.closest(".tray + .keypad"));
addEventListener(
  "click",
  (tap) => {
    if (!tap.isTrusted || !tap.detail || counts(tap.target)) return;
    const near = Math.hypot(tap.screenX - lastTap.screenX, tap.screenY - lastTap.screenY) < FINGER_PX;
    // Safari does not count taps, so on a touch screen we go by time and place alone.
    const second = tap.detail > 1 || (near && matchMedia("(pointer: coarse)").matches);
    if (!second || tap.timeStamp - lastTap.timeStamp > DOUBLE_TAP_MS) return void (lastTap = tap);
    tap.preventDefault();
    tap.stopPropagation();
  },
  true,
);

// A browser cannot point at a wrong field that is folded away, and would do nothing at all.
const unfold = (field) => field.closest("details") && field.closest("details").setAttribute("open", "");
addEventListener("invalid", ({ target }) => unfold(target), true);

const present = (children) =>
  [].concat(...children.map((child) => (Array.isArray(child) ? present(child) : child || child === 0 ? [child] : [])));

/** @type {(element: HTMLElement | SVGElement, attributes: object, children: any[]) => any} */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes || {})) {
    if (name.startsWith("on"))
      element[name] = (event) => void value(event); // false would cancel the event
    else if (name === "class") element.setAttribute(name, present([value]).join(" "));
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, String(value));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** h("p", {class: ["a", wanted && "b"], onclick, "--width": 3}, "text", [more, children], null) */
export const h = (tag, attributes, ...children) => furnish(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name) =>
  svg(
    "svg",
    { class: ["icon", `icon-${name}`], "aria-hidden": true },
    svg("use", { href: `/static/icons.svg#${name}` }),
  );

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes, class: ["button", attributes.class] }, label);

export const notice = (text, kind = "", ...more) =>
  h("p", { class: ["notice", kind] }, icon(kind === "warn" ? "foul" : "info"), h("span", {}, text), more);

/** A player's initial and name. The parent's colour-N or seat-N class gives the colour. */
export const nameTag = (name) => [
  h("span", { class: "avatar", "aria-hidden": true }, [...name][0].toUpperCase()),
  h("bdi", { class: "name" }, name),
];

/** Give each seat-N class the colour of whoever sits there. */
export const paint = (colours) =>
  colours.forEach((colour, seat) =>
    document.documentElement.style.setProperty(`--seat-${seat}`, `var(--colour-${colour})`),
  );

/**
 * Replace an element's children, keeping the keyboard on the control with the same data-key.
 * @param {Element} element
 */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.getAttribute("data-key");
  element.textContent = "";
  element.append(...present(children));
  const same = key && $(`[data-key="${CSS.escape(key)}"]`, element);
  if (same) same.focus({ preventScroll: true });
}

const drawnFrom = new WeakMap();

/** Fill an element only if the facts it shows have changed, so that a finger on its way down finds its button. */
export function redraw(element, facts, draw) {
  const text = JSON.stringify([facts]);
  if (drawnFrom.get(element) === text) return;
  fill(element, draw());
  drawnFrom.set(element, text);
}

const TOAST_MS = 7000;
let toastTimer;

/** A line at the foot of the page, for a few seconds. */
export function toast(text, kind = "notice") {
  Object.assign($("#toast"), { textContent: text, className: kind });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill($("#toast")), TOAST_MS);
}

/** Say what went wrong, in the open dialog if there is one. */
export function complain(text) {
  const place = $("dialog[open] .problem");
  if (!place) return toast(text, "problem");
  place.textContent = text;
  place.scrollIntoView({ block: "nearest" });
}
