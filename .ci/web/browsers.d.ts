// What only some browsers have. The scripts look before they use it.
interface Window {
  webkitAudioContext?: typeof AudioContext;
}

interface Navigator {
  audioSession?: { type: string };
  getBattery?(): Promise<{ charging: boolean; level: number }>;
}
