// The generator, and the city example: flown, edited, recorded and replayed.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { run, serve } from "./support/livelink.mjs";
import { makeProject, REPOSITORY } from "./support/project.mjs";
import { until } from "./support/wait.mjs";

const EXAMPLE = join(REPOSITORY, "examples/city");
const SOUNDS = ["--sounds", join(EXAMPLE, "sounds")];
const SMALL = ["--districts", "2", "--blocks", "1"];
const CITY = "city.scene.json";

async function generate(...options) {
  const folder = makeProject();
  const { status, stdout, stderr } = await run(["city", ".", ...options], { cwd: folder });
  assert.deepEqual([status, stdout], [0, `./${CITY}\n`], stderr);
  return folder;
}

function filesOf(folder) {
  const below = (name) => readdirSync(join(folder, name)).map((file) => `${name}/${file}`);
  const names = [CITY, ...below("districts"), ...below("prefabs")];
  return Object.fromEntries(
    names.map((name) => [name, readFileSync(join(folder, name), "latin1")]),
  );
}

const having = async (client, ...all) =>
  (await client.call("world.query", { all, components: all, limit: 10_000 })).entities;
const componentsOf = async (client, entity) =>
  (await client.call("world.get", { entity })).components;
const set = (id, path, value) => ({ ops: [{ op: "set", id, path: `/components/${path}`, value }] });

/** Plays on until every section is as it is wanted, and returns the districts that are in detail. */
function detailed(client) {
  return until(async () => {
    await client.call("play.step", { ticks: 5 });
    const { subscenes } = await client.call("subscene.list");
    const sections = subscenes.flatMap((subscene) => subscene.sections);
    if (sections.some(({ state, wanted }) => state !== (wanted ? "loaded" : "unloaded"))) return;
    return subscenes.filter((each) => each.sections[1].wanted).map((each) => each.id);
  }, "streaming to settle");
}

async function voicesOf(client, kind) {
  const [mix] = await having(client, "SoundMix");
  return mix.components.SoundMix.voices.filter((voice) => voice.kind === kind);
}

async function music(client) {
  const voices = await voicesOf(client, "music");
  return voices.sort((a, b) => b.gain[0] - a.gain[0])[0].clip;
}

/** Every lit light must be ahead of the ship, or close beside it. */
async function assertLightsFollow(client) {
  const [x, , z] = (await componentsOf(client, "ship")).Translation.value;
  const lit = await having(client, "LitLight", "LocalToWorld");
  assert.equal(lit.length, 16);
  for (const { guid, components } of lit) {
    const [lightX, , lightZ] = components.LocalToWorld.value.slice(12);
    assert.ok(Math.hypot(lightX - x, lightZ - z) < 300, guid);
  }
}

test("the example is what the generator makes, and another seed makes another city", async () => {
  const made = filesOf(await generate(...SOUNDS));
  const example = filesOf(EXAMPLE);
  assert.deepEqual(Object.keys(made), Object.keys(example));
  for (const name in made) assert.ok(made[name] === example[name], `${name}: see docs/city.md`);
  const other = filesOf(await generate("--seed", "2", ...SOUNDS));
  assert.ok(other["districts/d1-1.scene.json"] !== made["districts/d1-1.scene.json"]);
});

test("a city of any shape is free of problems, and its ramps lead somewhere", async (t) => {
  const folder = await generate(
    "--districts",
    "3",
    "--blocks",
    "1",
    "--detail",
    "2",
    "--seed",
    "9",
  );
  const client = await (await serve(t, { folder, path: CITY })).connect();
  assert.deepEqual((await client.call("scene.problems")).problems, []);
  const { roads } = await client.call("Traffic.report");
  const ramps = roads.filter(({ road }) => road.startsWith("ramp"));
  assert.equal(ramps.length, 8);
  for (const { leaves, joins, length } of ramps) {
    assert.ok(leaves && joins && leaves !== joins);
    assert.ok(length > 130 && length < 160, `${length} m`);
  }
});

