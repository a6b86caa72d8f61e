// Modules, built by the real compiler and rebuilt while they run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, serve } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, REPOSITORY, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";

const SOURCE = join(REPOSITORY, "tests/e2e/support/car-module.c");
const OBJECTS = [
  { id: "a", components: { Car: { speed: 7 } } },
  { id: "b", components: { Depot: { size: 2 } } },
  { id: "rock", components: { Spin: {} } },
];

const builds = makeProject();
const built = new Set();

function compile(source, output, flags = []) {
  const include = join(REPOSITORY, "world/include");
  const options = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", `-I${include}`, ...flags];
  execFileSync(process.env.CC ?? "cc", [...options, source, "-o", output]);
  return output;
}

/** The path of car-module.c, built with one of its variants. */
function build(variant) {
  const path = join(builds, `${variant}.so`);
  if (!built.has(variant)) compile(SOURCE, path, [`-D${variant}`]);
  built.add(variant);
  return path;
}

async function open(t, args = []) {
  const files = { [MAIN_SCENE]: scene(OBJECTS), "game.so": readFileSync(build("FIRST")) };
  const server = await serve(t, { files, args: ["--module", "game.so", ...args] });
  const client = await server.connect();
  await client.call("scene.subscribe");
  const file = join(server.folder, "game.so");
  const problems = async () => (await client.call("scene.problems")).problems;
  const reloaded = () => client.notification("scene.changed", ({ author }) => author === "module");
  return {
    server,
    client,
    file,
    problems,
    reloaded,
    problem: (pattern) =>
      until(async () => (await problems()).find(({ message }) => pattern.test(message))),
    async reload(variant) {
      copyFileSync(build(variant), file);
      const change = await reloaded();
      assert.equal((await client.call("world.verify")).equal, true);
      return change;
    },
    step: (ticks = 1) => client.call("play.step", { ticks }),
    live: async (entity) => (await client.call("world.get", { entity })).components,
  };
}

test("a rebuild replaces types, converters, systems and methods, and keeps the state", async (t) => {
  const s = await open(t);
  await s.step(3);
  assert.deepEqual((await s.live("a")).Car, { speed: 7, driven: 21 });
  assert.deepEqual((await s.live("b")).Bays, { count: 2 });
  await s.client.call("Car.park");
  await s.step(2);
  const rock = await s.live("rock");

  compile(SOURCE, s.file, ["-DRENAMED"]);
  assert.deepEqual((await s.reloaded()).types, ["Car"]);
  assert.deepEqual((await s.live("a")).Car, { name: "new", driven: 14, velocity: 7 });
  assert.deepEqual((await s.live("b")).Bays, { count: 20 });
  assert.deepEqual(await s.live("rock"), rock);
  await until(() => s.server.output.stderr.includes("reloaded game.so, and reconverted 2 objects"));
  assert.equal((await s.step()).tick, 6);
  assert.equal((await s.live("a")).Car.driven, 14 + 70);
  await assert.rejects(s.client.call("Car.park"), { code: -32601 });
  assert.equal((await s.client.call("scene.info")).unsaved, false);

  assert.deepEqual((await s.reload("EMPTY")).types, ["Car", "Depot", "Bays"]);
  await s.step();
  assert.deepEqual([(await s.live("a")).Car, (await s.live("b")).Bays], [undefined, undefined]);
  await s.reload("FIRST");
  assert.deepEqual((await s.live("a")).Car, { speed: 7, driven: 0 });
  assert.deepEqual(await s.problems(), []);
});

test("a value is kept and flagged until its rename is declared", async (t) => {
  const s = await open(t);
  await s.reload("MISNAMED");
  await s.client.call("scene.edit", { ops: [{ op: "set", id: "a", path: "/name", value: "A" }] });
  await s.client.call("scene.save");
  assert.equal((await s.live("a")).Car.velocity, 0);
  assert.equal((await s.problem(/unknown field "speed" in Car/)).severity, "warning");
  await s.reload("RENAMED");
  assert.equal((await s.live("a")).Car.velocity, 7);
  assert.deepEqual(await s.problems(), []);

  await s.client.call("scene.open", { path: MAIN_SCENE });
  assert.equal((await s.live("a")).Car.velocity, 7);
});

