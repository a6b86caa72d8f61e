// The ball shower example, and what it rests on: templates, spawning and companions.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { serve } from "./support/livelink.mjs";
import { makeProject, REPOSITORY } from "./support/project.mjs";

const BALL = "ball.scene.json:ball";
const COUNT = 20_000;

async function openShower(t) {
  const folder = makeProject();
  cpSync(join(REPOSITORY, "examples/ball-shower"), folder, { recursive: true });
  return (await serve(t, { folder, path: "ball-shower.scene.json" })).connect();
}

/** Maps the GUID of every ball to these of its components. */
async function balls(client, components = []) {
  const found = new Map();
  let cursor;
  do {
    const page = await client.call("world.query", { all: ["Gravity"], components, cursor });
    for (const entity of page.entities) found.set(entity.guid, entity.components);
    cursor = page.cursor;
  } while (cursor);
  return found;
}

const set = (id, path, value) => ({ op: "set", id, path: `/components/${path}`, value });
const componentsOf = async (client, entity) =>
  (await client.call("world.get", { entity })).components;

test("the prefab's colour and scale reach every ball in mid-fall, and move none", async (t) => {
  const client = await openShower(t);
  await client.call("play.step", { ticks: 150 });
  const before = await balls(client, ["Translation", "Gravity"]);
  assert.equal(before.size, COUNT);
  const falling = [...before.values()].filter((ball) => ball.Gravity.velocity < 0);
  assert.ok(falling.length > COUNT / 4, `${falling.length} are falling`);

  const color = [0, 1, 0.5, 1];
  const scale = [2, 2, 2];
  const { converted } = await client.call("scene.edit", {
    ops: [set(BALL, "MeshRenderer/color", color), set(BALL, "Transform/scale", scale)],
  });
  assert.equal(converted, 1);
  const after = await balls(client, ["Translation", "Gravity", "RenderMesh", "LocalToWorld"]);
  assert.equal(after.size, COUNT);
  for (const [guid, { RenderMesh, LocalToWorld, ...motion }] of after) {
    assert.deepEqual(motion, before.get(guid));
    assert.deepEqual(RenderMesh.color, color);
    const position = motion.Translation.value;
    assert.deepEqual(LocalToWorld.value, [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, ...position, 1]);
  }
});

test("B spawns more, from the prefab as it is now, and stopping clears them all", async (t) => {
  const client = await openShower(t);
  await client.call("play.step");
  await client.call("scene.edit", { ops: [set(BALL, "MeshRenderer/mesh", "cube")] });
  await client.call("play.input", { key: "KeyB", down: true });
  await client.call("play.step", { ticks: 3 });
  assert.equal((await balls(client)).size, COUNT + 1000);
  assert.equal((await componentsOf(client, `~${COUNT + 1000}`)).RenderMesh.mesh, "cube");
  await client.call("play.stop");
  assert.equal((await balls(client)).size, 0);
});

test("world.edit makes and destroys balls by the template's GUID", async (t) => {
  const client = await openShower(t);
  const { prefab } = (await componentsOf(client, "shower")).Spawner;
  assert.equal(prefab, BALL);
  const { created } = await client.call("world.edit", {
    ops: [
      { op: "create", prefab },
      { op: "create", prefab, components: { RenderMesh: { color: [0, 0, 0, 1] } } },
    ],
  });
  assert.deepEqual([...(await balls(client)).keys()], created);

  await client.call("scene.edit", { ops: [set(BALL, "MeshRenderer/color", [1, 1, 1, 1])] });
  const colors = [...(await balls(client, ["RenderMesh"])).values()].map((b) => b.RenderMesh.color);
  assert.deepEqual(colors, [
    [1, 1, 1, 1],
    [0, 0, 0, 1],
  ]);

  await client.call("world.edit", { ops: [{ op: "delete", id: created[0] }] });
  assert.deepEqual([...(await balls(client)).keys()], [created[1]]);
  assert.deepEqual((await componentsOf(client, BALL)).Prefab, {});
});

test("clients can follow emitters, and filter on and edit injected components", async (t) => {
  const objects = [
    { id: "fire", components: { ParticleEmitter: { rate: 5 }, MeshRenderer: {} } },
    { id: "raw", mode: "inject", components: { MeshRenderer: {} } },
  ];
  const client = await (await serve(t, { objects })).connect();
  await client.call("world.subscribe", { all: ["ParticleEmitter"] });
  const { created } = await client.notification("world.changed");
  assert.deepEqual(
    created.map(({ guid, components }) => [guid, components.ParticleEmitter.rate]),
    [["fire", 5]],
  );

  await client.call("world.edit", { ops: [set("raw", "MeshRenderer/mesh", "plane")] });
  const filter = { all: ["MeshRenderer"], components: ["MeshRenderer"] };
  const { entities } = await client.call("world.query", filter);
  assert.deepEqual(
    entities.map(({ guid, components }) => [guid, components.MeshRenderer.mesh]),
    [["raw", "plane"]],
  );
});
