// Subscenes through the real binary: the cache, changing files, undo, the journal and recordings.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { run, serve, startServer } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, REPOSITORY, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";

const at = (x, more) => ({ Transform: { position: [x, 0, 0] }, ...more });
const block = (name, x) => [
  { id: `${name}-house`, components: at(x, { Spin: {} }) },
  { id: `${name}-rooms`, parent: `${name}-house`, components: { Section: { number: 1 } } },
  ...[0, 1, 2].map((n) => ({
    id: `${name}-lamp-${n}`,
    parent: `${name}-rooms`,
    prefab: "../lamp.scene.json",
  })),
];
const files = {
  "lamp.scene.json": scene([{ id: "lamp" }, { id: "bulb", parent: "lamp" }]),
  "blocks/near.scene.json": scene(block("near", 0)),
  "blocks/far.scene.json": scene(block("far", 1000)),
};
const Streaming = { loadDistance: 100, unloadDistance: 150, budget: 2 };
const objects = [
  { id: "eye", components: { Viewer: {}, Streaming } },
  ...["near", "far"].map((id) => ({
    id,
    components: { SubScene: { scene: `blocks/${id}.scene.json` } },
  })),
];

const set = (id, path, value) => ({ op: "set", id, path, value });
const speed = (id, value) => ({ ops: [set(id, "/components/Spin/speed", value)] });
const flyTo = (server, x) =>
  server.call("world.edit", { ops: [set("eye", "/components/Translation/value/0", x)] });
const live = async (server, entity) => (await server.call("world.get", { entity })).components;
const has = async (server, guid) =>
  (await server.call("world.query", { entities: [guid] })).entities.length > 0;
const hashOf = async (server) => (await server.call("world.hash")).hash;
const listed = (server) => server.call("subscene.list");
const states = async (server) =>
  (await listed(server)).subscenes.flatMap(({ sections }) => sections.map(({ state }) => state));
const settled = (server, wanted) =>
  until(async () => String(await states(server)) === String(wanted), `sections ${wanted}`);
const read = (server, name) => readFileSync(join(server.folder, name), "utf8");
const write = (server, name, json) =>
  writeFileSync(join(server.folder, name), JSON.stringify(json));
const FAR_IN = ["loaded", "loaded", "unloaded", "unloaded"];

function damage(folder, extension) {
  for (const name of readdirSync(folder).filter((each) => each.endsWith(extension))) {
    const bytes = readFileSync(join(folder, name));
    bytes[bytes.length - 1] ^= 1;
    writeFileSync(join(folder, name), bytes);
  }
}

test("a stopped world streams as the viewer moves, and subscribers hear of it", async (t) => {
  const server = await serve(t, { objects, files });
  assert.deepEqual(await states(server), ["unloaded", "unloaded", "loaded", "loaded"]);
  const client = await server.connect();
  await client.call("world.subscribe", { entities: ["far-lamp-2/bulb"] });
  await flyTo(server, 1000);
  await client.notification("world.changed", ({ created }) => created.length > 0);
  await settled(server, FAR_IN);
  assert.equal(await has(server, "near-house"), false);
  const { subscenes } = await listed(server);
  assert.deepEqual(
    subscenes[0].sections.map(({ entities }) => entities),
    [1, 7],
  );
  await server.call("play.stop");
  assert.deepEqual(
    [await has(server, "near-house"), await has(server, "far-house")],
    [true, false],
  );
});

test("the cache spares baking, and is rebuilt where it is stale or damaged", async () => {
  const folder = makeProject({ ...files, [MAIN_SCENE]: scene(objects) });
  const cache = join(folder, ".livelink/sections");
  const visit = async () => {
    const server = await startServer({ folder });
    const seen = [(await listed(server)).bakes, await hashOf(server)];
    await server.stop();
    return seen;
  };
  const [first, hash] = await visit();
  assert.equal(first, 2);
  assert.deepEqual(await visit(), [0, hash]);
  damage(cache, ".section");
  assert.deepEqual(await visit(), [1, hash]);
  damage(cache, ".manifest");
  assert.deepEqual(await visit(), [2, hash]);
  writeFileSync(join(folder, "lamp.scene.json"), JSON.stringify(scene([{ id: "lamp" }])));
  const [again, other] = await visit();
  assert.deepEqual([again, other === hash], [2, false]);
});

