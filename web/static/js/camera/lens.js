// The phone's own camera: which lens, and holding its focus and light against every passing arm.

import { $, fill, h } from "../dom.js";
import { t } from "../words.js";

export const LONG_SIDE = 1920; // pixels
// Each mode, and the settings that hold it where it is. Android’s manual exposure keeps only the time and drops the ISO.
const HELD = {
  focusMode: ["focusDistance"],
  exposureMode: ["exposureTime", "iso"],
  whiteBalanceMode: ["colorTemperature"],
};

const video = $("#lens");
const track = () => video.srcObject.getVideoTracks()[0];

/** A mode whose settings cannot all be read and set again stays automatic, since manual would change the picture. */
function holdable() {
  const [can, settings] = [track().getCapabilities?.() ?? {}, track().getSettings()];
  const isKept = (name) => can[name] && settings[name] > 0;
  return Object.keys(HELD).filter((mode) => can[mode]?.includes("manual") && HELD[mode].every(isKept));
}

function offerHolding() {
  const modes = holdable();
  $("#hold").hidden = !modes.includes("focusMode") && !modes.includes("exposureMode");
  $("#hold").textContent = !modes.includes("exposureMode")
    ? t`Hold the focus`
    : modes.includes("focusMode")
      ? t`Hold focus and light`
      : t`Hold the light`;
}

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
  $("#hold").setAttribute("aria-pressed", false);
  await Promise.all([video.play(), listLenses()]);
  offerHolding();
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
  const fixed = (mode) => ({
    [mode]: "manual",
    ...Object.fromEntries(HELD[mode].map((name) => [name, settings[name]])),
  });
  const advanced = holdable().map((mode) => (held ? fixed(mode) : { [mode]: "continuous" }));
  if (advanced.length) await track().applyConstraints({ advanced });
  $("#hold").setAttribute("aria-pressed", held);
}

$("#hold").onclick = () => hold($("#hold").getAttribute("aria-pressed") !== "true");
$("#lenses select").onchange = ({ target }) => {
  localStorage.setItem("lens", target.value);
  track().stop(); // the next frame opens the new one
};
