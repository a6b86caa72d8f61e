// Systems as data, their actions and events, and 2D physics, through saving, undo and recordings.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { run, serve } from "./support/livelink.mjs";
import { MAIN_SCENE, REPOSITORY } from "./support/project.mjs";

const example = (name) => readFileSync(join(REPOSITORY, "examples/physics2d", name));
const set = (id, path, value) => ({ op: "set", id, path: `/components/${path}`, value });

test("gravity's strength is edited live, listed, saved and undone", async (t) => {
  const server = await serve(t, { objects: [{ id: "ball", components: { Gravity: {} } }] });
  const client = await server.connect();
  const ball = async () => (await client.call("world.get", { entity: "ball" })).components;
  const gravity = async () =>
    (await client.call("systems.list")).systems.find(({ name }) => name === "Gravity");

  await client.call("systems.edit", { system: "Gravity", settings: { acceleration: 60 } });
  await client.call("play.step", { ticks: 2 });
  assert.ok(Math.abs((await ball()).Gravity.velocity + 2) < 1e-5);
  const listed = await gravity();
  assert.deepEqual(listed.settings, {
    type: "GravitySettings",
    object: "systems",
    value: { acceleration: 60, floor: -20, top: 20, maxDelay: 5 },
  });
  assert.equal(listed.entities, 1);
  assert.ok(listed.time.mean > 0 && listed.time.max >= listed.time.last);
  await client.call(listed.actions[0].method);
  assert.equal((await ball()).Translation.value[1], 20);

  await client.call("scene.save");
  const saved = JSON.parse(readFileSync(join(server.folder, MAIN_SCENE), "utf8"));
  assert.deepEqual(saved.objects[1].components, { GravitySettings: { acceleration: 60 } });
  await client.call("scene.undo");
  assert.equal((await gravity()).settings.object, null);
  assert.equal((await gravity()).settings.value.acceleration, 9.81);
});

test("a pile recorded from mid-play replays, seeks and rewinds exactly", async (t) => {
  const server = await serve(t, {
    files: {
      [MAIN_SCENE]: example("physics2d.scene.json"),
      "marble.scene.json": example("marble.scene.json"),
      "pieces.png": example("pieces.png"),
      "pieces.png.json": example("pieces.png.json"),
    },
  });
  const client = await server.connect();
  assert.deepEqual((await client.call("scene.problems")).problems, []);
  await client.call("play.step", { ticks: 137 });
  await client.call("record.start", { path: "pile.jsonl" });
  await client.call("events.subscribe", { types: ["Contact2D", "Trigger2D"] });
  const inputs = [
    ["Physics2D.push", { entity: "crate10", impulse: [5, 2], author: "tester" }],
    ["scene.edit", { ops: [set("head", "BoxCollider2D/size/0", 2)] }],
    ["systems.edit", { system: "Physics2D", settings: { gravity: [3, -9] } }],
    ["world.edit", { ops: [{ op: "delete", id: "crate2" }] }],
    ["systems.edit", { order: ["Physics2D", "Spawner"] }],
  ];
  const hashes = new Map();
  for (const [index, [method, params]] of inputs.entries()) {
    await client.call(method, params);
    await client.call("play.step", { ticks: 50 });
    hashes.set(index * 53 + 50, await client.call("world.hash"));
    await client.call("play.step", { ticks: 3 });
  }
  await assert.rejects(client.call("Physics2D.push", { entity: "floor" }), /dynamic body/);
  const { hash } = await client.call("record.stop");
  const eventsOf = ({ notifications }) => notifications.flatMap(({ params }) => params.events);
  const events = eventsOf(client);
  assert.ok(events.some(({ value }) => value.trigger === "goal" && value.other === "crate10"));

  await client.call("record.rewind", { ticks: 56 });
  assert.deepEqual(await client.call("world.hash"), hashes.get(209));
  assert.equal(server.output.stdout, `listening on ${server.url}\n`);

  const replay = await run(["replay", "pile.jsonl"], { cwd: server.folder });
  assert.deepEqual(JSON.parse(replay.stdout), { ticks: 265, edits: 3, hash }, replay.stderr);
  assert.equal(replay.status, 0);

  const player = await (await serve(t, { folder: server.folder, path: "pile.jsonl" })).connect();
  await player.call("events.subscribe");
  await player.call("play.step", { ticks: 265 });
  assert.deepEqual(eventsOf(player), events);
  for (const position of [103, 262, 50, 209]) {
    await player.call("playback.seek", { position });
    assert.deepEqual(await player.call("world.hash"), hashes.get(position));
  }
  await assert.rejects(player.call("Physics2D.push", { entity: "ball" }), { code: -32002 });
});
