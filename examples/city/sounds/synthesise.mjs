// Makes the city's clips, from sines and seeded noise alone.
// Usage: node synthesise.mjs [FOLDER]
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const RATE = 11025;
const TURN = 2 * Math.PI;

/** @typedef {(seconds: number) => number} Signal */

/** @type {(seconds: number, signal: Signal) => Float64Array} */
const sample = (seconds, signal) =>
  Float64Array.from({ length: Math.round(seconds * RATE) }, (_, frame) => signal(frame / RATE));

/** @type {(hertz: number, seconds: number) => number} */
const sine = (hertz, seconds) => Math.sin(TURN * hertz * seconds);

/** @type {(levels: number[], hertz: number, seconds: number) => number} */
const harmonics = (levels, hertz, seconds) =>
  levels.reduce((sum, level, index) => sum + level * sine(hertz * (index + 1), seconds), 0);

/**
 * Noise in a band around `hertz`, which may move. It repeats after `seconds`, with no seam: the
 * filter is run over it twice, and so starts in the state in which it ends.
 * @param {number} seed
 * @param {number} seconds
 * @param {Signal} hertz
 * @param {number} width From near 0, a whistle, to 1.
 * @returns {Signal}
 */
function noise(seed, seconds, hertz, width) {
  let [low, band] = [0, 0];
  const pass = () => {
    let state = seed;
    return sample(seconds, (time) => {
      state = (Math.imul(state, 1664525) + 1013904223) | 0;
      const step = 2 * Math.sin((Math.PI * hertz(time)) / RATE);
      low += step * band;
      band += step * (state / 2 ** 31 - low - width * band);
      return band;
    });
  };
  pass();
  const samples = scale(pass(), 1);
  return (time) => samples[Math.round(time * RATE) % samples.length];
}

/** @type {(samples: Float64Array, peak: number) => Float64Array} */
function scale(samples, peak) {
  const loudest = samples.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return samples.map((value) => (value * peak) / loudest);
}

// --- Ambiences and engines. Every tone has a whole number of cycles in its loop. ---

/** @returns {Float64Array} */
function air() {
  const wind = noise(1, 4, (time) => 260 + 90 * sine(0.25, time), 0.9);
  return sample(4, (time) => wind(time) * (0.8 + 0.2 * sine(0.5, time)));
}

/** @returns {Float64Array} */
function neon() {
  const fizz = noise(2, 1, () => 1500, 0.5);
  const buzz = [1, 0.3, 0.45, 0.1, 0.2, 0.05, 0.08];
  return sample(1, (time) => harmonics(buzz, 110, time) + 0.2 * fizz(time) * sine(55, time) ** 4);
}

/** @returns {Float64Array} */
function vent() {
  const rush = noise(3, 2, () => 420, 0.7);
  return sample(2, (time) => rush(time) * (0.85 + 0.15 * sine(9, time)) + 0.15 * sine(73.5, time));
}

/** @returns {Float64Array} */
function crowd() {
  const voices = [310, 420, 560, 730, 980, 1240].map((hertz, index) => {
    const vowel = noise(10 + index, 4, (time) => hertz * (1 + 0.2 * sine(0.75, time + index)), 0.2);
    /** @type {Signal} */
    return (time) => (vowel(time) * (1.2 + sine(1.25 + index / 2, time + index / 7))) / (index + 2);
  });
  return sample(4, (time) => voices.reduce((sum, voice) => sum + voice(time), 0));
}

/** @type {(hertz: number) => Float64Array} */
function engine(hertz) {
  const wash = noise(hertz, 1, () => hertz * 6, 0.8);
  const body = [1, 0.7, 0.35, 0.25, 0.1];
  return sample(
    1,
    (time) => harmonics(body, hertz, time) + 0.4 * harmonics(body, hertz + 2, time) + wash(time),
  );
}

/**
 * It is played at about half this pitch.
 * @type {(hertz: number, seconds: number) => Float64Array}
 */
function flyBy(hertz, seconds) {
  const rush = noise(hertz, seconds, (time) => hertz * (4 - (2 * time) / seconds), 0.6);
  return sample(seconds, (time) => {
    const share = time / seconds;
    const swell = (1 - Math.exp(-((share / 0.12) ** 2))) * (1 - share) ** 2;
    return swell * (rush(time) + 0.3 * harmonics([1, 0.5, 0.25], hertz, time));
  });
}