test("the generator replaces nothing, and says what it lacks", async () => {
  const cwd = makeProject({ "taken/prefabs/mine.txt": "mine" });
  const taken = await run(["city", "taken", ...SMALL], { cwd });
  assert.equal(taken.status, 1);
  assert.match(taken.stderr, /taken already has prefabs; nothing was written/);
  const mute = await run(["city", "mute", "--sounds", "taken"], { cwd });
  assert.equal(mute.status, 1);
  assert.match(mute.stderr, /air\.wav/);
  assert.equal((await run(["city", "tiny", "--districts", "1"], { cwd })).status, 2);
  assert.deepEqual(readdirSync(cwd), ["taken"]);
  assert.deepEqual(readdirSync(join(cwd, "taken")), ["prefabs"]);
});

test("the city follows the ship, and an edited flight replays exactly", async (t) => {
  const folder = makeProject();
  cpSync(EXAMPLE, folder, { recursive: true, filter: (path) => !path.includes(".livelink") });
  const client = await (await serve(t, { folder, path: CITY })).connect();
  assert.deepEqual((await client.call("scene.problems")).problems, []);
  const before = await detailed(client);
  assert.ok(before.includes("d2-3") && !before.includes("d2-0"), `${before}`);
  assert.equal(await music(client), "sounds/music-calm.wav");
  await assertLightsFollow(client);

  await client.call("record.start", { path: "flight.jsonl" });
  for (const key of ["KeyW", "ShiftLeft"]) await client.call("play.input", { key, down: true });
  await client.call("play.step", { ticks: 150 });
  const midway = await client.call("world.hash");
  await client.call("play.step");
  await client.call("scene.edit", set("north-2-low-5", "Transform/position/1", 40));
  await client.call("play.step", { ticks: 130 });
  assert.equal(await music(client), "sounds/music-pulse.wav");
  await client.call("play.step", { ticks: 150 });
  await client.call("play.input", { key: "KeyW", down: false });
  await client.call("play.step", { ticks: 90 });

  const after = await detailed(client);
  assert.ok(after.includes("d2-0") && !after.includes("d2-3"), `${after}`);
  await assertLightsFollow(client);
  assert.ok((await voicesOf(client, "field")).some((voice) => voice.gain[0] > 0));
  assert.ok((await voicesOf(client, "traffic")).some((voice) => voice.gain[0] > 0));
  const recorded = await client.call("record.stop");

  const replay = await run(["replay", "flight.jsonl"], { cwd: folder });
  assert.equal(replay.status, 0, replay.stderr);
  assert.deepEqual(JSON.parse(replay.stdout), {
    ticks: recorded.ticks,
    edits: 1,
    hash: recorded.hash,
  });
  const player = await (await serve(t, { folder, path: "flight.jsonl" })).connect();
  await player.call("playback.seek", { position: 150 });
  assert.deepEqual(await player.call("world.hash"), midway);
});

test("after a minute, the example's roads still carry several hundred moving vehicles", async (t) => {
  const city = JSON.parse(readFileSync(join(EXAMPLE, CITY), "utf8"));
  const objects = city.objects.filter(({ id, parent }) => id !== "sound" && parent !== "districts");
  const folder = makeProject({ [CITY]: { ...city, objects } });
  cpSync(join(EXAMPLE, "prefabs"), join(folder, "prefabs"), { recursive: true });
  const client = await (await serve(t, { folder, path: CITY })).connect();
  await client.call("systems.edit", { system: "Traffic", settings: { speed: 4 } });
  await client.call("play.step", { ticks: 900 });
  const { vehicles, roads } = await client.call("Traffic.report");
  assert.ok(vehicles > 700, `${vehicles} vehicles`);
  for (const { road, vehicles, meanSpeed } of roads)
    if (!road.startsWith("ramp"))
      assert.ok(vehicles > 10 && meanSpeed > 20, `${road}: ${vehicles} at ${meanSpeed}`);
  await client.call("Traffic.clear");
  assert.equal((await client.call("Traffic.report")).vehicles, 0);
});
