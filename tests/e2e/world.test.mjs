// The world.* methods, and the server's description of itself.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { serve } from "./support/livelink.mjs";
import { MAIN_SCENE, REPOSITORY, scene } from "./support/project.mjs";

const types = { Health: { hp: { type: "f32", default: 100, min: 0 }, guard: { type: "entity" } } };
const objects = [
  { id: "ship", components: { Spin: {}, Health: { guard: "rock" } } },
  { id: "wing", parent: "ship", active: false, components: { Spin: {} } },
  { id: "rock", components: { MeshRenderer: {} } },
];
const connect = async (t) => (await serve(t, { objects, types })).connect();

test("filters choose entities and components", async (t) => {
  const client = await connect(t);
  for (const [filter, expected] of [
    [{}, ["rock", "ship"]],
    [{ all: ["Spin"], includeDisabled: true }, ["ship", "wing"]],
    [{ all: ["Disabled"] }, ["wing"]],
    [{ any: ["Health", "RenderMesh"], none: ["Spin"] }, ["rock"]],
    [{ entities: ["ship", "ship", "wing", "ghost"] }, ["ship"]],
    [{ entities: [] }, []],
  ]) {
    const { entities, cursor } = await client.call("world.query", filter);
    assert.deepEqual([entities.map((entity) => entity.guid).sort(), cursor], [expected, null]);
  }
  const page = await client.call("world.query", { all: ["Spin"], components: ["Health"] });
  assert.deepEqual(page.entities[0].components, { Health: { hp: 100, guard: "rock" } });
  await assert.rejects(client.call("world.query", { all: ["Helth"] }), /did you mean "Health"/);
});

test("world.edit changes the world and leaves the scene alone", async (t) => {
  const client = await connect(t);
  const before = await client.call("world.hash");
  const { created } = await client.call("world.edit", {
    ops: [
      { op: "set", id: "ship", path: "/components/Health/hp", value: 7 },
      { op: "delete", id: "rock" },
      { op: "create", name: "Spark" },
    ],
  });
  assert.equal((await client.call("world.get", { entity: created[0] })).name, "Spark");
  const ship = await client.call("world.get", { entity: "ship" });
  assert.deepEqual(ship.components.Health, { hp: 7, guard: null });
  await assert.rejects(client.call("world.get", { entity: "rock" }), { code: -32001 });
  assert.notDeepEqual(await client.call("world.hash"), before);
  assert.equal((await client.call("scene.info")).unsaved, false);
  await client.call("play.stop");
  assert.deepEqual(await client.call("world.hash"), before);
});

test("a bad world.edit names its path and changes nothing", async (t) => {
  const client = await connect(t);
  const before = await client.call("world.hash");
  const ops = [
    { op: "create" },
    { op: "set", id: "ship", path: "/components/Health/hp", value: -1 },
  ];
  await assert.rejects(client.call("world.edit", { ops }), { data: { path: "/ops/1/value" } });
  assert.deepEqual(await client.call("world.hash"), before);
});

/** Gives an object one name by an edit, and another in the file. */
async function makeConflict(server) {
  const ops = [{ op: "set", id: "rock", path: "/name", value: "A" }];
  await server.call("scene.edit", { ops, author: "rival" });
  const renamed = objects.map((object) =>
    object.id === "rock" ? { ...object, name: "B" } : object,
  );
  writeFileSync(join(server.folder, MAIN_SCENE), JSON.stringify(scene(renamed, { types })));
  await server.call("scene.save");
}

const EXAMPLES = {
  id: "wing",
  ids: ["wing"],
  entity: "ship",
  ops: [{ op: "create" }],
  path: "main.scene.json",
  key: "Space",
  down: true,
  conflict: 1,
  take: "won",
  ticks: 1,
  speed: 2,
  name: "game",
  entities: [],
  batch: 1,
  values: {},
};

async function add(client, id, components) {
  await client.call("scene.edit", { ops: [{ op: "create", id, components }] });
}

/** What must happen before a method can succeed. Each may give params that replace the examples. */
const preparations = (server, client) => ({
  "scene.conflicts": () => makeConflict(server),
  "scene.undo": () => add(client, "undone"),
  "record.start": () => ({ path: "a.jsonl" }),
  "record.save": () => ({ path: "a.jsonl" }),
  "record.apply": () => ({ path: "a.jsonl" }),
  "playback.seek": () => ({ position: 0 }),
  unsubscribe: () => client.call("play.subscribe"),
  "viewport.look": () => client.call("viewport.subscribe", { cull: true }),
  "game.attach": () => ({ resume: true }),
  "game.ack": async () => ({ batch: (await client.notification("game.batch")).batch }),
  "subscene.list": () => add(client, "dock", { SubScene: { scene: "dock.scene.json" } }),
  "subscene.open": () => ({ id: "dock" }),
  "subscene.close": () => ({ id: "dock" }),
  "Physics2D.push": async () => {
    await add(client, "body", { Rigidbody2D: {}, CircleCollider2D: {} });
    return { entity: "body" };
  },
  "Music.play": async () => {
    await add(client, "band", { MusicSettings: { layers: [{ clip: "a.wav" }] }, Viewer: {} });
    await client.call("play.step");
  },
});

test("every method replies as rpc.discover says", async (t) => {
  const clip = readFileSync(join(REPOSITORY, "examples/city/sounds/air.wav"));
  const server = await serve(t, {
    objects,
    types,
    files: { "dock.scene.json": scene(), "a.wav": clip },
  });
  const client = await server.connect();
  const prepare = preparations(server, client);
  const { methods } = await client.call("rpc.discover");
  assert.ok(methods.length > 20);
  let player;
  for (const { name, params } of methods) {
    if (name === "playback.status")
      player = await serve(t, { folder: server.folder, path: "a.jsonl" });
    const needed = params.filter((p) => p.required).map((p) => [p.name, EXAMPLES[p.name]]);
    const given = { ...Object.fromEntries(needed), ...(await prepare[name]?.()) };
    await (name.startsWith("playback.") ? player : client).call(name, given); // Which checks the reply.
  }
});
