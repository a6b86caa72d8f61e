// Moving objects into prefabs, and what must follow them: references, undo, rewinding, a restart.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { run, serve } from "./support/livelink.mjs";
import { MAIN_SCENE, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";

const types = { Aim: { at: { type: "entity" } } };
const aim = (id, at) => ({ id, components: { Aim: { at } } });
const edit = (server, ...ops) => server.call("scene.edit", { ops });
const live = (server, entity) => server.call("world.get", { entity });
const hashOf = async (server) => (await server.call("world.hash")).hash;
const problems = async (server) => (await server.call("scene.problems")).problems;
const saved = (server, name = MAIN_SCENE) =>
  JSON.parse(readFileSync(join(server.folder, name), "utf8")).objects;

async function assertChecks(server, name = MAIN_SCENE) {
  const { status, stdout } = await run(["check", name], { cwd: server.folder });
  assert.equal(status, 0, stdout);
  assert.doesNotMatch(stdout, /warning/);
}

const fleet = {
  types,
  objects: [
    { id: "e1", prefab: "ship.scene.json", overrides: { flap: { "/name": "Mine" } } },
    { id: "flag", parent: "e1/flap" },
    aim("gun", "e1/flap"),
  ],
  files: {
    "ship.scene.json": scene([
      { id: "ship" },
      { id: "wing", parent: "ship" },
      { id: "flap", parent: "wing" },
    ]),
  },
};

test("a prefab made inside a prefab keeps what its instances say of the members", async (t) => {
  const server = await serve(t, fleet);
  const before = await hashOf(server);
  await edit(server, { op: "makePrefab", id: "ship.scene.json:wing", prefab: "wing.scene.json" });
  assert.deepEqual(await problems(server), []);
  assert.equal((await live(server, "e1/wing/flap")).name, "Mine");
  assert.equal((await live(server, "flag")).components.Parent.value, "e1/wing/flap");
  assert.equal((await live(server, "gun")).components.Aim.at, "e1/wing/flap");

  await server.call("scene.undo");
  assert.equal(await hashOf(server), before);
  await server.call("scene.redo");
  await server.call("scene.save");
  await assertChecks(server);
});

test("references from an open subscene follow an object into a prefab", async (t) => {
  const server = await serve(t, {
    types,
    objects: [{ id: "town", components: { SubScene: { scene: "town.scene.json" } } }],
    files: {
      "town.scene.json": scene([{ id: "car" }, { id: "door", parent: "car" }, aim("eye", "door")], {
        types,
      }),
    },
  });
  await server.call("subscene.open", { id: "town" });
  await edit(server, { op: "makePrefab", id: "car", prefab: "car.scene.json" });
  assert.deepEqual(await problems(server), []);
  assert.equal((await live(server, "eye")).components.Aim.at, "car/door");
});

const variant = {
  types,
  objects: [{ id: "v", prefab: "red.scene.json" }, aim("gun", "v/horn")],
  files: {
    "car.scene.json": scene([{ id: "car" }]),
    "red.scene.json": scene([
      { id: "red", prefab: "car.scene.json" },
      { id: "horn", parent: "red", name: "Horn" },
    ]),
  },
};

test("a variant's added child moves to its base, and that outlives the process", async (t) => {
  const server = await serve(t, variant);
  await edit(server, { op: "apply", id: "red.scene.json:horn" });
  assert.equal((await live(server, "gun")).components.Aim.at, "v/horn");
  await server.kill();

  const again = await serve(t, { folder: server.folder });
  assert.deepEqual(await problems(again), []);
  await again.call("scene.save");
  assert.deepEqual(saved(again, "car.scene.json")[1], { id: "horn", parent: "car", name: "Horn" });
  assert.equal(saved(again, "red.scene.json").length, 1);
  await assertChecks(again);
});

const ship = [{ id: "ship" }, { id: "wing", parent: "ship" }, aim("gun", "wing")];
const makeShip = { op: "makePrefab", id: "ship", prefab: "ship.scene.json" };

async function assertRewindIsUndone(server) {
  await server.call("play.step", { ticks: 2 });
  await server.call("record.rewind", { ticks: 3 });
  assert.equal((await live(server, "gun")).components.Aim.at, "wing");
  await server.call("scene.undo");
  assert.equal((await live(server, "gun")).components.Aim.at, "ship/wing");
  await server.call("scene.redo");
  assert.equal((await live(server, "gun")).components.Aim.at, "wing");
  await server.call("scene.undo");
  assert.equal((await live(server, "ship/wing")).components.Parent.value, "ship");
  await server.call("scene.save");
  await assertChecks(server);
}

for (const isSaved of [false, true]) {
  test(`a rewind past ${isSaved ? "a saved" : "an unsaved"} new prefab can be undone`, async (t) => {
    const server = await serve(t, { types, objects: ship });
    await server.call("play.step", { ticks: 2 });
    await edit(server, makeShip);
    if (isSaved) await server.call("scene.save");
    await assertRewindIsUndone(server);
  });
}

test("a rewind past a prefab that was made on the disk can be undone", async (t) => {
  const server = await serve(t, { types, objects: ship });
  await server.call("play.step", { ticks: 2 });
  const write = (name, json) => writeFileSync(join(server.folder, name), JSON.stringify(json));
  write("ship.scene.json", scene(ship.slice(0, 2)));
  const instance = { id: "ship", prefab: "ship.scene.json" };
  write(MAIN_SCENE, scene([instance, aim("gun", "ship/wing")], { types }));
  await until(async () => (await live(server, "gun")).components.Aim.at === "ship/wing");
  await assertRewindIsUndone(server);
});

test("so can one past a variant that took an added child with it", async (t) => {
  const server = await serve(t, fleet);
  await server.call("play.step", { ticks: 2 });
  const write = (name, json) => writeFileSync(join(server.folder, name), JSON.stringify(json));
  write("flagship.scene.json", scene(fleet.objects.slice(0, 2)));
  write(MAIN_SCENE, scene([{ id: "e1", prefab: "flagship.scene.json" }]));
  await until(() => live(server, "e1/flag").catch(() => null));
  await server.call("play.step", { ticks: 2 });
  await server.call("record.rewind", { ticks: 3 });
  assert.equal((await live(server, "flag")).components.Parent.value, "e1/flap");
  await server.call("scene.undo");
  assert.equal((await live(server, "e1/flag")).components.Parent.value, "e1/flap");
});

test("a copy of the scene takes a new prefab along, and the original stays unsaved", async (t) => {
  const server = await serve(t, { types, objects: ship });
  await edit(server, makeShip);
  assert.deepEqual(await server.call("scene.save", { path: "copy.scene.json" }), {
    written: ["ship.scene.json", "copy.scene.json"],
  });
  await assertChecks(server, "copy.scene.json");
  await server.kill();

  const again = await serve(t, { folder: server.folder });
  assert.deepEqual(await problems(again), []);
  assert.deepEqual(await again.call("scene.save"), { written: [MAIN_SCENE] });
  assert.deepEqual(saved(again), saved(again, "copy.scene.json"));
});
