// A match's result as text or as a picture, for the family's chat.

import { openDialog, row } from "./dialogs.js";
import { button, h } from "./dom.js";
import { language, t } from "./words.js";

const WIDTH = 900; // pixels
const LINE = 76;
const MARGIN = 60;

function resultOf({ title, started_at: began, standings }) {
  const ranked = [...standings].sort((a, b) => a.place - b.place);
  return { heading: `${title}, ${new Date(began).toLocaleDateString(language, { dateStyle: "long" })}`, ranked };
}

function drawn({ heading, ranked }) {
  const height = 2 * MARGIN + LINE * (ranked.length + 1);
  const canvas = h("canvas", { width: WIDTH, height, class: "shared", role: "img", "aria-label": heading });
  const pen = canvas.getContext("2d");
  const write = (words, line, size, colour, textAlign = "left", room = WIDTH - 2 * MARGIN) => {
    Object.assign(pen, { font: `800 ${size}px Nunito, sans-serif`, fillStyle: colour, textAlign });
    pen.fillText(words, textAlign === "left" ? MARGIN : WIDTH - MARGIN, MARGIN + LINE * (line + 0.6), room);
  };
  pen.fillStyle = "#fffdf9";
  pen.fillRect(0, 0, WIDTH, height);
  write(heading, 0, 40, "#565f5e");
  ranked.forEach(({ name, total, won }, place) => {
    write(won ? `${name} ★` : name, place + 1, 54, won ? "#16655a" : "#20282a", "left", WIDTH * 0.65);
    write(total, place + 1, 54, won ? "#16655a" : "#20282a", "right");
  });
  return canvas;
}

const offer = (label, what) =>
  // eslint-disable-next-line no-restricted-syntax -- only where the browser can share
  navigator.canShare?.(what) && button(label, () => navigator.share(what).catch(() => {}));

/** Send and save what is drawn on a canvas. */
export async function pictureButtons(canvas, name) {
  const file = new File([await new Promise((done) => canvas.toBlob(done))], name, { type: "image/png" });
  const save = h("a", { class: "button", href: URL.createObjectURL(file), download: name }, t`Save the picture`);
  return [offer(t`Send the picture`, { files: [file] }), save];
}

export async function share(match) {
  await document.fonts.ready;
  const result = resultOf(match);
  const lines = result.ranked.map(({ name, total, won }) => `${name} ${total}${won ? " ★" : ""}`);
  const text = h("textarea", { readonly: true, rows: lines.length + 1, "aria-label": t`The result` });
  text.value = [result.heading, ...lines].join("\n");
  const canvas = drawn(result);
  const copy = async ({ target }) => {
    text.select();
    await navigator.clipboard.writeText(text.value);
    target.textContent = t`Copied`;
  };
  openDialog(
    t`Share the result`,
    canvas,
    row(await pictureButtons(canvas, "result.png")),
    text,
    row(offer(t`Send the text`, { text: text.value }), navigator.clipboard && button(t`Copy the text`, copy)),
  );
}
