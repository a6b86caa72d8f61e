// Browsers' own decoders refuse some rates and depths that the server takes, and they resample,
// which puts a click where a loop joins.

const RATE_MIN = 8000;
const RATE_MAX = 96000;
const IEEE_FLOAT = 3;
const EXTENSIBLE = 0xfffe;

export interface Clip {
  buffer: AudioBuffer;
  /** The playback rate that gives its own pitch: 1, unless a buffer cannot have its sample rate. */
  speed: number;
}

function findChunk(file: DataView, name: string): DataView {
  const wanted = [...name].reduce((code, letter) => code * 256 + letter.charCodeAt(0), 0);
  for (let at = 12; at + 8 <= file.byteLength; ) {
    const size = Math.min(file.getUint32(at + 4, true), file.byteLength - at - 8);
    if (file.getUint32(at) === wanted) return new DataView(file.buffer, at + 8, size);
    at += 8 + size + (size % 2);
  }
  throw new Error(`it is no WAV file: it has no "${name}" chunk`);
}

function readerFor(data: DataView, encoding: number, bytes: number): (at: number) => number {
  if (encoding === IEEE_FLOAT && bytes === 4) return (at) => data.getFloat32(at, true) || 0;
  if (encoding === IEEE_FLOAT && bytes === 8) return (at) => data.getFloat64(at, true) || 0;
  if (encoding !== 1 || bytes < 1 || bytes > 4) throw new Error("it is neither PCM nor float");
  if (bytes === 1) return (at) => data.getUint8(at) / 128 - 1;
  return (at) => {
    let value = data.getInt8(at + bytes - 1);
    for (let byte = bytes - 2; byte >= 0; byte--) value = value * 256 + data.getUint8(at + byte);
    return value / 2 ** (8 * bytes - 1);
  };
}

/** Keeps the first two channels. What is wrong with a file, the server says in more detail. */
export function decodeWav(bytes: ArrayBuffer): Clip {
  const file = new DataView(bytes);
  const [format, data] = [findChunk(file, "fmt "), findChunk(file, "data")];
  const word = (at: number): number => format.getUint16(at, true);
  const [rate, frameBytes, sampleBytes] = [format.getUint32(4, true), word(12), word(12) / word(2)];
  const read = readerFor(data, word(0) === EXTENSIBLE ? word(24) : word(0), sampleBytes);
  const buffer = new AudioBuffer({
    length: Math.floor(data.byteLength / frameBytes),
    numberOfChannels: Math.min(word(2), 2),
    sampleRate: Math.min(RATE_MAX, Math.max(RATE_MIN, rate)),
  });
  for (let channel = 0; channel < buffer.numberOfChannels; channel++) {
    const samples = buffer.getChannelData(channel);
    for (let frame = 0; frame < samples.length; frame++)
      samples[frame] = read(frame * frameBytes + channel * sampleBytes);
  }
  return { buffer, speed: rate / buffer.sampleRate };
}
