// Chimes and spoken calls. Each screen chooses for itself, so that only one need make a noise.

import { closeDialog, openDialog } from "../dialogs.js";
import { $, button, fill, h, icon } from "../dom.js";
import { openFoul } from "./calls.js";
import { winnersOf, wins } from "./state.js";

const MODES = {
  chime: ["Chime", "A short sound for a foul, a question or a win."],
  spoken: ["Spoken", "The chime, and the call read aloud."],
  silent: ["Silent", "Calls are shown, with no sound."],
  quiet: ["Quiet", "No calls and no questions. It only keeps the score."],
};
const TUNES = { foul: [440, 311], question: [523, 659], won: [523, 659, 784, 1047] }; // hertz
const NOTE_SECONDS = 0.16;

let audio;
let spokeInTap = false;
let heard; // the calls that were up at the last look; none sounds when the page opens
const mode = () => (localStorage.getItem("calls") in MODES ? localStorage.getItem("calls") : "chime");
export const isQuiet = () => mode() === "quiet";

function chime(tune) {
  TUNES[tune].forEach((frequency, index) => {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const [tone, level] = [
      new OscillatorNode(audio, { frequency, type: "triangle" }),
      new GainNode(audio, { gain: 0 }),
    ];
    level.gain.setTargetAtTime(0.3, start, 0.01).setTargetAtTime(0, start + 0.08, 0.12);
    tone.connect(level).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 1);
  });
}

function say(words) {
  if (!window.speechSynthesis) return;
  const speech = Object.assign(new SpeechSynthesisUtterance(words), { lang: "en" });
  // A voice that is not on this device would send the players' names to its maker.
  speech.voice = speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith("en")) ?? null;
  speechSynthesis.cancel();
  speechSynthesis.speak(speech);
}

function sound(tune, words) {
  if (!["chime", "spoken"].includes(mode())) return;
  if (audio.state === "running") chime(tune);
  if (mode() === "spoken") say(words);
}

/** Sound the most pressing call that is new. */
export function announce(match) {
  const { tally, questions } = match;
  const foul = openFoul(match, false);
  const won = tally?.winners.length > 0 && wins(match.over ? match.winners : winnersOf(tally));
  const calls = [
    won && tally.unsure && [`unsure${tally.round}`, "question", "Count before you gather."],
    won && [`won${tally.round}`, "won", `${won} the ${match.over ? "match" : "round"}.`],
    foul && [foul.id, "foul", `${foul.name}. ${foul.reason}`],
    ...questions.map((question) => [question.id, "question", question.text]),
  ].filter(Boolean);
  const news = heard && calls.find(([id]) => !heard.has(`${match.id} ${id}`));
  heard = new Set([...(heard ?? []), ...calls.map(([id]) => `${match.id} ${id}`)]);
  if (news) sound(news[1], news[2]);
}

/** Safari drops all speech until something has been spoken within a tap. */
function unlock() {
  audio.resume();
  if (mode() === "spoken" && !spokeInTap) window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  spokeInTap ||= mode() === "spoken";
}

export function setUpSound(onChange) {
  audio = new AudioContext();
  const label = () => {
    const wanted = ["chime", "spoken"].includes(mode());
    // Browsers stay mute until the page has been touched once.
    const words = wanted && audio.state !== "running" ? "Tap for sound" : MODES[mode()][0];
    fill($("#sound"), icon(wanted ? "sound" : "quiet"), h("span", {}, words));
  };
  const choose = (name) => {
    localStorage.setItem("calls", name);
    unlock();
    label();
    onChange();
    sound("question", "Calls will be spoken.");
  };
  const option = ([name, [words, about]]) =>
    h(
      "label",
      { class: "choice" },
      h("input", { type: "radio", name: "calls", checked: name === mode(), onchange: () => choose(name) }),
      h("span", {}, h("b", {}, words), h("small", {}, about)),
    );
  $("#sound").onclick = () =>
    openDialog("Calls on this screen", Object.entries(MODES).map(option), button("Done", closeDialog));
  // An iPhone's silent switch mutes the chime, unless it counts as playback.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  for (const touch of ["click", "keydown"]) addEventListener(touch, unlock);
  audio.onstatechange = label;
  label();
}