test("a cache that is removed while serving comes back", async (t) => {
  const server = await serve(t, { objects, files });
  rmSync(join(server.folder, ".livelink/sections"), { recursive: true });
  await flyTo(server, 1000);
  await settled(server, FAR_IN);
  assert.deepEqual((await server.call("scene.problems")).problems, []);
});

test("a closed subscene follows its files, and keeps the game's state", async (t) => {
  const server = await serve(t, { objects, files });
  await server.call("play.step", { ticks: 10 });
  const { Rotation } = await live(server, "near-house");
  write(server, "blocks/near.scene.json", scene(block("near", 5)));
  await until(async () => (await live(server, "near-house")).Translation.value[0] === 5);
  assert.deepEqual((await live(server, "near-house")).Rotation, Rotation);

  await server.call("scene.edit", { ops: [set("lamp.scene.json:bulb", "/name", "Bright")] });
  await server.call("scene.save");
  const bulb = { entity: "near-lamp-0/bulb" };
  await until(async () => (await server.call("world.get", bulb)).name === "Bright");
});

test("an open subscene is listed, edited, merged with the disk, saved and closed", async (t) => {
  const server = await serve(t, { objects, files });
  await assert.rejects(server.call("scene.get", { id: "near-house" }), /subscene "near"/);
  await server.call("subscene.open", { id: "near" });
  const [row] = (await server.call("scene.list", { parent: "near" })).objects;
  assert.deepEqual([row.id, row.parent], ["near-house", "near"]);
  const [found] = (await server.call("scene.search", { text: "near-lamp-1" })).objects;
  assert.deepEqual(found.ancestors, ["near", "near-house", "near-rooms"]);

  await server.call("scene.edit", speed("near-house", 5));
  const prefab = "lamp.scene.json";
  await server.call("scene.edit", { ops: [{ op: "create", id: "new", parent: "near", prefab }] });
  write(server, "blocks/near.scene.json", scene(block("near", 7)));
  await until(async () => (await live(server, "near-house")).Translation.value[0] === 7);
  assert.equal((await live(server, "near-house")).Spin.speed, 5);
  const { changes } = await server.call("scene.history", { id: "near-house" });
  assert.ok(changes.some(({ path }) => path === "/components/Spin/speed"));

  await assert.rejects(server.call("subscene.close", { id: "near" }), { code: -32002 });
  assert.deepEqual(await server.call("scene.save"), { written: ["blocks/near.scene.json"] });
  assert.deepEqual(JSON.parse(read(server, "blocks/near.scene.json")).objects.at(-1), {
    id: "new",
    prefab: "../lamp.scene.json",
  });
  await server.call("subscene.close", { id: "near" });
  assert.equal((await server.call("scene.info")).objects, 3);
  assert.equal((await live(server, "new/bulb")).SceneTag.subscene, "near");
});

test("undo takes a move between subscenes back, and opens them again to do it", async (t) => {
  const server = await serve(t, { objects, files });
  const texts = () => ["near", "far"].map((name) => read(server, `blocks/${name}.scene.json`));
  const before = texts();
  await server.call("world.edit", { ops: [set("far", "/components/LoadRequest", {})] });
  await settled(server, ["loaded", "loaded", "loaded", "loaded"]);
  await server.call("play.step", { ticks: 10 });
  const { Rotation } = await live(server, "near-house");
  for (const id of ["near", "far"]) await server.call("subscene.open", { id });
  await server.call("scene.edit", { ops: [{ op: "move", id: "near-house", parent: "far" }] });
  await server.call("scene.save");
  for (const id of ["near", "far"]) await server.call("subscene.close", { id });
  assert.equal((await live(server, "near-lamp-0/bulb")).SceneTag.subscene, "far");

  await server.call("scene.undo");
  const house = await live(server, "near-house");
  assert.deepEqual([house.SceneTag.subscene, house.Rotation], ["near", Rotation]);
  await server.call("scene.save");
  assert.deepEqual(texts(), before);
  await server.call("scene.redo");
  assert.equal((await live(server, "near-house")).SceneTag.subscene, "far");
  assert.equal((await server.call("world.verify")).equal, true);
});

