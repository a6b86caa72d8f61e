// What an HLOD makes of built-in shapes and of glTF files, sound or broken.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { glb, SQUARE, square } from "./support/gltf.mjs";
import { serve } from "./support/livelink.mjs";

const rounded = (numbers) => numbers.map((number) => Math.round(number * 1000) / 1000 + 0);
const minus = (a, b) => a.map((each, axis) => each - b[axis]);
const dot = (a, b) => a.reduce((sum, each, axis) => sum + each * b[axis], 0);
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];

async function open(t, files = {}) {
  const objects = [
    { id: "block", components: { Hlod: { levels: [{ root: "part" }] } } },
    { id: "part", parent: "block", components: { MeshRenderer: {} } },
  ];
  const server = await serve(t, {
    files: { "main.scene.json": { livelink: 1, objects }, ...files },
  });
  const client = await server.connect();
  const merged = async () => {
    const { MergedMesh } = (await client.call("world.get", { entity: "block#merged" })).components;
    const rows = (name, width, Type = Float32Array) => {
      const all = [...new Type(Uint8Array.from(Buffer.from(MergedMesh[name], "base64")).buffer)];
      return Array.from({ length: all.length / width }, (_, at) =>
        all.slice(at * width, (at + 1) * width),
      );
    };
    return {
      ...MergedMesh,
      positions: rows("positions", 3),
      normals: rows("normals", 3),
      colors: rows("colors", 4),
      emissions: rows("emissions", 1),
      triangles: rows("indices", 3, Uint32Array),
    };
  };
  const merge = async (renderer, transform = {}) => {
    const set = (type, value) => ({ op: "set", id: "part", path: `/components/${type}`, value });
    await client.call("scene.edit", {
      ops: [set("MeshRenderer", renderer), set("Transform", transform)],
    });
    return merged();
  };
  return { server, client, merge, merged };
}

/** Also checks that each triangle faces as its normals do. Negative for a solid turned inside out. */
function volumeOf({ positions, normals, triangles }) {
  let volume = 0;
  for (const corners of triangles) {
    const [a, b, c] = corners.map((corner) => positions[corner]);
    const facing = cross(minus(b, a), minus(c, a));
    for (const corner of corners) assert.ok(dot(facing, normals[corner]) > 0);
    volume += dot(a, facing) / 6;
  }
  return volume;
}

test("shapes keep their size, place, colour and outside, even when mirrored", async (t) => {
  const { merge } = await open(t);
  const volumes = { cube: 1, sphere: 0.524, cylinder: 0.785, capsule: 1.309, plane: 0 };
  for (const [mesh, volume] of Object.entries(volumes)) {
    const share =
      volumeOf(await merge({ mesh }, { scale: [-2, 1, 1], rotation: [10, 20, 30] })) / 2;
    assert.ok(Math.abs(share - volume) <= 0.12 * volume + 1e-6, `${mesh}: ${share}`);
  }
  const look = { color: [1, 0.5, 0, 1], emission: 2 };
  const cube = await merge(look, { position: [10, 0, 0], scale: [2, 4, 6], rotation: [0, 90, 0] });
  assert.deepEqual(
    [rounded(cube.min), rounded(cube.max)],
    [
      [7, -2, -1],
      [13, 2, 1],
    ],
  );
  assert.deepEqual(cube.colors, Array(24).fill(look.color));
  assert.deepEqual(cube.emissions, Array(24).fill([2]));
});

test("glTF meshes are merged from any container, with their colours", async (t) => {
  const { server, client, merge, merged } = await open(t, {
    "models/a.glb": glb(square()),
    "models/b.gltf": square("the%20square.bin"),
    "models/the square.bin": SQUARE,
    "models/c.gltf": `\ufeff${JSON.stringify(square(`data:;base64,${SQUARE.toString("base64")}`))}`,
  });
  for (const mesh of ["models/a.glb", "models/c.gltf#0", "models/b.gltf"]) {
    const result = await merge({ mesh, color: [1, 0.5, 1, 1] }, { position: [0, 0, 3] });
    assert.deepEqual(
      [result.min, result.max],
      [
        [0, 0, 3],
        [1, 1, 3],
      ],
    );
    assert.equal(volumeOf(result), 1);
    assert.deepEqual(rounded(result.colors[0]), [0.5, 0.5, 0.2, 1]);
  }
  const strip = await merge({ mesh: "models/a.glb#Strip" }, { position: [0, 0, 3] });
  assert.equal(volumeOf(strip), 1);
  const replaced = await merge({ mesh: "models/b.gltf", colorMode: "replace" });
  assert.deepEqual(rounded(replaced.colors[0]), [1, 1, 0.2, 1]);

  const stretched = Buffer.from(SQUARE);
  stretched.writeFloatLE(5, 12);
  writeFileSync(join(server.folder, "models/the square.bin"), stretched);
  await client.call("asset.reload", { path: "models/the square.bin" });
  assert.deepEqual((await merged()).max, [5, 1, 0]);
});

test("sparse values take their places", async (t) => {
  const document = square();
  const indices = { bufferView: 0, byteOffset: 64, componentType: 5123 };
  document.accessors[0].sparse = { count: 1, indices, values: { bufferView: 0, byteOffset: 36 } };
  const { merge } = await open(t, { "a.glb": glb(document) });
  assert.deepEqual((await merge({ mesh: "a.glb" })).positions[0], [1, 1, 0]);
});

test("a mesh that cannot be read is left out, with the cause", async (t) => {
  const changed = (table, change, row = 0) => {
    const document = square();
    Object.assign(document[table][row], change);
    return glb(document);
  };
  const cases = [
    [glb(square()).subarray(0, 100), /it is not glTF/],
    [glb(square()).subarray(0, -4), /one of its buffers is missing/],
    [changed("buffers", { uri: "../../outside.bin" }), /one of its buffers is missing/],
    [changed("materials", { emissiveFactor: [1, null, 1] }), /colour is not made of numbers/],
    [changed("accessors", { count: 400 }), /past the end of its buffer/],
    [changed("accessors", { byteOffset: -4 }), /past the end of its buffer/],
    [changed("accessors", { count: 1e30 }), /too long to merge/],
    [changed("accessors", { count: 3 }), /COLOR_0 has the wrong type or count/],
    [changed("accessors", { bufferView: 7 }), /"bufferViews" leads nowhere/],
    [changed("accessors", { bufferView: undefined }), /it is compressed/],
    [
      changed("meshes", { primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }),
      /not scalars/,
    ],
    [changed("accessors", { byteOffset: 48 }, 2), /an index out of range/],
  ];
  const { client, merge } = await open(
    t,
    Object.fromEntries(cases.map(([file], at) => [`${at}.glb`, file])),
  );
  for (const [at, [, cause]] of cases.entries()) {
    assert.deepEqual((await merge({ mesh: `${at}.glb` })).triangles, []);
    const { problems } = await client.call("scene.problems");
    assert.match(problems[0].message, /is left out of the merged mesh/);
    assert.match(problems[0].message, cause);
  }
});
