// Chimes and spoken calls. Each screen chooses for itself, so that only one need make a noise.

import { closeDialog, openDialog } from "../dialogs.js";
import { $, button, fill, h, icon } from "../dom.js";
import { openFoul } from "./calls.js";
import { winsMatch, winsRound } from "./state.js";
import { language, t } from "../words.js";

const MODES = {
  chime: [t`Chime`, t`A short sound for a foul, a question or a win.`],
  spoken: [t`Spoken`, t`The chime, and the call read aloud.`],
  silent: [t`Silent`, t`Calls are shown, with no sound.`],
  quiet: [t`Quiet`, t`No calls and no questions. It only keeps the score.`],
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
  const speech = Object.assign(new SpeechSynthesisUtterance(words), { lang: language });
  // A voice that is not on this device would send the players' names to its maker.
  speech.voice = speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith(language)) ?? null;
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
  const won = tally?.winners.length > 0 && (match.winners.length ? winsMatch(match.winners) : winsRound(tally));
  const calls = [
    won && tally.unsure && [`unsure${tally.round}`, "question", t`Count before you gather.`],
    won && [`won${tally.round}`, "won", won],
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
    const words = wanted && audio.state !== "running" ? t`Tap for sound` : MODES[mode()][0];
    fill($("#sound"), icon(wanted ? "sound" : "quiet"), h("span", {}, words));
  };
  const choose = (name) => {
    localStorage.setItem("calls", name);
    unlock();
    label();
    onChange();
    sound("question", t`Calls will be spoken.`);
  };
  const option = ([name, [words, about]]) =>
    h(
      "label",
      { class: "choice" },
      h("input", { type: "radio", name: "calls", checked: name === mode(), onchange: () => choose(name) }),
      h("span", {}, h("b", {}, words), h("small", {}, about)),
    );
  $("#sound").onclick = () =>
    openDialog(t`Calls on this screen`, Object.entries(MODES).map(option), button(t`Done`, closeDialog));
  // An iPhone's silent switch mutes the chime, unless it counts as playback.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  for (const touch of ["click", "keydown"]) addEventListener(touch, unlock);
  audio.onstatechange = label;
  label();
}
