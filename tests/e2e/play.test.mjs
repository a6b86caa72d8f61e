// The play.* methods, and editing while the game runs.
import assert from "node:assert/strict";
import test from "node:test";
import { serve } from "./support/livelink.mjs";
import { until } from "./support/wait.mjs";

const objects = [{ id: "ball", components: { Bounce: {}, Spin: {} } }];
const ball = async (client) => (await client.call("world.get", { entity: "ball" })).components;

test("play starts, pauses, steps and stops", async (t) => {
  const client = await (await serve(t, { objects })).connect();
  const baked = await client.call("world.hash");
  assert.equal((await client.call("play.start")).state, "playing");
  await until(async () => (await client.call("play.status")).tick >= 3);
  const paused = await client.call("play.pause");
  assert.equal(paused.state, "paused");
  const stepped = await client.call("play.step", { ticks: 10 });
  assert.deepEqual(stepped, { ...paused, tick: paused.tick + 10 });
  const played = await client.call("world.hash");

  assert.deepEqual(await client.call("play.stop"), { ...paused, state: "stopped", tick: 0 });
  assert.deepEqual(await client.call("world.hash"), baked);
  await client.call("play.step", { ticks: stepped.tick });
  assert.deepEqual(await client.call("world.hash"), played);
});

test("an edit during play leaves the game's state alone", async (t) => {
  const client = await (await serve(t, { objects })).connect();
  await client.call("play.step", { ticks: 20 });
  const before = await ball(client);
  assert.ok(before.Translation.value[1] > 0);
  await client.call("scene.edit", {
    ops: [{ op: "set", id: "ball", path: "/components/Transform/position/0", value: 4 }],
  });
  const after = await ball(client);
  assert.deepEqual(after.Translation.value, [4, before.Translation.value[1], 0]);
  assert.deepEqual([after.Rotation, after.BounceState], [before.Rotation, before.BounceState]);
});

test("a held key reaches the systems", async (t) => {
  const client = await (await serve(t, { objects })).connect();
  await client.call("play.step");
  const slow = (await ball(client)).BounceState.phase;
  assert.deepEqual(await client.call("play.input", { key: "Space", down: true }), { tick: 2 });
  await client.call("play.step");
  assert.ok((await ball(client)).BounceState.phase > 4 * slow);
});

test("others are answered during a long step, and may end it", async (t) => {
  const crowd = Array.from({ length: 500 }, (_, i) => ({ ...objects[0], id: `b${i}` }));
  const server = await serve(t, { objects: crowd });
  const step = (await server.connect()).call("play.step", { ticks: 1_000_000 });
  await until(async () => (await server.call("play.status")).tick > 0);
  const paused = await server.call("play.pause");
  assert.deepEqual(await step, { ...paused, interrupted: true });
});
