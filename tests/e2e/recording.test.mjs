// Recording, `livelink replay`, playback and rewinding, through the real binary.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { run, serve } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, REPOSITORY, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";

const ball = { id: "ball", components: { Bounce: {}, Spin: {} } };
const spawner = { prefab: "drop.scene.json", count: 12, radius: 3, interval: 0.2 };
const objects = [ball, { id: "shower", components: { Spawner: spawner } }];
const files = {
  "drop.scene.json": scene([
    { id: "drop", components: { Gravity: {} } },
    { id: "tail", parent: "drop", components: { MeshRenderer: { mesh: "cube" } } },
  ]),
  "later.scene.json": scene([{ id: "root", components: { Spin: {} } }]),
};

const set = (id, path, value) => ({ op: "set", id, path, value });
const speed = (value) => set("ball", "/components/Spin/speed", value);
const hashOf = async (client) => (await client.call("world.hash")).hash;
const read = (server, name) => readFileSync(join(server.folder, name), "utf8");

/** In a folder that has nothing else. */
function replay(text, ...args) {
  return run(["replay", "a.jsonl", ...args], { cwd: makeProject({ "a.jsonl": text }) });
}

async function assertReplays(text, { ticks, edits, hash }) {
  const { status, stdout, stderr } = await replay(text, "--threads", "2");
  assert.deepEqual([status, stderr], [0, ""]);
  assert.deepEqual(JSON.parse(stdout), { ticks, edits, hash });
}

/** Every kind of input. Gives the hash at some positions, after their inputs. */
async function session(client) {
  const hashes = new Map();
  let position = 0;
  const step = async (ticks) => {
    hashes.set(position, await hashOf(client));
    await client.call("play.step", { ticks });
    position += ticks;
  };
  await step(30);
  await client.call("scene.edit", { author: "first", ops: [speed(10)] });
  await client.call("scene.edit", { ops: [{ op: "create", id: "n", prefab: "later.scene.json" }] });
  await client.call("play.input", { key: "Space", down: true });
  await step(280);
  await client.call("world.edit", { ops: [set("n", "/name", "renamed"), { op: "create" }] });
  await client.call("scene.undo", { author: "first" });
  await step(20);
  await client.call("world.reset", { entity: "ball", descendants: true });
  await step(10);
  await client.call("play.stop", { author: "second" });
  await step(25);
  hashes.set(position, await hashOf(client));
  return hashes;
}

let recorded;
/** One recording for several tests, begun in mid-play with an unsaved edit. */
function record(t) {
  recorded ??= (async () => {
    const server = await serve(t, { objects, files });
    const client = await server.connect();
    await client.call("scene.edit", { ops: [speed(5)] });
    await client.call("play.step", { ticks: 50 });
    await client.call("record.start", { path: "takes/a.jsonl" });
    const hashes = await session(client);
    const totals = await client.call("record.stop");
    return { hashes, totals, text: read(server, "takes/a.jsonl") };
  })();
  return recorded;
}

test("a recording replays with no other file", async (t) => {
  const { hashes, totals, text } = await record(t);
  assert.deepEqual(totals, { path: "takes/a.jsonl", ticks: 365, edits: 3, hash: hashes.get(365) });
  await assertReplays(text, totals);
  await assertReplays(`\uFEFF${text.replaceAll("\n", "\r\n")}`, totals);
  assert.match(
    text,
    /^{"type":"play","position":340,"tick":390,"author":"second","command":"stop"/m,
  );
});

test("a mismatch names the checkpoint, then the entity and field", async (t) => {
  const { text } = await record(t);
  const { status, stdout, stderr } = await replay(text.replace('"value":10}', '"value":11}'));
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /^a\.jsonl:\d+:1: the checkpoint at position 60 \(tick 110\) differs/);
  assert.match(stderr, /position 240, entity "ball" differs at \/components\/(Rotation|Spin)/);
});

