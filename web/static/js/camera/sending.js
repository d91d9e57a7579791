// The phone as a camera: one JPEG at a time, so that a slow network drops frames and never queues them.

import { FORGOTTEN, call, get, post, sleep } from "../api.js";
import { $, button, h, notice, redraw } from "../dom.js";
import { t } from "../words.js";
import { LONG_SIDE, openLens } from "./lens.js";

const FRAME_MS = 100;
const QUALITY = 0.85;
const SEND_LIMIT_MS = 5000;
const RETRY_MS = 1000;
const LOST_MS = 10_000; // a silence this long may mean that the computer has a new address
const CONFLICT = 409;

const lens = $("#lens");
const canvas = document.createElement("canvas");
const sender = crypto.getRandomValues(new Uint32Array(1))[0];
let linkByName; // reaches the computer whatever its address
let battery; // Safari and Firefox do not tell
navigator.getBattery?.().then((found) => (battery = found));
let heardAt = Date.now();

const say = (words, kind, more) =>
  redraw($("#status"), [words, Boolean(more)], () => [notice(words, kind), more && h("p", {}, more)]);
const claim = () => post("/api/camera", { kind: "phone" });

function whyNoCamera(error) {
  if (!navigator.mediaDevices) return t`This browser offers no camera. Open the code in Safari or Chrome.`;
  if (error.name === "NotAllowedError")
    return t`The camera is blocked for this page. Allow it in the browser’s site settings.`;
  return t`The camera cannot be opened. Close any other app that uses it.`;
}

function grab() {
  const scale = Math.min(1, LONG_SIDE / Math.max(lens.videoWidth, lens.videoHeight));
  const [width, height] = [lens.videoWidth, lens.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { alpha: false }).drawImage(lens, 0, 0, width, height);
  return new Promise((done) => canvas.toBlob(done, "image/jpeg", QUALITY));
}

async function send(body) {
  try {
    const charge = battery && !battery.charging ? `&battery=${Math.round(battery.level * 100)}` : "";
    const address = `/api/camera/frame?sender=${sender}${charge}`;
    const { verdict } = await call(address, { method: "POST", body, limit: SEND_LIMIT_MS });
    heardAt = Date.now();
    sessionStorage.setItem("filming", "yes"); // for away.js
    const fault = verdict?.will_do === false && verdict.words;
    say(fault || [t`Sending to the table.`, verdict?.words].filter(Boolean).join(" "), fault && "warn");
  } catch (refusal) {
    explain(refusal);
    await sleep(RETRY_MS);
  }
}

function explain({ status, message }) {
  if (status) heardAt = Date.now();
  if (status === CONFLICT) sessionStorage.removeItem("filming");
  if (status === CONFLICT) say(message, "warn", button(t`Use this phone`, claim, { class: "primary" }));
  else if (status) say(message, "warn");
  else if (Date.now() - heardAt < LOST_MS) say(t`Reconnecting…`, "warn");
  else {
    const byName = linkByName && h("a", { class: "button", href: `${linkByName}?page=phone` }, t`Look for it by name`);
    const words = t`Still trying to reach the computer. If its address has changed, scan its new code. Is it on?`;
    say(`${words} ${FORGOTTEN}`, "warn", byName);
  }
}

export async function film() {
  const { camera, network } = await get("/api/live");
  linkByName = network.links[network.hosts.find((host) => host.endsWith(".local") && host !== location.hostname)];
  let claimed = Boolean(camera); // never take over from another camera unasked
  let sending = Promise.resolve();
  for (;;) {
    const due = sleep(FRAME_MS);
    try {
      await openLens();
    } catch (error) {
      await new Promise((retry) => {
        say(
          whyNoCamera(error),
          "warn",
          button(t`Try again`, () => location.reload(), { class: "primary" }),
        );
        if (error.name !== "NotAllowedError") setTimeout(retry, RETRY_MS);
      });
      continue;
    }
    claimed ||= await claim().then(
      () => true,
      () => false,
    );
    // Pack the next frame while the last is on its way. A hidden page has only a frozen picture to give.
    const frame = !document.hidden && lens.videoWidth && (await grab());
    await sending;
    if (frame) sending = send(frame);
    await due;
  }
}
