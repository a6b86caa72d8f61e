// The viewer, and the triggers, lights and levels that follow it, live and in recordings.
import assert from "node:assert/strict";
import test from "node:test";
import { run, serve } from "./support/livelink.mjs";

const at = (position, components) => ({ Transform: { position }, ...components });
const lamp = (id, z) => ({
  id,
  components: at([0, 0, z], { Light: { range: 1 }, PooledLight: {} }),
});
const GATE = { id: "gate", components: at([0, 0, -20], { BoxTrigger: { size: [10, 10, 10] } }) };
const TREE = {
  id: "tree",
  components: at([0, 0, -40], {
    MeshRenderer: {},
    LodGroup: { size: 3, levels: [{ height: 0.1, objects: ["tree"] }] },
  }),
};

async function open(t, objects) {
  const server = await serve(t, { objects });
  const client = await server.connect();
  const get = async (entity) => (await client.call("world.get", { entity })).components;
  const fly = async (z, ticks, more) => {
    await client.call("Viewer.look", { position: [0, 0, z], ...more });
    await client.call("play.step", { ticks });
  };
  return { server, client, get, fly };
}

test("a tool's camera is the viewer unless the scene's outranks it, and has a velocity", async (t) => {
  const ship = { id: "ship", components: { Viewer: {} } };
  const { client, get, fly } = await open(t, [ship, TREE]);
  await fly(-30, 6);
  assert.ok((await get("tree")).LodHidden);
  await fly(-33, 6, { priority: 1 });
  assert.equal((await get("tree")).LodHidden, undefined);
  assert.equal(Math.round((await get("~1")).ViewerMotion.velocity[2]), -30);
  await client.call("play.step", { ticks: 12 });
  assert.deepEqual((await get("~1")).ViewerMotion.velocity, [0, 0, 0]);
  await client.call("Viewer.release");
  assert.ok((await get("tree")).LodHidden);

  const move = { op: "set", id: "ship", path: "/components/Translation/value/0", value: 1 };
  await client.call("world.edit", { ops: [move] });
  await client.call("play.step");
  assert.equal(Math.round((await get("ship")).ViewerMotion.velocity[0]), 60);
});

test("a trigger tells once of each entry and exit, with a margin for leaving", async (t) => {
  const { client, get, fly } = await open(t, [GATE]);
  const tags = async () =>
    Object.keys(await get("gate"))
      .filter((type) => /^Trigger/.test(type))
      .sort();
  await client.call("events.subscribe", { types: ["TriggerEnter", "TriggerExit"] });
  await client.call("systems.edit", { system: "Triggers", settings: { margin: 2 } });
  await fly(-14, 1);
  assert.deepEqual(await tags(), []);
  await fly(-16, 1);
  assert.deepEqual(await tags(), ["TriggerEntered", "TriggerOccupied"]);
  await fly(-14, 5);
  assert.deepEqual(await tags(), ["TriggerOccupied"]);
  await fly(-12, 1);
  assert.deepEqual(await tags(), ["TriggerExited"]);
  await fly(-20, 3);
  await client.call("scene.edit", { ops: [{ op: "delete", id: "gate" }] });
  await fly(-20, 3);
  const events = client.notifications.flatMap(({ params }) => params.events);
  assert.deepEqual(events[0].value, { trigger: "gate", visitor: "~1", viewer: true });
  assert.deepEqual(
    events.map(({ tick, type }) => `${tick} ${type}`),
    ["2 TriggerEnter", "8 TriggerExit", "9 TriggerEnter", "12 TriggerExit"],
  );
});

test("lights keep their slots, and a new one waits for another to fade out", async (t) => {
  const pool = { id: "pool", components: { LightPoolSettings: { lights: 2 } } };
  const { client, get, fly } = await open(t, [
    pool,
    lamp("a", -10),
    lamp("b", -20),
    lamp("c", -30),
  ]);
  const lit = async () => {
    const all = await Promise.all(["a", "b", "c"].map(get));
    return all.map(({ LitLight: it }) => (it ? `${it.slot} ${it.brightness.toFixed(2)}` : "off"));
  };
  await client.call("Viewer.look");
  assert.deepEqual(await lit(), ["0 1.00", "1 1.00", "off"]);
  await fly(0, 1);
  await fly(-15, 15);
  assert.deepEqual(await lit(), ["0 0.50", "1 1.00", "off"]);
  await fly(-15, 15);
  assert.deepEqual(await lit(), ["off", "1 1.00", "0 0.03"]);
  await fly(-15, 29);
  assert.deepEqual(await lit(), ["off", "1 1.00", "0 1.00"]);

  const move = { op: "set", id: "a", path: "/components/Translation/value/2", value: -18 };
  await client.call("world.edit", { ops: [move] });
  await fly(-15, 60);
  assert.deepEqual(await lit(), ["0 1.00", "1 1.00", "off"]);
});

test("a flight of the tool's camera replays and seeks exactly", async (t) => {
  const { server, client, fly } = await open(t, [GATE, TREE, lamp("a", -10), lamp("b", -30)]);
  await fly(-18, 5);
  await client.call("record.start", { path: "flight.jsonl" });
  const hashes = new Map();
  for (const [leg, z] of [-19, 0, -22, -21, -50, -17].entries()) {
    await fly(z, 10);
    hashes.set(leg * 70 + 10, await client.call("world.hash"));
    await client.call("play.step", { ticks: 60 });
  }
  const { hash } = await client.call("record.stop");
  const replay = await run(["replay", "flight.jsonl"], { cwd: server.folder });
  assert.deepEqual(JSON.parse(replay.stdout), { ticks: 420, edits: 0, hash }, replay.stderr);

  await client.call("playback.open", { path: "flight.jsonl" });
  for (const [position, expected] of [...hashes].reverse()) {
    await client.call("playback.seek", { position });
    assert.deepEqual(await client.call("world.hash"), expected);
  }
});
