// Choosing and aiming a camera.

import { follow, get, keepFresh, post, upload } from "./api.js";
import { showBundles } from "./camera/bundles.js";
import { $, $$, button, complain, fill, h, notice, redraw } from "./dom.js";
import { showInvitation } from "./invitation.js";
import { t } from "./words.js";

const PREVIEW_MS = 300;
const DEPTH_PER_HEIGHT = 0.73; // table seen across a 16:9 picture's short side, for a phone's usual 66° lens

const chosenKind = () => $("#kinds :checked")?.value;
const choose = (choice) => post("/api/camera", choice);
const toTable = () => location.assign("/");
let live;

function show() {
  const { camera, match, network } = live;
  const kind = chosenKind();
  const isOn = camera?.kind === kind;
  for (const panel of $$("[data-kind]")) panel.hidden = panel.dataset.kind !== kind;
  const sending = isOn && !camera.trouble;
  if (sending) $("#invitation").parentElement.hidden = true;
  $("#preview-box").hidden = kind === "phone" ? !sending : !isOn && ["none", "video"].includes(kind);
  if ($("#why")) $("#why").hidden = !camera?.refereeing;
  showInvitation($("#invitation"), network, "phone", t`Scan this with the phone`);
  redraw($("#status"), [camera, kind, live.hands_hidden], () => [
    isOn
      ? [camera.trouble, ...camera.advice].map((words) => words && notice(words, "warn"))
      : camera && notice(t`In use now: ${camera.name}.`),
    sending && camera.verdict && notice(camera.verdict.words, camera.verdict.will_do === false ? "warn" : ""),
    sending && live.hands_hidden && notice(t`The picture is blurred here, so that it shows nobody’s hand.`),
    isOn && camera.finished && notice(t`The video has been watched to its end.`),
  ]);
  redraw(
    $("#next"),
    [isOn, sending, camera?.awaits_deal, camera?.refereeing, camera?.stopped, !match],
    () => isOn && nextSteps(camera, match, sending),
  );
}

function nextSteps(camera, match, sending) {
  const referee = (refereeing) => post("/api/camera/refereeing", { refereeing });
  const link = (href, words, kind) => h("a", { class: ["button", kind], href }, words);
  if (!match) return link("/new", t`Start a match`, "primary");
  if (camera.awaits_deal && !camera.stopped)
    return sending && [link("/", t`On to the table`, "primary large"), t`I start when I see the deal.`];
  if (!camera.refereeing || camera.stopped)
    return (
      (sending || camera.stopped) &&
      button(t`Start refereeing`, () => referee(true).then(toTable), { class: "primary large" })
    );
  return [
    link("/", t`Back to the table`, "primary"),
    camera.kind !== "video" && button(t`Stop and aim again`, () => referee(false), { "data-key": "aim" }),
  ];
}

function onSubmit(selector, choice, then = () => {}) {
  $(selector)?.addEventListener("submit", (event) => {
    event.preventDefault();
    choose(choice(event.target.elements)).then(then);
  });
}

async function drawCamera({ number, jpeg }, place) {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0))]));
  const canvas = h("canvas", { width: picture.width, height: picture.height });
  canvas.getContext("2d").drawImage(picture, 0, 0);
  return button([canvas, t`Camera ${place + 1}`], () => choose({ kind: "computer", number }));
}

async function listCameras() {
  fill($("#cameras"), h("progress", { "aria-label": t`Looking for cameras` }));
  const { cameras } = await get("/api/camera/choices");
  fill($("#cameras"), await Promise.all(cameras.map(drawCamera)));
  // With no camera to lose, it needs no second tap. If none opened, the first says why, and waits for permission.
  if (!live.camera && chosenKind() === "computer" && cameras.length < 2)
    await choose({ kind: "computer", number: cameras[0]?.number ?? 0 });
}

$("#look").onclick = listCameras;
onSubmit("[data-kind=stream]", ({ address }) => ({ kind: "stream", address: address.value }));
onSubmit("#video-path", ({ path }) => ({ kind: "video", path: path.value, paced: $("#paced").checked }), toTable);
$("#no-camera").onclick = () => choose({ kind: "none" }).then(toTable);
$("#pad").onclick = () => choose({ kind: "none" }).then(() => location.assign("/scoreboard"));

$("#kinds").onchange = () => {
  show();
  if (chosenKind() === "computer") listCameras();
};

$("#video").onchange = async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  target.value = "";
  if (!live.match) return complain(t`Start a match first, so that the companion knows who plays in the video.`);
  const bar = $("#uploading");
  const query = new URLSearchParams({ name: file.name, paced: $("#paced").checked });
  bar.hidden = false;
  await upload(`/api/camera/video?${query}`, file, (done) => (bar.value = done)).finally(() => (bar.hidden = true));
  toTable();
};

async function showHeights() {
  const { games } = await get("/api/setup");
  const scripts = await Promise.all(games.map((game) => import(`/static/${game.view}`)));
  const height = (index, players) =>
    games[index].seats.includes(players)
      ? `${Math.round(scripts[index].tableMm(players) / DEPTH_PER_HEIGHT / 50) * 5} cm`
      : "–";
  const line = ([words, players]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, words),
      games.map((_, index) => h("td", {}, height(index, players))),
    );
  fill(
    $("#heights"),
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        [t`Distance, about`, ...games.map((game) => game.title)].map((words) => h("th", { scope: "col" }, words)),
      ),
    ),
    h(
      "tbody",
      {},
      [
        [t`2 players`, 2],
        [t`3 or 4`, 4],
        [t`5 or 6`, 6],
      ].map(line),
    ),
  );
}

follow((news) => {
  // Follow whichever camera is turned on, here or on another screen.
  if (!live || (news.camera && news.camera.kind !== live.camera?.kind)) {
    const radio = $(`#kinds [value=${news.camera?.kind ?? "phone"}]`) ?? $("#kinds input");
    radio.checked = true;
  }
  live = news;
  showBundles(live);
  show();
});
keepFresh($("#preview"), "/api/camera/preview.jpg", PREVIEW_MS);
if ($("#why")) {
  $("#show-why").onchange = ({ target }) => ($("#why-box").hidden = !target.checked);
  keepFresh($("#why-picture"), "/api/camera/why.jpg", PREVIEW_MS);
}
showHeights();