// --- Music: one progression, so that any layer can fade into any other. ---

const BAR = 2.4;
/** As MIDI notes, the bass first: Am9, Fmaj7, Cmaj7, G6. */
const CHORDS = [
  [45, 60, 64, 67, 71],
  [41, 57, 60, 64, 69],
  [48, 55, 59, 64, 67],
  [43, 59, 62, 64, 67],
];

/** @typedef {{at: number, note: number, level: number, rise: number, seconds: number, tone: number[]}} Note */

/**
 * What rings past the end is heard at the start, as it would be in the next round.
 * @param {...(chord: number[]) => Note[]} parts Each gives one bar's notes.
 * @returns {Float64Array}
 */
function music(...parts) {
  const samples = sample(BAR * CHORDS.length, () => 0);
  for (const [bar, chord] of CHORDS.entries()) {
    for (const { at, note, level, rise, seconds, tone } of parts.flatMap((part) => part(chord))) {
      const hertz = 440 * 2 ** ((note - 69) / 12);
      const first = Math.round((bar + at) * BAR * RATE);
      const sound = sample(seconds, (time) => {
        const envelope = (1 - Math.exp(-time / rise)) * (1 - time / seconds) ** 2;
        return level * envelope * harmonics(tone, hertz, time);
      });
      for (const [frame, value] of sound.entries())
        samples[(first + frame) % samples.length] += value;
    }
  }
  return samples;
}

/** @type {(chord: number[]) => Note[]} */
const pad = (chord) =>
  chord
    .flatMap((note) => [note - 0.04, note + 0.04])
    .map((note) => ({ at: 0, note, level: 0.3, rise: 0.8, seconds: 4.4, tone: [1, 0.25, 0.08] }));

/** @type {(chord: number[]) => Note[]} */
const pulse = ([bass]) =>
  [0, 0, 12, 0, 0, 12, 0, 7].map((step, beat) => ({
    at: beat / 8,
    note: bass + step,
    level: beat % 4 ? 0.8 : 1.2,
    rise: 0.004,
    seconds: 0.35,
    tone: [1, 0.6, 0.35, 0.2, 0.1],
  }));

/** @type {(chord: number[]) => Note[]} */
const bells = (chord) =>
  [1, 2, 3, 4, 3, 2, 4, 2].map((index, beat) => ({
    at: beat / 8,
    note: chord[index] + 12,
    level: 0.5,
    rise: 0.003,
    seconds: 1,
    tone: [1, 0.1, 0.2],
  }));

// --- Files ---

/** @type {Record<string, () => Float64Array>} */
const CLIPS = {
  air,
  neon,
  vent,
  crowd,
  "engine-1": () => engine(55),
  "engine-2": () => engine(82),
  "engine-3": () => engine(131),
  "fly-by-1": () => flyBy(260, 0.8),
  "fly-by-2": () => flyBy(330, 0.7),
  "fly-by-3": () => flyBy(392, 0.9),
  "fly-by-fast-1": () => flyBy(370, 0.6),
  "fly-by-fast-2": () => flyBy(415, 0.5),
  "music-calm": () => music(pad),
  "music-pulse": () => music(pad, pulse),
  "music-bright": () => music(pad, bells),
};

/** In 16-bit mono. @type {(samples: Float64Array) => Buffer} */
function wav(samples) {
  const file = Buffer.alloc(44 + 2 * samples.length);
  file.write("RIFF....WAVEfmt ....................data");
  const words = { 4: file.length - 8, 16: 16, 24: RATE, 28: 2 * RATE, 40: 2 * samples.length };
  for (const [at, value] of Object.entries(words)) file.writeUInt32LE(value, Number(at));
  for (const [at, value] of Object.entries({ 20: 1, 22: 1, 32: 2, 34: 16 }))
    file.writeUInt16LE(value, Number(at));
  for (const [frame, value] of samples.entries())
    file.writeInt16LE(Math.round(value * 32767), 44 + 2 * frame);
  return file;
}

/** Writes every clip, as NAME.wav. @type {(folder: string) => void} */
export function writeClips(folder) {
  mkdirSync(folder, { recursive: true });
  for (const [name, make] of Object.entries(CLIPS))
    writeFileSync(join(folder, `${name}.wav`), wav(scale(make(), 0.6)));
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeClips(process.argv[2] ?? fileURLToPath(new URL(".", import.meta.url)));
