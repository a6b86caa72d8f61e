// A small glTF model with real geometry.
export const bytes = (array) => Buffer.from(array.buffer);

/** A square in the XY plane: its corners, their colours, and two triangles. */
export const SQUARE = Buffer.concat([
  bytes(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0)),
  bytes(Uint8Array.of(255, 255, 51, 255, 255, 255, 51, 255, 255, 255, 51, 255, 255, 255, 51, 255)),
  bytes(Uint16Array.of(0, 1, 2, 1, 3, 2)),
]);

export function square(uri) {
  const attributes = { POSITION: 0, COLOR_0: 1 };
  return {
    asset: { version: "2.0" },
    buffers: [{ uri, byteLength: SQUARE.length }],
    bufferViews: [{ buffer: 0, byteLength: SQUARE.length }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: "VEC3", count: 4 },
      {
        bufferView: 0,
        byteOffset: 48,
        componentType: 5121,
        normalized: true,
        type: "VEC4",
        count: 4,
      },
      { bufferView: 0, byteOffset: 64, componentType: 5123, type: "SCALAR", count: 6 },
    ],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0.5, 1, 1, 1] } }],
    meshes: [
      { primitives: [{ attributes, indices: 2, material: 0 }] },
      {
        name: "Strip",
        primitives: [
          { attributes, mode: 5 },
          { attributes, mode: 1 },
        ],
      },
    ],
  };
}

export function glb(document) {
  const text = JSON.stringify(document);
  const json = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const words = (...values) => bytes(Uint32Array.from(values));
  const header = words(0x46546c67, 2, 28 + json.length + SQUARE.length, json.length, 0x4e4f534a);
  return Buffer.concat([header, json, words(SQUARE.length, 0x004e4942), SQUARE]);
}
