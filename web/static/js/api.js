// Talking to the server. A failure that a page does not catch is shown to the player in the server's words.

import { $, complain } from "./dom.js";
import { t } from "./words.js";

const UNREACHABLE = t`The companion cannot be reached. Is its computer on, and on this network?`;
// Chrome forgets an accepted certificate after a week, and a page cannot tell that from a dead connection.
export const FORGOTTEN = t`If it is, this browser may have forgotten its certificate. Reload the page and accept the warning again: on an iPhone, Show Details and then “visit this website”; elsewhere, Advanced and then Proceed.`;
const STOPPED = t`This page is not following the game. Reload it; if that does not help, this browser is too old.`;
const RETRY_MS = 1000;
const POLL_LIMIT_MS = 25000; // the server answers within 20 s, so a longer silence is a dead connection

export class Refusal extends Error {
  constructor({ error = UNREACHABLE, words = "", unlikely = false } = {}, status = 0) {
    super(words || error);
    this.status = status;
    this.unlikely = unlikely;
  }
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  complain(event.reason.message);
});

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/**
 * Fetch JSON.
 * @param {string} address
 * @param {RequestInit & {limit?: number}} options `limit` is in milliseconds
 */
export async function call(address, { limit = 0, ...options } = {}) {
  const patience = new AbortController();
  const timer = limit && setTimeout(() => patience.abort(), limit);
  let response, body;
  try {
    // An old television's fetch sends no cookie unless it is told to.
    response = await fetch(address, { credentials: "same-origin", signal: patience.signal, ...options });
    body = await response.json();
  } catch {
    throw new Refusal();
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new Refusal(body, response.status);
  return body;
}

export const get = (address) => call(address);

const underWay = new Map();

/** Asked again before it is answered, it is not sent again. */
export function post(address, asked = {}) {
  const body = JSON.stringify(asked);
  const key = address + body;
  if (!underWay.has(key)) {
    const answer = call(address, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    underWay.set(
      key,
      answer.finally(() => underWay.delete(key)),
    );
  }
  return underWay.get(key);
}

/** Send a file, telling `onProgress` how much has gone (0 to 1). fetch cannot report that. */
export function upload(address, file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", address);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () => reject(new Refusal());
    request.onload = () =>
      request.status < 400 ? resolve(request.response) : reject(new Refusal(request.response || {}, request.status));
    request.send(file);
  });
}

function sayWhyStopped(words) {
  $("#connection").hidden = !words;
  $("#connection").classList.remove("unheard");
  if (words) $("#connection span").textContent = words;
}

/** Call `show` with the live state, now and after every change. Whenever the page is behind, it says so. */
export async function follow(show) {
  let version = "";
  for (;;) {
    const overdue = setTimeout(() => sayWhyStopped(UNREACHABLE), POLL_LIMIT_MS); // `show` may wait on the network too
    let isNews = false;
    try {
      // A browser has six connections for all its tabs, so a hidden tab asks without waiting.
      const live = await call(document.hidden ? "/api/live" : `/api/live?after=${version}`, { limit: POLL_LIMIT_MS });
      if (live.version !== version) await show(live);
      [isNews, version] = [live.version !== version, live.version];
      sayWhyStopped("");
    } catch (error) {
      version = "";
      if (!(error instanceof Refusal)) console.error(error);
      const forgotten = error.status === 0 && location.protocol === "https:";
      sayWhyStopped(error instanceof Refusal ? [error.message, forgotten ? FORGOTTEN : ""].join(" ") : STOPPED);
    }
    clearTimeout(overdue);
    if (!isNews || document.hidden) await sleep(RETRY_MS);
  }
}

/** Keep an <img> showing the newest picture at `address`; it is hidden while there is none. */
export async function keepFresh(image, address, ms, onPicture = () => {}) {
  for (; ; await sleep(ms)) {
    if (document.hidden || image.parentElement.closest("[hidden]")) continue;
    const response = await fetch(address).catch(() => null);
    const picture = response && response.status === 200 && (await response.blob().catch(() => null));
    const old = image.src;
    if (picture) {
      image.src = URL.createObjectURL(picture);
      await image.decode().catch(() => null);
      URL.revokeObjectURL(old);
      onPicture();
    }
    image.hidden = !picture;
  }
}

/** Stop the screen from sleeping. Browsers let go whenever the page is hidden, and Safari wants a tap first. */
export function stayAwake(onResult) {
  let lock;
  const ask = async () => {
    if (document.hidden || (lock && !lock.released)) return;
    lock = navigator.wakeLock && (await navigator.wakeLock.request("screen").catch(() => null));
    if (lock) lock.addEventListener("release", ask);
    onResult(Boolean(lock));
  };
  for (const event of ["visibilitychange", "click", "keydown"]) document.addEventListener(event, ask);
  return ask();
}
