// A change to a type is an edit like any other: it is sent, saved, undone, journaled, merged and
// recorded.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, serve } from "./support/livelink.mjs";
import { MAIN_SCENE, REPOSITORY, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";

const CAR = { speed: { type: "f32" } };
const RENAMED = { velocity: { type: "f32", was: "speed" } };
const OBJECTS = [{ id: "a", components: { Car: { speed: 7 } } }];
const withDefault = (value) => ({ Car: { speed: { type: "f32", default: value } } });

async function open(t, options) {
  const server = await serve(t, options);
  const client = await server.connect();
  await client.call("scene.subscribe");
  const path = (name = MAIN_SCENE) => join(server.folder, name);
  return {
    server,
    client,
    read: (name) => readFileSync(path(name), "utf8"),
    write: (value, name) => writeFileSync(path(name), JSON.stringify(value, null, 2)),
    declare: (types, author) =>
      client.call("scene.edit", { ops: [{ op: "declare", types }], author }),
    changed: () => client.notification("scene.changed", ({ author }) => author === "file"),
    car: async (entity = "a") => (await client.call("world.get", { entity })).components.Car,
    problems: async () => (await client.call("scene.problems")).problems,
  };
}

test("subscribers are told, the file gets only the type, and undo gives back every byte", async (t) => {
  const text =
    '\uFEFF{\r\n\t"livelink": 1,\r\n\t"objects": [\r\n\t\t{"id":"a","components":{"Car":{"speed":7.0}}}\r\n\t]\r\n}\r\n';
  const s = await open(t, { files: { [MAIN_SCENE]: text } });
  await s.client.call("world.subscribe", { all: ["Translation"] });
  const sent = (car) =>
    s.client.notification("world.changed", ({ updated }) =>
      updated.some((update) => JSON.stringify(update.components.Car) === JSON.stringify(car)),
    );
  assert.deepEqual((await s.declare({ Car: CAR })).types, ["Car"]);
  assert.deepEqual((await s.client.notification("scene.changed")).types, ["Car"]);
  await sent({ speed: 7 });
  await s.declare({ Car: RENAMED });
  await sent({ velocity: 7 });
  assert.deepEqual((await s.client.call("scene.get", { id: "a" })).components.Car, { velocity: 7 });

  await s.client.call("scene.save");
  const types =
    '"types": {\r\n\t\t"Car": {"velocity": {"type": "f32", "was": "speed"}}\r\n\t},\r\n\t';
  assert.equal(s.read(), text.replace('"objects"', `${types}"objects"`));
  await s.client.call("scene.undo");
  await s.client.call("scene.undo");
  await s.client.notification("world.changed", ({ updated }) => updated[0]?.removed[0] === "Car");
  const listed = (await s.client.call("schema.list")).types.map(({ name }) => name);
  assert.ok(!listed.includes("Car"));
  await s.client.call("scene.save");
  assert.equal(s.read(), text);
  await s.client.call("scene.redo");
  assert.deepEqual(await s.car(), { speed: 7 });
});

test("undo keeps another author's type, and refuses to erase their change", async (t) => {
  const s = await open(t, { objects: OBJECTS, types: { Car: CAR } });
  await s.declare(withDefault(1), "ann");
  await s.declare({ Van: {} }, "bo");
  assert.deepEqual((await s.client.call("scene.undo", { author: "ann" })).types, ["Car"]);
  await s.client.call("scene.redo", { author: "ann" });
  await s.declare(withDefault(2), "bo");
  await assert.rejects(s.client.call("scene.undo", { author: "ann" }), {
    code: -32002,
    message: /"bo" changed \/Car\/speed\/default/,
  });
  await s.client.call("scene.save");
  assert.deepEqual(JSON.parse(s.read()).types, { ...withDefault(2), Van: {} });
});

test("unsaved types outlive a crash, in the scene and its prefabs", async (t) => {
  const prefab = scene([{ id: "r", components: { Car: { speed: 2 } } }], { types: { Car: CAR } });
  const first = await open(t, {
    objects: OBJECTS,
    types: { Car: CAR },
    files: { "p.scene.json": prefab },
  });
  await first.client.call("scene.edit", {
    ops: [{ op: "create", id: "i", prefab: "p.scene.json" }],
  });
  await first.declare({ Car: RENAMED });
  await first.server.kill();
  first.write(scene(OBJECTS, { types: { Car: CAR, Van: {} } }));

  const s = await open(t, { folder: first.server.folder });
  assert.deepEqual([await s.car(), await s.car("i")], [{ velocity: 7 }, { velocity: 2 }]);
  await s.client.call("scene.save");
  assert.deepEqual(JSON.parse(s.read()).types, { Car: RENAMED, Van: {} });
  assert.deepEqual(JSON.parse(s.read("p.scene.json")).types, { Car: RENAMED });
});

test("a type in a watched file changes in play, and merges with unsaved ones", async (t) => {
  const objects = [...OBJECTS, { id: "b", components: { Car: {} } }];
  const s = await open(t, { objects, types: { Car: CAR }, args: ["--play"] });
  await s.client.call("world.edit", {
    ops: [{ op: "set", id: "a", path: "/components/Car/speed", value: 30 }],
  });
  await s.declare({ ...withDefault(1), Van: {} });
  s.write(scene(objects, { types: withDefault(2) }));
  assert.deepEqual((await s.changed()).types, ["Car"]);
  assert.deepEqual([await s.car(), await s.car("b")], [{ speed: 30 }, { speed: 2 }]);

  const [{ conflict, path, lost }] = (await s.client.call("scene.conflicts")).conflicts;
  assert.deepEqual([path, lost], ["/types/Car/speed/default", 1]);
  await s.client.call("scene.resolve", { conflict, take: "lost" });
  assert.deepEqual(await s.car("b"), { speed: 1 });
  await s.client.call("scene.save");
  assert.deepEqual(JSON.parse(s.read()).types, { ...withDefault(1), Van: {} });

  s.write(scene(objects, { types: { Car: { speed: "float" } } }));
  const problem = await until(async () => (await s.problems())[0]);
  assert.match(problem.message, /did you mean "f32"/);
  assert.equal(problem.line, 5);
  s.write(
    scene([{ id: "a", components: { Car: { speed: "fast" } } }], {
      types: { ...withDefault(1), Van: {} },
    }),
  );
  await until(async () => /expected a number/.test((await s.problems())[0]?.message));
  assert.deepEqual(await s.car(), { speed: 30 });
  s.write(scene(objects));
  await s.changed();
  assert.equal(await s.car(), undefined);
});

test("files that come to disagree about a type are flagged until they agree", async (t) => {
  const prefab = (types) => scene([{ id: "r", components: { Car: {} } }], { types });
  const objects = [{ id: "a", prefab: "p.scene.json" }];
  const s = await open(t, {
    objects,
    types: { Car: CAR },
    files: { "p.scene.json": prefab({ Car: CAR }) },
  });
  s.write(prefab(withDefault(4)), "p.scene.json");
  await s.changed();
  assert.deepEqual(await s.car(), { speed: 4 });
  const [{ file, message }] = await s.problems();
  assert.equal(file, MAIN_SCENE);
  assert.match(message, /declares the type "Car" differently/);
  s.write(scene(objects, { types: withDefault(4) }));
  await s.changed();
  assert.deepEqual(await s.problems(), []);
});

test("changes to types replay, and rewind", async (t) => {
  const s = await open(t, { objects: OBJECTS, types: { Car: CAR } });
  const step = () => s.client.call("play.step", { ticks: 10 });
  await s.client.call("record.start", { path: "run.jsonl" });
  await step();
  const before = await s.client.call("world.hash");
  for (const types of [
    { Car: { speed: "string", more: "vec3" } },
    { Car: null },
    { Car: RENAMED },
  ]) {
    await step();
    await s.declare(types);
  }
  await step();
  await s.client.call("record.rewind", { ticks: 40 });
  assert.deepEqual(await s.client.call("world.hash"), before);
  assert.deepEqual(await s.car(), { speed: 7 });
  const { hash } = await s.client.call("record.stop");
  const { stdout, stderr } = await run(["replay", "run.jsonl"], { cwd: s.server.folder });
  assert.equal(stderr, "");
  assert.equal(JSON.parse(stdout).hash, hash);
});

test("a recorded undo of a type spares the types of a newer scene", async (t) => {
  const s = await open(t, { objects: OBJECTS, types: { Car: CAR } });
  await s.client.call("record.start", { path: "run.jsonl" });
  await s.declare({ Van: {} });
  await s.client.call("scene.undo");
  await s.client.call("record.stop");
  await s.declare({ Bus: {} });
  assert.equal((await s.client.call("record.apply", { path: "run.jsonl" })).applied, 2);
  await s.client.call("scene.save");
  assert.deepEqual(JSON.parse(s.read()).types, { Car: CAR, Bus: {} });
});

test("a stored journal with types is restored", async (t) => {
  const stored = (name) => readFileSync(join(REPOSITORY, "tests/fixtures/types-1", name));
  const files = {
    [MAIN_SCENE]: stored(MAIN_SCENE),
    [`.livelink/${MAIN_SCENE}.journal`]: stored("journal"),
  };
  const server = await serve(t, { files });
  assert.deepEqual((await server.call("world.get", { entity: "a" })).components.Health, {
    life: 3,
  });
});

test("a misspelled component in a changed file is flagged, and every object stays", async (t) => {
  const s = await open(t, { objects: [...OBJECTS, { id: "b" }], types: { Car: CAR } });
  const objects = [{ id: "a", components: { Cra: { speed: 7 } } }, { id: "b" }];
  s.write(scene(objects, { types: { Car: CAR } }));
  await s.changed();
  assert.equal((await s.client.call("world.query")).entities.length, 2);
  assert.match((await s.problems())[0].message, /unknown component "Cra"; did you mean "Car"/);
});

test("a new prefab with a type that was changed first outlasts the server", async (t) => {
  const first = await serve(t, { objects: OBJECTS, types: { Car: CAR } });
  const { id } = OBJECTS.find(({ components }) => components?.Car);
  const declare = (Car) => ({ op: "declare", types: { Car } });
  const makePrefab = { op: "makePrefab", id, prefab: "new.scene.json" };
  for (const op of [declare({ ...CAR, a: "i32" }), makePrefab, declare({ ...CAR, b: "bool" })]) {
    await first.call("scene.edit", { ops: [op] });
  }
  const state = (server) =>
    Promise.all(["scene.unsaved", "scene.problems", "world.hash"].map((each) => server.call(each)));
  const before = await state(first);
  await first.stop();
  const second = await serve(t, { folder: first.folder });
  assert.deepEqual(await state(second), before);
  assert.equal((await second.call("scene.conflicts")).total, 0);
});
