// Looking back while a session waits, and finding, fetching and opening recordings.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serve } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";

const objects = [{ id: "top", components: { Spin: { speed: 10 } } }, { id: "rock" }];
const speed = (value) => [{ op: "set", id: "top", path: "/components/Spin/speed", value }];

/** 300 ticks, with an edit by Ann at 100 and a drag by Bob at 200. Gives the hashes at each. */
async function play(client) {
  const hashes = {};
  const step = async (position) => {
    await client.call("play.step", { ticks: 100 });
    hashes[position] = (await client.call("world.hash")).hash;
  };
  await step(100);
  await client.call("scene.edit", { ops: speed(20), author: "ann", label: "Faster" });
  hashes[100] = (await client.call("world.hash")).hash;
  await step(200);
  for (const value of [30, 40]) {
    await client.call("scene.edit", { ops: speed(value), author: "bob", gesture: "drag" });
  }
  await step(300);
  return hashes;
}

const speedOf = async (client) =>
  (await client.call("scene.get", { id: "top" })).components.Spin.speed;

test("the past is played while the session waits with its world, undo and files", async (t) => {
  const server = await serve(t, { objects });
  const client = await server.connect();
  const hashes = await play(client);
  const marks = [
    { position: 200, author: "bob", origin: "client" },
    { position: 100, author: "ann", label: "Faster", origin: "client" },
  ];
  const live = { source: "live", start: 0, end: 300, position: 300, speed: 1, waiting: 0 };
  assert.deepEqual(await client.call("timeline.get"), { ...live, marks, complete: true });
  assert.equal((await client.call("timeline.get", { limit: 1 })).complete, false);

  await client.call("timeline.subscribe");
  await client.call("playback.open");
  await client.call("playback.seek", { position: 250 });
  const { revision } = await client.call("playback.seek", { position: 100 });
  await client.notification("timeline.changed", (now) => now.position === 100);
  assert.equal((await client.call("world.hash")).hash, hashes[100]);
  const past = { ...live, source: "past", position: 100, waiting: 1 };
  assert.deepEqual(await client.call("timeline.get"), { ...past, marks, complete: true });
  await assert.rejects(client.call("scene.edit", { ops: speed(1) }), { code: -32002 });
  await assert.rejects(client.call("scene.open", { path: MAIN_SCENE }), /playback\.close/);
  await client.call("scene.save", { path: "copy.scene.json" });

  assert.ok((await client.call("playback.close")).revision > revision);
  assert.deepEqual(await client.call("world.hash"), { hash: hashes[300], tick: 300 });
  assert.deepEqual(await client.call("timeline.get"), { ...live, marks, complete: true });
  await assert.rejects(client.call("playback.close"), { code: -32002 });
  await client.call("scene.undo", { author: "bob" });
  assert.equal(await speedOf(client), 20);

  await client.call("playback.open");
  const renamed = [objects[0], { id: "rock", name: "Stone" }];
  writeFileSync(join(server.folder, MAIN_SCENE), JSON.stringify(scene(renamed)));
  // Long enough for the watcher, which gathers events for 40 ms, to report during the playback.
  client.notifications.length = 0;
  await client.call("play.start");
  await client.notification("timeline.changed", (now) => now.position > 12);
  assert.equal((await client.call("scene.get", { id: "rock" })).name, undefined);
  await client.call("playback.close");
  await until(async () => (await client.call("scene.get", { id: "rock" })).name === "Stone");

  await client.call("playback.open");
  await server.kill();
  assert.equal(await speedOf(await serve(t, { folder: server.folder })), 20);
});

test("a branch from the past rewinds the session itself", async (t) => {
  const server = await serve(t, { objects });
  const hashes = await play(server);
  assert.equal((await server.call("playback.open", { position: 9999 })).position, 300);
  const { line } = await server.call("playback.seek", { position: 100 });
  await server.call("playback.seek", { line: line - 1 });
  await assert.rejects(server.call("playback.branch"), /not to a line/);
  await server.call("playback.seek", { position: 100 });
  const { state, tick } = await server.call("playback.branch", { author: "cy" });
  assert.deepEqual([state, tick], ["paused", 100]);
  assert.equal((await server.call("world.hash")).hash, hashes[100]);
  assert.equal((await server.call("timeline.get")).source, "live");
  assert.deepEqual((await server.call("scene.save")).written, [MAIN_SCENE]);
  await server.call("scene.undo", { author: "cy" });
  assert.equal(await speedOf(server), 40);
});

