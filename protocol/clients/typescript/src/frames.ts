// The binary frames of viewport.subscribe.

const MAGIC = 0x31564c4c; // "LLV1"
const HEADER_BYTES = 40;
const utf8 = new TextDecoder();

/** Records of one id and `stride - 1` numbers: record i has `ids[i * stride]`, then its `values`. */
export interface Records {
  count: number;
  stride: number;
  ids: Uint32Array;
  values: Float32Array;
}

/** Apply in the order dropped, bound, matrices, positions. */
export interface Frame {
  subscription: number;
  tick: number;
  revision: number;
  dropped: Uint32Array;
  bound: { id: number; guid: string }[];
  /** Four columns of three. */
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
  const records = (countAt: number, stride: number): Records => {
    const count = view.getUint32(countAt, true);
    const ids = new Uint32Array(buffer, at, count * stride);
    const values = new Float32Array(buffer, at, count * stride);
    at += ids.byteLength;
    return { count, stride, ids, values };
  };
  const dropped = records(24, 1).ids;
  const matrices = records(28, 13);
  const positions = records(32, 4);
  const bound: Frame["bound"] = [];
  for (let left = view.getUint32(36, true); left > 0; left--) {
    const length = view.getUint16(at + 4, true);
    const guid = utf8.decode(new Uint8Array(buffer, at + 6, length));
    bound.push({ id: view.getUint32(at, true), guid });
    at += 6 + length;
  }
  return {
    subscription: view.getUint32(4, true),
    tick: Number(view.getBigUint64(8, true)),
    revision: Number(view.getBigUint64(16, true)),
    dropped,
    bound,
    matrices,
    positions,
  };
}
