// The binary frames of viewport.subscribe.
import type { Components } from "./types.js";

const MAGIC = 0x31564c4c; // "LLV1"
const HEADER_BYTES = 48;
const MATRIX_WORDS = 13;
/** Above an id, a position record has a bit for each axis that follows. */
const ID_BITS = 29;
const utf8 = new TextDecoder();

/** The same bytes, read as ids and as numbers. */
export interface Records {
  words: Uint32Array;
  values: Float32Array;
}

/** Apply in the order dropped, bound, defined, dressed, and then the poses. */
export interface Frame {
  subscription: number;
  tick: number;
  revision: number;
  dropped: Uint32Array;
  bound: { id: number; guid: string }[];
  /** What a look's number stands for from now on. Look 0 has no components. */
  defined: { look: number; components: Components }[];
  dressed: { id: number; look: number }[];
  /** `applyPoses` reads both. */
  matrices: Records;
  positions: Records;
}

/** The arrays are views of `buffer`, so this needs a little-endian machine. */
export function decodeFrame(buffer: ArrayBuffer): Frame {
  const view = new DataView(buffer);
  if (buffer.byteLength < HEADER_BYTES || view.getUint32(0, true) !== MAGIC) {
    throw new Error("not a livelink viewport frame");
  }
  let at = HEADER_BYTES;
  const skip = (bytes: number): number => {
    at += bytes;
    return at - bytes;
  };
  const word = (): number => view.getUint32(skip(4), true);
  const text = (bytes: number): string => utf8.decode(new Uint8Array(buffer, skip(bytes), bytes));
  const records = (countAt: number, stride: number): Records => {
    const length = view.getUint32(countAt, true) * stride;
    const start = skip(length * 4);
    return {
      words: new Uint32Array(buffer, start, length),
      values: new Float32Array(buffer, start, length),
    };
  };
  const list = <T>(countAt: number, read: () => T): T[] =>
    Array.from({ length: view.getUint32(countAt, true) }, read);

  // The sections are read in the order in which they are named here.
  return {
    subscription: view.getUint32(4, true),
    tick: Number(view.getBigUint64(8, true)),
    revision: Number(view.getBigUint64(16, true)),
    dropped: records(24, 1).words,
    matrices: records(28, MATRIX_WORDS),
    positions: records(32, 1),
    bound: list(36, () => ({ id: word(), guid: text(view.getUint16(skip(2), true)) })),
    dressed: list(40, () => ({ id: word(), look: word() })),
    defined: list(44, () => ({ look: word(), components: JSON.parse(text(word())) })),
  };
}

/** Writes what has moved into the matrix that `poseOf` gives for its id: 16 numbers, column-major. */
export function applyPoses(
  { matrices, positions }: Frame,
  poseOf: (id: number) => Float32Array,
): void {
  for (let at = 0; at < matrices.words.length; ) {
    const pose = poseOf(matrices.words[at++] as number);
    for (let column = 0; column < 16; column += 4) {
      for (let row = 0; row < 3; row++) pose[column + row] = matrices.values[at++] as number;
    }
  }
  for (let at = 0; at < positions.words.length; ) {
    const head = positions.words[at++] as number;
    const pose = poseOf(head & ((1 << ID_BITS) - 1));
    for (let axis = 0; axis < 3; axis++) {
      if ((head >>> (ID_BITS + axis)) & 1) pose[12 + axis] = positions.values[at++] as number;
    }
  }
}