test("recordings are listed, downloaded, and opened by path or text", async (t) => {
  const server = await serve(t, { objects, files: { "log.jsonl": '{"secret": 1}\n' } });
  const path = "recordings/a b.jsonl";
  await server.call("record.start", { path });
  const hashes = await play(server);
  assert.equal((await server.call("timeline.get")).recording, path);
  await server.call("record.stop");
  const text = readFileSync(join(server.folder, path), "utf8");
  symlinkSync(
    join(makeProject({ "far.jsonl": text }), "far.jsonl"),
    join(server.folder, "l.jsonl"),
  );

  const { recordings } = await server.call("record.list");
  assert.deepEqual(
    recordings.map((file) => [file.path, file.bytes]),
    [[path, Buffer.byteLength(text)]],
  );
  assert.equal((await server.request("/assets/recordings/a%20b.jsonl")).text, text);
  assert.equal((await server.request("/assets/log.jsonl")).status, 403);
  assert.equal((await server.request("/assets/l.jsonl")).status, 404);

  await assert.rejects(server.call("playback.open", { path: "log.jsonl" }), { code: -32004 });
  await assert.rejects(server.call("playback.open", { text: "" }), { code: -32602 });
  assert.equal((await server.call("timeline.get")).source, "live");
  await server.call("playback.open", { path });
  await server.call("playback.open", { text });
  await server.call("playback.seek", { position: 100 });
  await server.call("playback.branch");
  await server.call("scene.edit", { ops: speed(5) });
  await server.call("play.step", { ticks: 10 });
  await server.call("playback.open");
  assert.equal((await server.call("timeline.get")).waiting, 2);
  await server.call("playback.close");
  assert.equal(await speedOf(server), 5);
  await server.call("playback.close");
  assert.deepEqual(await server.call("world.hash"), { hash: hashes[300], tick: 300 });
  await server.call("playback.open", { path }); // The server must stop cleanly from here too.
});

test("whatever is done meanwhile, each session that waited comes back as it was", async (t) => {
  const server = await serve(t, { objects });
  const client = await server.connect();
  for (const stream of ["scene", "world", "viewport", "play", "timeline"]) {
    await client.call(`${stream}.subscribe`);
  }
  await client.call("record.start", { path: "a.jsonl" });
  await play(client);
  await client.call("record.stop");

  let seed = 7;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const state = async () => [await client.call("world.hash"), await speedOf(client)];
  const commands = [
    () => ["scene.edit", { ops: speed(below(90) + 1) }],
    () => ["scene.edit", { ops: [{ op: "create", components: { Spin: {} } }] }],
    () => ["scene.undo"],
    () => ["play.step", { ticks: below(200) }],
    () => ["play.stop"],
    () => ["record.start", { path: "b.jsonl" }],
    () => ["playback.open", below(2) ? {} : { path: "a.jsonl" }],
    ({ start, end }) => ["playback.seek", { position: below(end - start + 1) }],
    () => ["playback.branch"],
    () => ["playback.close"],
  ];
  const waiting = [];
  let [revision, resumed] = [0, 0];
  for (let round = 0; round < 400; round++) {
    const [timeline, before] = [await client.call("timeline.get"), await state()];
    const [method, params] = commands[below(commands.length)](timeline);
    await client.call(method, params).catch((error) => {
      if (![-32002, -32003, -32602].includes(error.code)) throw error;
    });
    const depth = (await client.call("timeline.get")).waiting;
    if (depth > waiting.length) waiting.push(before);
    if (depth < waiting.length) {
      // A branch from the past takes the session to the moment that was in view.
      const left = waiting.pop();
      assert.deepEqual(await state(), method === "playback.branch" ? before : left, `${round}`);
      resumed++;
    }
    const status = await client.call("play.status");
    assert.ok(status.revision >= revision);
    revision = status.revision;
  }
  assert.ok(resumed > 10);
});