test("a cut is reported, and damage or another format is refused", async (t) => {
  const { text } = await record(t);
  const cut = await replay(text.slice(0, text.indexOf('{"type":"keyframe","position":240') + 80));
  assert.equal(cut.status, 0);
  assert.equal(JSON.parse(cut.stdout).ticks, 180);
  assert.match(cut.stderr, /warning: the recording is cut off/);
  for (const [bad, message] of [
    [text.replace('{"type":"hash"', '{"type":hash'), /^a\.jsonl:\d+:9: /],
    [text.replace('"format":1', '"format":2'), /use a newer livelink/],
    [text.replace(/"world":".{40}/, "$&AAAA"), /checksum/],
    ["{}", /not a recording/],
  ]) {
    const { status, stderr } = await replay(bad);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

test("the first format still opens", async () => {
  const { status, stdout, stderr } = await run([
    "replay",
    join(REPOSITORY, "tests/fixtures/recording-1.jsonl"),
  ]);
  assert.equal(status, 0, stderr);
  const { ticks, edits } = JSON.parse(stdout);
  assert.deepEqual([ticks, edits], [365, 3]);
});

test("a recording that another tool has rewritten replays the same", async () => {
  const fixture = join(REPOSITORY, "tests/fixtures/recording-1.jsonl");
  const lines = readFileSync(fixture, "utf8").trimEnd().split("\n");
  const rewritten = lines.map((line) =>
    JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(line)).reverse())).replace(
      /"position":(\d+)/,
      '"position": $1.0',
    ),
  );
  const cwd = makeProject({ "r.jsonl": `\uFEFF${rewritten.join("\r\n")}\r\n` });
  const { status, stdout, stderr } = await run(["replay", "r.jsonl"], { cwd });
  assert.deepEqual([status, stderr], [0, ""]);
  assert.equal(stdout, (await run(["replay", fixture])).stdout);
});

test("a scene that only mentions a recording is not written over by one", async (t) => {
  const note = { id: "note", components: { Clip: { type: "recording" } } };
  const server = await serve(t, { objects: [note] });
  await assert.rejects(server.call("record.start", { path: MAIN_SCENE }), { code: -32004 });
  assert.match(readFileSync(join(server.folder, MAIN_SCENE), "utf8"), /"Clip"/);
});

test("recording, subscribers and threads change no hash", async (t) => {
  const bare = await serve(t, { objects, files, args: ["--threads=1", "--rewind-buffer=0"] });
  const busy = await serve(t, { objects, files, args: ["--threads=3", "--record", "a.jsonl"] });
  const client = await busy.connect();
  await client.call("world.subscribe");
  await client.call("scene.subscribe");
  const hashes = await session(client);
  assert.deepEqual(hashes, await session(await bare.connect()));
  await busy.stop();
  await assertReplays(read(busy, "a.jsonl"), { ticks: 365, edits: 3, hash: hashes.get(365) });
});

test("a recording replaces only a recording, inside the root", async (t) => {
  const server = await serve(t, { objects, files: { ...files, "notes.txt": "mine" } });
  symlinkSync(makeProject(), join(server.folder, "out"));
  for (const path of [MAIN_SCENE, "later.scene.json", "notes.txt", "../a.jsonl", "out/a.jsonl"])
    await assert.rejects(server.call("record.start", { path }), { code: -32004 });
  assert.equal(read(server, "notes.txt"), "mine");
  await assert.rejects(server.call("record.stop"), { code: -32602 });
  await server.call("record.start", { path: "a.jsonl" });
  await assert.rejects(server.call("record.start", { path: "b.jsonl" }), { code: -32002 });
  await assert.rejects(server.call("record.save", { path: "a.jsonl" }), /in use/);
  await server.call("record.stop");

  await server.call("record.start", { path: "a.jsonl" });
  const hash = await hashOf(server);
  await server.call("scene.open", { path: "later.scene.json" });
  assert.equal((await server.call("record.status")).recording, false);
  await assertReplays(read(server, "a.jsonl"), { ticks: 0, edits: 0, hash });
});

test("a failed write ends the recording, and the session goes on", async (t) => {
  const server = await serve(t, { objects, files });
  await server.call("record.start", { path: "a.jsonl" });
  execFileSync("prlimit", [`--pid=${server.pid}`, "--fsize=10000:"]);
  await until(async () => {
    await server.call("play.step", { ticks: 240 });
    return /the recording has ended: cannot write a\.jsonl/.test(server.output.stderr);
  });
  assert.match((await server.call("record.status")).failure, /file too large/);
  await assert.rejects(server.call("record.stop"), { code: -32004 });
  await server.call("scene.edit", { ops: [speed(1)] });
  const { status, stderr } = await replay(read(server, "a.jsonl"));
  assert.equal(status, 0);
  assert.match(stderr, /cut off/);
});

test("a change on disk is recorded, and so are edits to an imported scene", async (t) => {
  const model = { asset: { version: "2.0" }, scenes: [{ nodes: [0] }], nodes: [{ name: "A" }] };
  const server = await serve(t, { files: { "m.gltf": model }, path: "m.gltf" });
  await server.call("scene.edit", { ops: [{ op: "create", ...ball }] });
  await server.call("record.start", { path: "a.jsonl" });
  await server.call("play.step", { ticks: 5 });
  const before = await hashOf(server);
  model.nodes[0].translation = [1, 2, 3];
  writeFileSync(join(server.folder, "m.gltf"), JSON.stringify(model));
  await until(async () => (await hashOf(server)) !== before);
  const totals = await server.call("record.stop");
  await assertReplays(read(server, "a.jsonl"), totals);
});

test("playback seeks either way, plays at any speed, and branches", async (t) => {
  const { hashes, text } = await record(t);
  const server = await serve(t, { files: { "a.jsonl": text }, path: "a.jsonl" });
  const client = await server.connect();
  await client.call("world.subscribe", { entities: ["n"] });
  for (const position of [330, 0, 365, 30, 340, 310]) {
    assert.equal((await client.call("playback.seek", { position })).position, position);
    assert.equal(await hashOf(client), hashes.get(position));
  }
  await client.notification("world.changed", ({ destroyed }) => destroyed.includes("n"));
  await assert.rejects(client.call("scene.edit", { ops: [speed(1)] }), /playback\.branch/);
  await assert.rejects(client.call("world.edit", { ops: [] }), { code: -32002 });

  await client.call("play.stop");
  await client.call("play.speed", { speed: 50 });
  await client.call("play.start");
  await until(async () => (await client.call("play.status")).state === "paused");
  assert.equal(await hashOf(client), hashes.get(365));
  assert.equal((await client.call("playback.status")).mismatch, undefined);

  await client.call("playback.seek", { position: 100 });
  await client.call("playback.branch");
  await client.call("record.start", { path: "b.jsonl" });
  await client.call("scene.edit", { ops: [speed(1)] });
  assert.equal((await client.call("play.step", { ticks: 400 })).tick, 550);
  const totals = await client.call("record.stop");
  await assertReplays(read(server, "b.jsonl"), totals);
  await assert.rejects(client.call("scene.save"), { code: -32004 });
  await client.call("scene.save", { path: "branch.scene.json" });
  await client.call("scene.open", { path: MAIN_SCENE, discard: true });
  await client.call("scene.edit", { ops: [{ op: "create" }] });
  assert.deepEqual(await client.call("scene.save"), { written: [MAIN_SCENE] });
});

test("a session rewinds, and saves its past, without having been recorded", async (t) => {
  const server = await serve(t, { objects, files });
  const client = await server.connect();
  const hashes = await session(client);
  const before = await client.call("play.status");
  const after = await client.call("record.rewind", { ticks: 365 });
  assert.deepEqual(after, { state: "paused", tick: 0, revision: before.revision + 1 });
  assert.equal(await hashOf(client), hashes.get(0));
  await assert.rejects(client.call("scene.get", { id: "n" }), { code: -32001 });
  await assert.rejects(client.call("record.rewind", { ticks: 366 }), /only the last 365/);
  await client.call("play.step", { ticks: 5 });
  const totals = await client.call("record.save", { path: "a.jsonl" });
  assert.deepEqual([totals.ticks, totals.edits], [370, 4]);
  await assertReplays(read(server, "a.jsonl"), totals);
});

test("a recording's edits carry over to a newer scene, or are reported", async (t) => {
  const { text } = await record(t);
  const newer = { ...ball, name: "Newer" };
  const server = await serve(t, {
    objects: [newer, { id: "n" }],
    files: { ...files, "a.jsonl": text },
  });
  const { applied, skipped, misfits } = await server.call("record.apply", { path: "a.jsonl" });
  assert.deepEqual([applied, skipped], [2, 1]);
  assert.match(text.split("\n")[misfits[0].line - 1], /"op":"create"/);
  const { name, components } = await server.call("scene.get", { id: "ball" });
  assert.deepEqual([name, components.Spin.speed], ["Newer", 5]);
});

test("a recorded apply or revert takes only the overrides that it took then", async (t) => {
  const instance = (tail) => ({ id: "d", prefab: "drop.scene.json", overrides: { tail } });
  for (const op of ["apply", "revert"]) {
    const old = await serve(t, { objects: [instance({ "/name": "Old" })], files });
    await old.call("record.start", { path: "a.jsonl" });
    await old.call("scene.edit", { ops: [{ op, id: "d" }] });
    await old.call("record.stop");

    const newer = await serve(t, {
      objects: [instance({ "/name": "Old", "/active": false })],
      files: { ...files, "a.jsonl": read(old, "a.jsonl") },
    });
    assert.equal((await newer.call("record.apply", { path: "a.jsonl" })).applied, 1);
    await newer.call("scene.save");
    assert.deepEqual(JSON.parse(read(newer, MAIN_SCENE)).objects, [instance({ "/active": false })]);
    const { name, active } = JSON.parse(read(newer, "drop.scene.json")).objects[1];
    assert.deepEqual([name, active], [op === "apply" ? "Old" : undefined, undefined]);
  }
});

test("a branch is saved with the prefabs that only its recording has", async (t) => {
  const { text } = await record(t);
  const server = await serve(t, { files: { "a.jsonl": text }, path: "a.jsonl" });
  await server.call("playback.seek", { position: 365 });
  await server.call("playback.branch");
  const { written } = await server.call("scene.save", { path: "branch.scene.json" });
  assert.ok(written.includes("drop.scene.json"));
  const { status, stdout } = await run(["check", "branch.scene.json"], { cwd: server.folder });
  assert.equal(status, 0, stdout);
});

test("a branch is not saved over a scene that has changed since, and says what to do", async (t) => {
  const { text } = await record(t);
  const newer = [{ id: "newer" }];
  const server = await serve(t, { objects: newer, files: { "a.jsonl": text }, path: "a.jsonl" });
  await server.call("playback.branch");
  await assert.rejects(server.call("scene.save", { path: MAIN_SCENE }), {
    code: -32002,
    message: /changed outside since the recording; choose another path/,
  });
  assert.deepEqual(JSON.parse(read(server, MAIN_SCENE)).objects, newer);
});
