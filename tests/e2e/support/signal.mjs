// Making WAV files, and measuring what is in them.
import assert from "node:assert/strict";

/** A PCM file with one channel for each signal, which is a function of seconds. */
export function wav(signals, { seconds = 1, rate = 16000, bits = 16 } = {}) {
  const [bytes, frames] = [bits / 8, Math.round(seconds * rate)];
  const file = Buffer.alloc(44 + frames * signals.length * bytes);
  file.write("RIFF");
  file.writeUInt32LE(file.length - 8, 4);
  file.write("WAVEfmt \x10\0\0\0\x01", 8);
  file.writeUInt16LE(signals.length, 22);
  file.writeUInt32LE(rate, 24);
  file.writeUInt32LE(rate * signals.length * bytes, 28);
  file.writeUInt16LE(signals.length * bytes, 32);
  file.writeUInt16LE(bits, 34);
  file.write("data", 36);
  file.writeUInt32LE(file.length - 44, 40);
  for (let index = 0; index < frames * signals.length; index++) {
    const value = signals[index % signals.length](Math.floor(index / signals.length) / rate);
    file.writeIntLE(Math.round(value * (2 ** (bits - 1) - 1)), 44 + index * bytes, bytes);
  }
  return file;
}

export function tone(hertz, level = 0.5) {
  return (seconds) => level * Math.sin(2 * Math.PI * hertz * seconds);
}

/** Of 16-bit stereo. `between(from, to)`, in seconds, gives the left and the right samples. */
export function readWav(file) {
  assert.equal(file.toString("latin1", 8, 16), "WAVEfmt ");
  assert.equal(file.readUInt32LE(4), file.length - 8);
  assert.equal(file.readUInt32LE(40), file.length - 44);
  const rate = file.readUInt32LE(24);
  const between = (from, to) =>
    [0, 1].map((ear) =>
      Float64Array.from(
        { length: Math.round((to - from) * rate) },
        (_, index) =>
          file.readInt16LE(44 + 4 * (Math.round(from * rate) + index) + 2 * ear) / 32767,
      ),
    );
  return { rate, frames: (file.length - 44) / 4, between };
}

/** The amplitude at one frequency. */
export function amplitude(samples, hertz, rate) {
  const [real, imaginary] = [Math.cos, Math.sin].map((wave) =>
    samples.reduce((sum, value, at) => sum + value * wave((2 * Math.PI * hertz * at) / rate), 0),
  );
  return (2 * Math.hypot(real, imaginary)) / samples.length;
}

/** Of a pure tone, by where it crosses zero upwards. */
export function frequency(samples, rate) {
  const crossings = [];
  for (let at = 1; at < samples.length; at++) {
    const [before, after] = [samples[at - 1], samples[at]];
    if (before < 0 && after >= 0) crossings.push(at - after / (after - before));
  }
  return (rate * (crossings.length - 1)) / (crossings.at(-1) - crossings[0]);
}

/** The seconds by which the right ear is behind the left, by cross-correlation. */
export function lag([left, right], rate) {
  const reach = Math.round(0.04 * rate);
  let best = { fit: 0 };
  for (let shift = -reach; shift <= reach; shift++) {
    let fit = 0;
    for (let at = reach; at < left.length - reach; at++) fit += left[at] * right[at + shift];
    if (fit > best.fit) best = { fit, shift };
  }
  return best.shift / rate;
}

/** Within a share of what is expected. */
export function assertNear(actual, expected, share) {
  const close = Math.abs(actual - expected) <= Math.abs(expected) * share;
  assert.ok(close, `${actual} is not within ${share * 100}% of ${expected}`);
}
