import { load } from "../core/storage";

const NOTES_HZ = [660, 990];
const NOTE_S = 0.14;

let audio: AudioContext | undefined;

function unlock(): AudioContext {
  audio ??= new AudioContext();
  audio.resume();
  return audio;
}

// A browser plays nothing until the page has been touched.
addEventListener("click", () => load("sound", false) && unlock());

export function chime(): void {
  const context = unlock();
  NOTES_HZ.forEach((frequency, index) => {
    const start = context.currentTime + index * NOTE_S;
    const tone = new OscillatorNode(context, { frequency });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 4 * NOTE_S);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 4 * NOTE_S);
  });
}