test("unsaved edits to subscenes outlive the process", async (t) => {
  const one = { "one.scene.json": scene([{ id: "only" }]) };
  const first = await startServer({ objects, files: { ...files, ...one } });
  const holder = { SubScene: { scene: "one.scene.json" } };
  await first.call("scene.edit", {
    ops: [
      { op: "create", id: "group" },
      { op: "create", id: "late", parent: "group", components: holder },
      ...["near", "far", "late"].map((id) => ({ op: "open", id })),
      set("only", "/name", "Renamed"),
      { op: "move", id: "near-house", parent: "far" },
      { op: "move", id: "far-rooms", parent: null },
      { op: "move", id: "eye", parent: "late" },
    ],
  });
  await first.call("play.stop");
  const [hash, unsaved] = [await hashOf(first), await first.call("scene.unsaved")];
  await first.stop();

  const second = await serve(t, { folder: first.folder });
  const sorted = ({ changes }) => changes.map((change) => JSON.stringify(change)).sort();
  assert.deepEqual(sorted(await second.call("scene.unsaved")), sorted(unsaved));
  assert.equal(await hashOf(second), hash);
});

test("a recording holds when each section arrived, and replays, seeks and rewinds", async (t) => {
  const server = await serve(t, { objects, files });
  await server.call("subscene.open", { id: "near" });
  await server.call("scene.edit", speed("near-house", 1));
  await server.call("scene.edit", { ops: [set("lamp.scene.json:bulb", "/name", "Unsaved")] });
  await server.call("record.start", { path: "a.jsonl" });
  await server.call("play.start");
  await flyTo(server, 1000);
  await settled(server, FAR_IN);
  await server.call("play.pause");
  await server.call("scene.edit", speed("near-house", 2));
  await server.call("scene.save");
  await server.call("subscene.close", { id: "near" });
  await until(
    async () => (await server.call("world.get", { entity: "far-lamp-0/bulb" })).name === "Unsaved",
  );
  // So that a keyframe, of which there is one in 240 ticks, has sections that are half gone.
  const { tick } = await server.call("play.status");
  await server.call("play.step", { ticks: 478 - (tick % 240) });
  await flyTo(server, 0);
  await server.call("play.step", { ticks: 3 });
  const halfway = await server.call("world.hash");
  assert.ok((await states(server)).includes("unloading"));
  await server.call("play.step", { ticks: 30 });
  await server.call("subscene.open", { id: "far" });
  await server.call("play.step");
  const { path, ...totals } = await server.call("record.stop");
  assert.match(read(server, path), /"type":"stream".*"section":"far#section-1"/);

  const cwd = makeProject({ "a.jsonl": read(server, path) });
  const { stdout, stderr } = await run(["replay", "a.jsonl"], { cwd });
  assert.deepEqual([JSON.parse(stdout), stderr], [totals, ""]);

  const before = await hashOf(server);
  await server.call("play.step");
  await flyTo(server, 1000);
  await server.call("play.step", { ticks: 4 });
  await server.call("record.rewind", { ticks: 5 });
  assert.equal(await hashOf(server), before);

  await server.call("playback.open", { path });
  await server.call("playback.seek", { position: totals.ticks });
  await server.call("playback.seek", { position: halfway.tick });
  assert.deepEqual(await server.call("world.hash"), halfway);
});

