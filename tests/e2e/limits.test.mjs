// Each limit, tried under a cap on memory and on processor time.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { finish, launch, serve } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, referringTo, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";
import { frame, OPCODE, rpcText, Wire } from "./support/wire.mjs";

const MEMORY_MIB = 512;
const CPU_SECONDS = 30;
// The sanitizers reserve terabytes of addresses, so only they can cap their own memory.
const env = { ASAN_OPTIONS: `hard_rss_limit_mb=${MEMORY_MIB}:quarantine_size_mb=16` };
const OVER_LIMIT = -32003;

const limit = (pid, ...limits) => execFileSync("prlimit", [`--pid=${pid}`, ...limits]);
const list = (count, make) => Array.from({ length: count }, (_, i) => make(i));

async function serveCapped(t, options) {
  const server = await serve(t, { env, ...options });
  limit(server.pid, `--cpu=${CPU_SECONDS}`);
  return server;
}

async function checkCapped(files) {
  const launched = launch(["check", MAIN_SCENE], { cwd: makeProject(files), env });
  try {
    limit(launched.child.pid, `--cpu=${CPU_SECONDS}`);
  } catch {
    // It has ended already.
  }
  const { status, stdout } = await finish(launched);
  assert.equal(status, 1);
  return stdout;
}

/** p0.scene.json to pN.scene.json, each with `width` instances of the next. */
function nestedPrefabs(depth, width, spell = (level) => `p${level}.scene.json`) {
  const instances = (level) =>
    list(level < depth ? width : 0, (i) => ({
      id: `i${i}`,
      parent: "r",
      prefab: spell(level + 1, i),
    }));
  const file = (level) => [`p${level}.scene.json`, scene([{ id: "r" }, ...instances(level)])];
  return Object.fromEntries(list(depth + 1, file));
}

const USES_P0 = { [MAIN_SCENE]: scene([{ id: "a" }, { id: "b", prefab: "p0.scene.json" }]) };

test("a prefab bomb is counted, and refused at the instance that brings it", async () => {
  const problems = await checkCapped({ ...USES_P0, ...nestedPrefabs(9, 10) });
  assert.match(
    problems,
    /^main.scene.json:9:\d+: this would expand to 2345679012 objects.* 8388608/,
  );

  const respelled = (level, i) => `${"./".repeat(i)}p${level}.scene.json`;
  const escaped = JSON.stringify(USES_P0[MAIN_SCENE]).replace("prefab", "pre\\u0066ab");
  const named = scene([{ id: "a", components: { Spawner: { prefab: "p0.scene.json" } } }]);
  const many = scene(list(10_000, (i) => ({ id: `i${i}`, prefab: "p0.scene.json" })));
  for (const files of [
    { ...USES_P0, ...nestedPrefabs(30, 2) },
    { ...USES_P0, ...nestedPrefabs(30, 100, respelled) },
    { [MAIN_SCENE]: escaped, ...nestedPrefabs(9, 10) },
    { [MAIN_SCENE]: named, ...nestedPrefabs(9, 10) },
    { [MAIN_SCENE]: many, ...nestedPrefabs(3, 10) },
  ]) {
    assert.match(await checkCapped(files), /would expand to/);
  }
});

test("an edit cannot set off a prefab bomb either", async (t) => {
  const objects = list(10_000, (i) => ({ id: `o${i}`, prefab: "empty.scene.json" }));
  const files = { ...nestedPrefabs(9, 10), "empty.scene.json": scene([{ id: "r" }]) };
  const server = await serveCapped(t, { objects, files });
  const before = await server.call("world.hash");
  const thousand = "p6.scene.json";
  for (const ops of [
    [{ op: "create", prefab: "p0.scene.json" }],
    [{ op: "create", prefab: thousand, parent: "empty.scene.json:r" }],
    list(10_000, () => ({ op: "create", prefab: thousand })),
    [
      { op: "create", id: "a", prefab: thousand },
      ...list(10_000, () => ({ op: "duplicate", id: "a" })),
    ],
  ]) {
    await assert.rejects(server.call("scene.edit", { ops }), {
      code: OVER_LIMIT,
      message: /would expand/,
    });
  }
  assert.deepEqual(await server.call("world.hash"), before);
});

test("files that nest too deeply are refused, with the limit", async () => {
  const chain = list(5000, (i) => ({ id: `o${i}`, parent: i ? `o${i - 1}` : null }));
  const brackets = `{"livelink": 1, "objects": ${"[".repeat(1_000_000)}`;
  assert.match(await checkCapped({ [MAIN_SCENE]: scene(chain) }), /1024/);
  assert.match(await checkCapped({ [MAIN_SCENE]: brackets }), /:1:\d+: .*128/);
  assert.match(await checkCapped({ ...USES_P0, ...nestedPrefabs(100, 1) }), /at most 32 deep/);
});

