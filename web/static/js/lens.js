// The phone's own camera: which lens, and holding its focus and light against every passing arm.

import { $, fill, h } from "./dom.js";
import { t } from "./words.js";

export const LONG_SIDE = 1920; // pixels
const HELD = { focusMode: "focusDistance", exposureMode: "exposureTime", whiteBalanceMode: "colorTemperature" };

const video = $("#lens");
const track = () => video.srcObject.getVideoTracks()[0];
const holdable = () => Object.keys(HELD).filter((mode) => track().getCapabilities?.()[mode]?.includes("manual"));

/** A call or the lock screen ends the camera's track, so this is asked before every frame. */
export async function openLens() {
  if (video.srcObject?.active) return video.paused ? video.play() : undefined;
  const open = (which) =>
    navigator.mediaDevices.getUserMedia({
      video: { ...which, width: { ideal: LONG_SIDE }, height: { ideal: 1080 }, frameRate: { ideal: 15 } },
    });
  const chosen = localStorage.getItem("lens");
  const usual = () => open({ facingMode: "environment" });
  video.srcObject = await (chosen ? open({ deviceId: { exact: chosen } }).catch(usual) : usual());
  video.hidden = false;
  $("#hold").hidden = !holdable().length;
  $("#hold").setAttribute("aria-pressed", false);
  await Promise.all([video.play(), listLenses()]);
}

/** Browsers name the lenses only once one has been allowed. */
async function listLenses() {
  const lenses = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  const option = ({ deviceId: value, label }, place) =>
    h("option", { value, selected: value === track().getSettings().deviceId }, label || t`Lens ${place + 1}`);
  fill($("#lenses select"), lenses.map(option));
  $("#lenses").hidden = lenses.length < 2;
}

async function hold(held) {
  if (!video.srcObject?.active) return;
  const settings = track().getSettings();
  const fixed = (mode) => ({ [mode]: "manual", ...(settings[HELD[mode]] && { [HELD[mode]]: settings[HELD[mode]] }) });
  const advanced = holdable().map((mode) => (held ? fixed(mode) : { [mode]: "continuous" }));
  if (advanced.length) await track().applyConstraints({ advanced });
  $("#hold").setAttribute("aria-pressed", held);
}

$("#hold").onclick = () => hold($("#hold").getAttribute("aria-pressed") !== "true");
$("#lenses select").onchange = ({ target }) => {
  localStorage.setItem("lens", target.value);
  track().stop(); // the next frame opens the new one
};
