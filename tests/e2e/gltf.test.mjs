// glTF files through `livelink convert`.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run } from "./support/livelink.mjs";
import { makeProject, REPOSITORY } from "./support/project.mjs";

const CORPUS = process.env.LIVELINK_CORPUS ?? join(REPOSITORY, "../shared/corpus");
const EXPECTED = join(CORPUS, "expected.json");
const TOLERANCE_METRES = 1e-4;

/** Each entity's names from the root down, its world position and whether it is active. */
async function convert(path) {
  const { status, stdout, stderr } = await run(["convert", path]);
  assert.equal(status, 0, stderr);
  const { entities } = JSON.parse(stdout);
  const byGuid = new Map(entities.map((entity) => [entity.guid, entity]));
  const pathOf = (entity) =>
    entity ? [...pathOf(byGuid.get(entity.components.Parent?.value)), entity.name] : [];
  return entities.map((entity) => ({
    path: pathOf(entity),
    active: !entity.components.Disabled,
    position: entity.components.LocalToWorld.value.slice(12, 15),
  }));
}

function matches(actual, expected) {
  return (
    JSON.stringify(actual.path) === JSON.stringify(expected.path) &&
    actual.active === expected.active &&
    actual.position.every((x, axis) => Math.abs(x - expected.position[axis]) <= TOLERANCE_METRES)
  );
}

function modelOf(nodes) {
  const model = { asset: { version: "2.0" }, scenes: [{ nodes: [0] }], nodes };
  return join(makeProject({ "model.gltf": model }), "model.gltf");
}

test("a child of a mirrored matrix node lands where glTF puts it", async () => {
  const matrix = [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1];
  const nodes = await convert(
    modelOf([{ name: "車", matrix, children: [1] }, { translation: [1, 2, 3] }]),
  );
  assert.equal(nodes.length, 2);
  assert.deepEqual(
    nodes.find((node) => node.path.length === 2),
    { path: ["車", ""], active: true, position: [8, 2, 3] },
  );
});

test("a broken file names file, line, column and cause", async () => {
  const { status, stderr } = await run(["convert", modelOf([{ mesh: 4 }])]);
  assert.equal(status, 1);
  assert.match(stderr, /model\.gltf:14:15: .*index 4 is out of range/);
});

const skip = !existsSync(EXPECTED) && "no corpus; set LIVELINK_CORPUS to its folder";

test("real glTF files give the expected objects", { skip }, async (t) => {
  const all = Object.entries(JSON.parse(readFileSync(EXPECTED, "utf8")));
  const entries = all.filter(([file]) => /\.(gltf|glb)$/.test(file));
  assert.ok(entries.length > 0);
  for (const [file, expected] of entries) {
    await t.test(file, async () => {
      const unmatched = await convert(join(CORPUS, file));
      assert.equal(unmatched.length, expected.objects);
      for (const node of expected.nodes) {
        const index = unmatched.findIndex((actual) => matches(actual, node));
        assert.notEqual(index, -1, `nothing matches ${JSON.stringify(node)}`);
        unmatched.splice(index, 1);
      }
    });
  }
});