test("convert can print every section, check finds what is wrong, and neither writes", async () => {
  const cwd = makeProject({ ...files, [MAIN_SCENE]: scene(objects) });
  const streamed = async (...flags) =>
    JSON.parse((await run(["convert", MAIN_SCENE, ...flags], { cwd })).stdout).entities.filter(
      ({ components }) => components.SceneTag,
    );
  assert.equal((await streamed()).length, 0);
  assert.equal((await streamed("--subscenes")).length, 16);
  assert.equal((await run(["check", MAIN_SCENE], { cwd })).status, 0);
  assert.equal(existsSync(join(cwd, ".livelink")), false);
  writeFileSync(join(cwd, "blocks/far.scene.json"), '{"livelink": 1,\n "objects": [{"id": 5}]}');
  for (const command of ["check", "bake"]) {
    const { status, stdout, stderr } = await run([command, MAIN_SCENE], { cwd });
    assert.equal(status, 1);
    assert.match(stdout + stderr, /^blocks\/far.scene.json:2:21: expected an id/m);
  }
  assert.equal(existsSync(join(cwd, "baked")), false);
});

test("bake writes a package with progress, and a damaged one is a clear error", async () => {
  const cwd = makeProject({ ...files, [MAIN_SCENE]: scene(objects) });
  const bake = () => run(["bake", MAIN_SCENE, "-o", "out/game"], { cwd });
  const { stdout, stderr } = await bake();
  const { bytes, ...totals } = JSON.parse(stdout);
  assert.deepEqual(totals, {
    path: "out/game/main.baked",
    subscenes: 2,
    sections: 5,
    entities: 19,
  });
  assert.equal(stderr, "[1/2] blocks/far.scene.json\n[2/2] blocks/near.scene.json\n");
  const convert = (path) => run(["convert", path, "--subscenes"], { cwd });
  assert.equal((await convert(totals.path)).stdout, (await convert(MAIN_SCENE)).stdout);

  writeFileSync(join(cwd, "blocks/far.scene.json"), JSON.stringify(scene(block("far", 9))));
  assert.match((await bake()).stderr, /far.scene.json\n.*near.scene.json \(cached\)/);
  assert.equal(readdirSync(join(cwd, "out/game/main.sections")).length, 5);
  assert.match((await run(["serve", totals.path, "--port", "0"], { cwd })).stderr, /for shipping/);

  damage(join(cwd, "out/game/main.sections"), ".section");
  const damaged = await run(["check", totals.path], { cwd });
  assert.equal(damaged.status, 1);
  assert.match(damaged.stdout, /main.sections\/\w+.section: it is damaged: its checksum is wrong/);
});

test("what the first release baked still loads, whatever its types have gained", async () => {
  const fixture = join(REPOSITORY, "tests/fixtures/baked-1");
  const { stdout, stderr } = await run(["convert", join(fixture, "main.baked"), "--subscenes"]);
  assert.equal(stderr, "");
  const { entities } = JSON.parse(readFileSync(join(fixture, "entities.json"), "utf8"));
  const asKnown = (value, known) =>
    known?.constructor === Object
      ? Object.fromEntries(
          Object.keys(known).map((key) => [key, asKnown(value?.[key], known[key])]),
        )
      : value;
  const loaded = JSON.parse(stdout).entities.map((each, i) => asKnown(each, entities[i]));
  assert.deepEqual(loaded, entities);
});

test("check reads the sections of a package that nothing wants at the start", async () => {
  const cwd = makeProject({ ...files, [MAIN_SCENE]: scene(objects) });
  await run(["bake", MAIN_SCENE, "-o", "game"], { cwd });
  const folder = join(cwd, "game/main.sections");
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".section"))) {
    const whole = readFileSync(join(folder, name));
    writeFileSync(join(folder, name), whole.subarray(0, -1));
    const { status, stdout } = await run(["check", "game/main.baked"], { cwd });
    assert.deepEqual([status, stdout.split(name).length - 1], [1, 1], stdout);
    writeFileSync(join(folder, name), whole);
  }
});

test("a copy of the scene is not written over a subscene or its prefab", async (t) => {
  const server = await serve(t, { objects, files: { ...files, "old.scene.json": scene() } });
  for (const path of Object.keys(files)) {
    await assert.rejects(server.call("scene.save", { path }), { code: -32004 });
    assert.deepEqual(JSON.parse(read(server, path)), files[path]);
  }
  const path = "old.scene.json";
  await assert.rejects(server.call("scene.save", { path, replace: false }), { code: -32002 });
  assert.deepEqual(await server.call("scene.save", { path }), { written: [path] });
});

