// Chimes and spoken calls. Each screen chooses for itself, so that only one need make a noise.

import { $, toast } from "../dom.js";
import { language, t } from "../words.js";

const TUNES = { foul: [440, 311], question: [523, 659], won: [523, 659, 784, 1047], ready: [659] }; // hertz
const NOTE_SECONDS = 0.16;

const choice = $("#sound");
const Sound = window.AudioContext || window.webkitAudioContext;
const audio = Sound && new Sound();
const speech = window.speechSynthesis; // some televisions have none
let spokeInTap = false;

export const isQuiet = () => choice.value === "quiet";
const isAudible = () => ["chime", "spoken"].includes(choice.value);

function chime(tune) {
  TUNES[tune].forEach((frequency, index) => {
    const [start, tone, level] = [
      audio.currentTime + index * NOTE_SECONDS,
      audio.createOscillator(),
      audio.createGain(),
    ];
    tone.type = "triangle";
    tone.frequency.value = frequency;
    level.gain.value = 0;
    level.gain.setTargetAtTime(0.3, start, 0.01);
    level.gain.setTargetAtTime(0, start + 0.08, 0.12);
    tone.connect(level);
    level.connect(audio.destination);
    tone.start(start);
    tone.stop(start + 1);
  });
}

/** Only ever a voice on this device: any other would send the players' names to its maker. */
const localVoice = () =>
  speech && speech.getVoices().find((voice) => voice.localService && voice.lang.startsWith(language));

function say(words) {
  const voice = localVoice();
  if (!voice) return false;
  speech.cancel();
  speech.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: voice.lang, voice }));
  return true;
}

export function sound(tune, words) {
  if (isAudible() && audio && audio.state === "running") chime(tune);
  if (choice.value === "spoken") say(words);
}

/** Browsers stay mute until the page has been touched, and Safari until something has been spoken within a tap. */
function unlock() {
  if (audio) audio.resume();
  if (choice.value === "spoken" && !spokeInTap) spokeInTap = say("");
}

export function setUpSound(onChange) {
  const label = () => ($("#unmute").hidden = !isAudible() || !audio || audio.state === "running");
  const kept = localStorage.getItem("calls");
  if ([...choice.options].some(({ value }) => value === kept)) choice.value = kept;
  choice.onchange = () => {
    localStorage.setItem("calls", choice.value);
    unlock();
    label();
    onChange();
    sound("ready", t`Calls will be spoken.`);
    if (choice.value === "spoken" && !localVoice())
      toast(t`This device has no voice of its own for this language, so calls only chime.`);
  };
  localVoice(); // Chrome starts to load its voices when it is first asked
  // An iPhone's silent switch mutes the chime, unless it counts as playback.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  for (const touch of ["click", "keydown"]) addEventListener(touch, unlock);
  if (audio) audio.onstatechange = label;
  label();
}
