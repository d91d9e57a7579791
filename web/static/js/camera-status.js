// How the camera is doing, in the same words on every page.

import { h, notice } from "./dom.js";
import { t } from "./words.js";

export function cameraNotices(camera) {
  if (!camera) return [];
  const { trouble, advice, progress, finished } = camera;
  return [
    trouble && notice(trouble, "warn"),
    advice.map((words) => notice(words, "warn")),
    progress !== null &&
      !finished &&
      h("progress", { value: progress, "aria-label": t`How much of the video has been watched` }),
  ];
}
