// Real Unity projects, where they are at hand.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, serve } from "./support/livelink.mjs";
import { makeProject, REPOSITORY } from "./support/project.mjs";
import { convert } from "./support/unity.mjs";

const CORPUS = process.env.LIVELINK_CORPUS ?? join(REPOSITORY, "../shared/corpus");
const EXPECTED = join(CORPUS, "expected.json");
const TOLERANCE_METRES = 1e-3;
const skip = !existsSync(EXPECTED) && "no corpus; set LIVELINK_CORPUS to its folder";

/** The expected position is Unity's, or null below a RectTransform. */
function matches(actual, { path, active, position }) {
  const [x, y, z] = actual.position;
  return (
    JSON.stringify(actual.path) === JSON.stringify(path) &&
    actual.active === active &&
    (position ?? []).every((each, axis) => Math.abs(each - [x, y, -z][axis]) <= TOLERANCE_METRES)
  );
}

function assertMatches({ objects }, expected) {
  assert.equal(objects.length, expected.objects);
  const placedFirst = expected.nodes.toSorted((a, b) => !a.position - !b.position);
  for (const node of placedFirst) {
    const index = objects.findIndex((actual) => matches(actual, node));
    assert.notEqual(index, -1, `nothing matches ${JSON.stringify(node)}`);
    objects.splice(index, 1);
  }
}

test("real Unity files give the expected objects, opened or imported", { skip }, async (t) => {
  const all = Object.entries(JSON.parse(readFileSync(EXPECTED, "utf8")));
  const entries = all.filter(([file]) => /\.(unity|prefab)$/.test(file));
  assert.ok(entries.length > 0);
  // A copy, since baked subscenes are cached beside their scene.
  const copy = makeProject();
  cpSync(join(CORPUS, "unity"), join(copy, "unity"), { recursive: true });
  for (const [file, expected] of entries) {
    await t.test(file, async () => {
      assertMatches(await convert(join(copy, file)), expected);
      const output = join(makeProject(), "imported.scene.json");
      const { status, stderr } = await run(["import", join(copy, file), "-o", output]);
      assert.equal(status, 0, stderr);
      const imported = await convert(output);
      assert.doesNotMatch(imported.report, /unknown|override|no longer/);
      assertMatches(imported, expected);
    });
  }
});

test("the bodies of a real scene fall, land, and take an edit on the way", { skip }, async (t) => {
  const folder = makeProject();
  cpSync(join(CORPUS, "unity/PhysicsExamples2D-2022"), folder, { recursive: true });
  const server = await serve(t, { folder, path: "Assets/Scenes/Colliders/CircleCollider2D.unity" });
  const bodies = async () => (await server.call("world.query", { all: ["PhysicsMass"] })).entities;
  const height = ({ components }) => components.LocalToWorld.value[13];
  const start = await bodies();
  assert.ok(start.length > 1);

  await server.call("play.step", { ticks: 10 });
  const [{ guid: id, components: before }] = await bodies();
  assert.ok(before.PhysicsVelocity.velocity[1] < -1);
  const path = "/components/CircleCollider2D/radius";
  await server.call("scene.edit", { ops: [{ op: "set", id, path, value: 0.3 }] });
  const { components: after } = await server.call("world.get", { entity: id });
  assert.deepEqual(after.PhysicsVelocity, before.PhysicsVelocity);
  assert.notDeepEqual(after.PhysicsCollider, before.PhysicsCollider);

  await server.call("play.step", { ticks: 600 });
  const floor = (
    await server.call("world.query", { all: ["PhysicsCollider"], none: ["PhysicsMass"] })
  ).entities[0];
  for (const body of await bodies()) {
    assert.ok(height(body) < height(start.find(({ guid }) => guid === body.guid)));
    assert.ok(height(body) > height(floor), `${body.name} fell through the floor`);
  }
});
