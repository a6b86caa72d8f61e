// Presence, archetypes and unsaved changes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "./support/livelink.mjs";
import { MAIN_SCENE, scene } from "./support/project.mjs";

test("a presence is seen by the others until its connection ends", async (t) => {
  const server = await serve(t, { objects: [] });
  const [ann, bob] = [await server.connect(), await server.connect()];
  const seen = (count) => bob.notification("presence.changed", (n) => n.people.length === count);
  await bob.call("presence.subscribe");
  await seen(0);

  const shown = { author: "ann", name: "Änn <b>", selection: ["ship", "~3"] };
  const { person } = await ann.call("presence.set", shown);
  assert.deepEqual((await seen(1)).people, [{ person, ...shown }]);
  const selection = ["x".repeat(40000)];
  await assert.rejects(ann.call("presence.set", { selection }), { code: -32003 });
  await assert.rejects(server.call("presence.set"), /WebSocket/);
  assert.deepEqual((await server.call("presence.list")).people, [{ person, ...shown }]);
  await ann.close();
  await seen(0);
});

test("archetypes count their entities and chunks", async (t) => {
  const plain = Array.from({ length: 500 }, (_, i) => ({ id: `p${i}` }));
  const painted = [0, 0, 1].map((red, i) => ({
    id: `m${i}`,
    components: { MeshRenderer: { color: [red, 0, 0, 1] } },
  }));
  const server = await serve(t, { objects: [...plain, ...painted] });
  const read = async () =>
    (await server.call("world.archetypes")).archetypes.sort((a, b) => b.entities - a.entities);

  const [many, meshes] = await read();
  assert.deepEqual([many.entities, many.chunks], [500, Math.ceil(500 / many.chunkRows)]);
  assert.ok(many.chunks > 1 && many.capacity >= 500 && many.bytes <= many.chunks * 16384);
  assert.ok(meshes.components.includes("RenderMesh"));
  assert.deepEqual([meshes.entities, meshes.chunks], [3, 2]);
  await server.call("scene.edit", { ops: painted.map(({ id }) => ({ op: "delete", id })) });
  assert.deepEqual(await read(), [many]);
});

test("unsaved changes are the net difference from the files, prefabs too", async (t) => {
  const server = await serve(t, {
    objects: [{ id: "a", name: "A" }, { id: "b" }, { id: "e", prefab: "p.scene.json" }],
    files: { "p.scene.json": scene([{ id: "root", name: "Old" }]) },
  });
  const name = (id, value) => ({ op: "set", id, path: "/name", value });
  await server.call("scene.edit", { ops: [name("a", "B"), name("p.scene.json:root", "New")] });
  await server.call("scene.edit", { ops: [name("a", "C"), { op: "delete", id: "b" }] });
  assert.deepEqual((await server.call("scene.unsaved")).changes, [
    { file: MAIN_SCENE, id: "b", path: "", old: { id: "b" } },
    { file: MAIN_SCENE, id: "a", path: "/name", old: "A", new: "C" },
    { file: "p.scene.json", id: "p.scene.json:root", path: "/name", old: "Old", new: "New" },
  ]);
  assert.deepEqual(await server.call("scene.unsaved", { limit: 0 }), { changes: [], total: 3 });
  await server.call("scene.save");
  assert.equal((await server.call("scene.unsaved")).total, 0);
});