test("a section that failed loads once its file is as it was", async (t) => {
  const server = await serve(t, { objects, files });
  const name = "blocks/far.scene.json";
  const whole = read(server, name);
  writeFileSync(join(server.folder, name), "{");
  await until(async () => (await server.call("scene.problems")).problems.length > 0);
  rmSync(join(server.folder, ".livelink/sections"), { recursive: true });
  await flyTo(server, 1000);
  await until(async () => (await states(server)).includes("failed"));
  writeFileSync(join(server.folder, name), whole);
  await settled(server, FAR_IN);
  assert.deepEqual((await server.call("scene.problems")).problems, []);
});

test("an unsaved object whose id arrives in a subscene's file gives way to it", async (t) => {
  const server = await serve(t, { objects, files });
  await server.call("subscene.open", { id: "near" });
  const ops = [
    { op: "create", id: "twin", name: "Mine" },
    { op: "create", id: "kept", parent: "twin" },
  ];
  await server.call("scene.edit", { ops });
  write(server, "blocks/near.scene.json", scene([...block("near", 7), { id: "twin" }]));
  await until(async () => (await live(server, "near-house")).Translation.value[0] === 7);
  assert.equal((await live(server, "twin")).SceneTag.subscene, "near");
  assert.ok(await has(server, "kept"));
  const { conflicts } = await server.call("scene.conflicts");
  assert.deepEqual(
    conflicts.map(({ id, path, lost }) => [id, path, lost]),
    [
      ["twin", "", { id: "twin", name: "Mine" }],
      ["kept", "/parent", "twin"],
    ],
  );
});

test("a value that was lost to a subscene's file can be taken back", async (t) => {
  const server = await serve(t, { objects, files });
  await server.call("subscene.open", { id: "near" });
  const ops = [set("near-house", "/components/Transform/position/0", 3)];
  await server.call("scene.edit", { ops });
  write(server, "blocks/near.scene.json", scene(block("near", 7)));
  await until(async () => (await server.call("scene.conflicts")).conflicts.length > 0);
  await server.call("scene.resolve", { conflict: 1, take: "lost" });
  assert.equal((await live(server, "near-house")).Translation.value[0], 3);
});

async function assertReplays(server, totals) {
  const cwd = makeProject({ "a.jsonl": read(server, "a.jsonl") });
  const { status, stdout, stderr } = await run(["replay", "a.jsonl"], { cwd });
  assert.deepEqual([status, stderr], [0, ""]);
  assert.equal(JSON.parse(stdout).hash, totals.hash);
}

test("a subscene that is edited, saved and closed while recording replays", async (t) => {
  const server = await serve(t, { objects, files });
  await server.call("record.start", { path: "a.jsonl" });
  for (const value of [5, 6]) {
    await server.call("subscene.open", { id: "near" });
    await server.call("scene.edit", speed("near-house", value));
    await server.call("play.step", { ticks: 3 });
    await server.call("scene.save");
    await server.call("subscene.close", { id: "near" });
  }
  await server.call("play.step", { ticks: 3 });
  await assertReplays(server, await server.call("record.stop"));
});

test("a recording that starts just after a change on disk replays", async (t) => {
  const server = await serve(t, { objects, files });
  write(server, "blocks/near.scene.json", scene(block("near", 7)));
  await server.call("record.start", { path: "a.jsonl" });
  assert.equal((await live(server, "near-house")).Translation.value[0], 7);
  await server.call("play.step", { ticks: 3 });
  await assertReplays(server, await server.call("record.stop"));
});

test("a subscene that is edited, saved and then deleted while recording replays", async (t) => {
  const server = await serve(t, { objects, files });
  await server.call("subscene.open", { id: "near" });
  await server.call("record.start", { path: "a.jsonl" });
  await server.call("scene.edit", speed("near-house", 5));
  await server.call("scene.save");
  await server.call("scene.edit", { ops: [{ op: "delete", id: "near" }] });
  await server.call("play.step", { ticks: 3 });
  await assertReplays(server, await server.call("record.stop"));
});