test("a build that cannot be used leaves the old one running, and says why", async (t) => {
  const s = await open(t);
  const whole = readFileSync(build("RENAMED"));
  const faults = [
    [whole.subarray(0, 5000), /only partly written/],
    [Buffer.from("not code ".repeat(20)), /not a shared library/],
    [Buffer.concat([whole.subarray(0, 5000)], whole.length), /only partly written/],
    [readFileSync(build("UNDEFINED")), /undefined symbol: ll_no_such_function/],
    [readFileSync(build("NO_ENTRY")), /no entry point/],
    [readFileSync(build("OTHER_ABI")), /ABI version 999/],
    [readFileSync(build("BAD_TYPE")), /in the module "game": .*"Spin" already/],
    [readFileSync(build("BAD_SYSTEM")), /system "Drive".*unknown component "Cra"/],
  ];
  for (const [i, [bytes, cause]] of faults.entries()) {
    writeFileSync(s.file, bytes);
    const { message, severity } = await s.problem(cause);
    assert.match(message, /^cannot reload game.so, so its last build runs on: /);
    assert.equal(severity, "error");
    await s.step();
    assert.deepEqual((await s.live("a")).Car, { speed: 7, driven: 7 * (i + 1) });
  }
  copyFileSync(build("FIRST"), s.file);
  await until(async () => (await s.problems()).length === 0);
  await s.reload("RENAMED");
  assert.equal((await s.live("a")).Car.driven, 7 * faults.length);
});

test("a recording names its modules, and replays across a reload", async (t) => {
  const s = await open(t, ["--record", "run.jsonl"]);
  await s.step(10);
  await s.reload("RENAMED");
  await s.step(10);
  await assert.rejects(s.client.call("record.rewind", { ticks: 11 }), /only the last 10 ticks/);
  await s.client.call("record.rewind", { ticks: 5 });
  const { hash } = await s.client.call("record.stop");

  const cwd = s.server.folder;
  const lines = readFileSync(join(cwd, "run.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  const at = lines.findIndex(({ type }) => type === "module");
  assert.equal(lines[0].modules[0].name, "game");
  assert.notEqual(lines[at].hash, lines[0].modules[0].hash);
  assert.equal(lines[at + 1].type, "keyframe");

  const flags = (...variants) => variants.flatMap((variant) => ["--module", build(variant)]);
  const replay = (...variants) => run(["replay", "run.jsonl", ...flags(...variants)], { cwd });
  const whole = await replay("RENAMED", "FIRST");
  assert.deepEqual([whole.stderr, JSON.parse(whole.stdout).hash], ["", hash]);
  for (const [variants, cause] of [
    [[], /needs the module "game" \(build [0-9a-f]{16}\); give its file with --module/],
    [["RENAMED"], /the module "game" differs: build [0-9a-f]{16} was recorded/],
    [["FIRST"], new RegExp(`the module "game" differs: build ${lines[at].hash} was recorded`)],
  ]) {
    const { status, stderr } = await replay(...variants);
    assert.match(stderr, cause);
    assert.equal(status, 1);
  }

  const played = await serve(t, {
    folder: cwd,
    path: "run.jsonl",
    args: flags("FIRST", "RENAMED"),
  });
  for (const [position, car] of [
    [12, { name: "new", driven: 210, velocity: 7 }],
    [4, { speed: 7, driven: 28 }],
  ]) {
    await played.call("playback.seek", { position });
    assert.deepEqual((await played.call("world.get", { entity: "a" })).components.Car, car);
  }
});

test("a stored recording plays with another build that behaves the same", async () => {
  const recording = join(REPOSITORY, "tests/fixtures/types-1/recording.jsonl");
  const { status, stdout, stderr } = await run(["replay", recording, "--module", build("FIRST")]);
  assert.match(stderr, /warning: the module "game" differs: build 3ee91dd656026df6 was recorded/);
  assert.deepEqual([status, JSON.parse(stdout).edits], [0, 4]);
});

test("a type that a system is compiled against keeps its fields", async (t) => {
  const types = { Car: { speed: "f32", driven: "f32" } };
  const server = await serve(t, { types, args: ["--module", build("DECLARED")] });
  const declare = (Car) => server.call("scene.edit", { ops: [{ op: "declare", types: { Car } }] });
  await assert.rejects(declare({ speed: "f32" }), /the system "Drive" is compiled against/);
  await declare({ ...types.Car, speed: { type: "f32", default: 3 } });
});

test("check and convert take modules, and say which cannot be loaded", async () => {
  const cwd = join(REPOSITORY, "examples/module");
  const hover = compile(join(cwd, "hover.c"), join(builds, "hover.so"));
  const guide = readFileSync(join(REPOSITORY, "docs/modules.md"), "utf8");
  assert.ok(guide.includes(readFileSync(join(cwd, "hover.c"), "utf8").replace(/^.*\n/, "")));
  const command = (name, ...modules) =>
    run([name, "hover.scene.json", ...modules.flatMap((path) => ["--module", path])], { cwd });
  assert.match((await command("check")).stdout, /unknown component "Hover"/);
  assert.equal((await command("check", hover)).stdout, "");
  const { entities } = JSON.parse((await command("convert", hover, build("FIRST"))).stdout);
  assert.deepEqual(entities[0].components.Hover, { height: 3, stiffness: 1, speed: 0 });

  const missing = await command("serve", "gone.so");
  assert.match(missing.stderr, /cannot load the module gone.so: No such file/);
  const twice = await command("convert", hover, hover);
  assert.match(twice.stderr, /two modules are named "hover"/);
  assert.deepEqual([missing.status, twice.status], [1, 1]);
});