test("requests over a limit are refused, with the limit, and change nothing", async (t) => {
  const gun = { id: "gun", components: { Spawner: { prefab: "p0.scene.json" } } };
  const server = await serveCapped(t, { objects: [gun], files: nestedPrefabs(3, 10) });
  const client = await server.connect();
  const before = await client.call("world.hash");
  const chain = list(2000, (i) => ({ op: "create", id: `o${i}`, parent: i ? `o${i - 1}` : null }));
  const spawn = { op: "create", prefab: "p0.scene.json:r" };
  for (const [method, params, message] of [
    ["scene.edit", { ops: list(200_001, () => ({})) }, /200000/],
    ["world.edit", { ops: list(200_001, () => ({})) }, /200000/],
    ["scene.edit", { ops: chain }, /1024/],
    ["world.edit", { ops: list(1000, () => spawn) }, /1048576/],
    ["play.step", { ticks: 1e9 }, /1000000/],
  ]) {
    await assert.rejects(client.call(method, params), { message }, method);
  }
  client.send("[".repeat(1_000_000));
  assert.match((await client.reply()).error.message, /128/);
  client.send(list(10_001, () => 0));
  assert.match((await client.reply()).error.message, /10000 calls/);

  for (let i = 0; i < 256; i++) await client.call("play.subscribe");
  await assert.rejects(client.call("play.subscribe"), { code: OVER_LIMIT, message: /256/ });
  assert.deepEqual(await client.call("world.hash"), before);
});

test("a spawner that asks for too many is refused", async () => {
  const Spawner = { prefab: "p0.scene.json", count: 2_000_000_000 };
  const files = { [MAIN_SCENE]: scene([{ id: "gun", components: { Spawner } }]) };
  assert.match(await checkCapped({ ...files, ...nestedPrefabs(0, 0) }), /at most|from \d+ to \d+/);
});

test("a head, body or message that is too large is refused before it has come", async (t) => {
  const server = await serveCapped(t);
  const [head, body, message] = [
    await Wire.open(server),
    await Wire.open(server),
    await Wire.upgrade(server),
  ];
  head.write(`GET /${"a".repeat(40_000)}`);
  body.write(
    body.head("POST /rpc", { "Content-Type": "application/json", "Content-Length": 2 ** 50 }),
  );
  message.write(frame(OPCODE.text, "{", { length: 2 ** 50 }));
  assert.equal((await head.response()).status, 431);
  assert.equal((await body.response()).status, 413);
  assert.equal((await message.frame()).payload.readUInt16BE(), 1009);
});

test("others are answered during a long seek, and may end it", async (t) => {
  const objects = list(100, (i) => ({ id: `o${i}`, components: { Spin: {} } }));
  const server = await serveCapped(t, { objects });
  await server.call("record.start", { path: "a.jsonl" });
  await server.call("record.stop");
  // Hours of play without a keyframe, as only another program would write it.
  const lines = fs
    .readFileSync(join(server.folder, "a.jsonl"), "utf8")
    .trim()
    .split("\n")
    .slice(0, -1);
  const inputs = list(20_000, (i) =>
    JSON.stringify({ type: "input", position: 300 * (i + 1), key: "KeyA" }),
  );
  await server.call("playback.open", { text: `${[...lines, ...inputs].join("\n")}\n` });
  assert.equal((await server.call("playback.seek", { position: 5000 })).tick, 5000);
  assert.equal((await server.call("playback.seek", { line: lines.length + 10 })).position, 3000);

  const seek = server.call("playback.seek", { position: 6_000_000 });
  await until(async () => (await server.call("playback.status")).position > 3000);
  const { tick } = await server.call("play.pause");
  assert.ok(tick < 6_000_000);
  assert.equal((await seek).position, tick);
});

test("running out of file descriptors turns clients away, and loses nothing", async (t) => {
  const files = { [MAIN_SCENE]: referringTo(["a.png"], [{ id: "ship" }]), "a.png": "image" };
  const server = await serveCapped(t, { files });
  const client = await server.connect();
  const rename = (value) =>
    client.call("scene.edit", { ops: [{ op: "set", id: "ship", path: "/name", value }] });
  const reader = await Wire.open(server);
  limit(server.pid, `--nofile=${fs.readdirSync(`/proc/${server.pid}/fd`).length + 10}:`);
  const crowd = await Promise.all(list(40, () => Wire.open(server)));
  await until(() => crowd.filter(({ ended }) => ended).length >= 28);

  await client.call("play.start");
  await until(async () => (await client.call("play.status")).tick > 3);
  // Either is right: the first edit may need a descriptor for its journal.
  await rename("Crowded").catch(({ message }) => assert.match(message, /too many open files/));
  await assert.rejects(
    client.call("scene.save", { path: "copy.scene.json" }),
    /too many open files/,
  );
  reader.write(reader.head("GET /assets/a.png"));
  assert.equal((await reader.response()).status, 503);

  for (const { socket } of crowd) socket.destroy();
  await until(() => server.post(rpcText(1)).catch(() => false));
  await rename("Alone");
  await client.call("scene.save");
  assert.match(fs.readFileSync(join(server.folder, MAIN_SCENE), "utf8"), /Alone/);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} in mid-step ends the recording, keeps the edits and says goodbye`, async (t) => {
    const objects = list(1000, (i) => ({ id: `o${i}`, components: { Spin: {} } }));
    const server = await serveCapped(t, { objects, args: ["--record", "a.jsonl"] });
    const client = await server.connect();
    await client.call("scene.edit", { ops: [{ op: "create", id: "kept" }] });
    client.send(rpcText(1, "play.step", { ticks: 1_000_000 }));
    await until(async () => (await server.call("play.status")).tick > 0);
    await server.stop(signal);
    assert.equal(await client.closed, 1001);
    assert.match(fs.readFileSync(join(server.folder, "a.jsonl"), "utf8"), /"type": ?"end".*\n$/);
    const again = await serve(t, { folder: server.folder });
    assert.equal((await again.call("scene.get", { id: "kept" })).id, "kept");
  });
}
