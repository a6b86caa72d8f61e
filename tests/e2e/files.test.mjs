// Changing a served scene's files as editors, git and exporters do.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, serve } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";

const POSITION = "/components/Transform/position";
const at = (id, position) => ({ id, components: { Transform: { position } } });
const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

/** A server, a client that is subscribed to the scene, and ways to reach the files. */
async function open(t, options) {
  const server = await serve(t, options);
  const client = await server.connect();
  await client.call("scene.subscribe");
  const path = (name = MAIN_SCENE) => join(server.folder, name);
  const problems = async () => (await client.call("scene.problems")).problems;
  return {
    client,
    stop: server.stop,
    path,
    problems,
    read: (name) => readFileSync(path(name), "utf8"),
    write: (value, name) => writeFileSync(path(name), textOf(value)),
    replace(value, name) {
      writeFileSync(path("editor.tmp"), textOf(value));
      renameSync(path("editor.tmp"), path(name));
    },
    changed: () => client.notification("scene.changed", ({ author }) => author === "file"),
    problem: (pattern) =>
      until(async () => (await problems()).find((p) => pattern.test(p.message))),
    mended: () => until(async () => (await problems()).length === 0),
    set: (id, path, value) => client.call("scene.edit", { ops: [{ op: "set", id, path, value }] }),
    live: async (entity) => (await client.call("world.get", { entity })).components,
    info: () => client.call("scene.info"),
  };
}

test("each save, by rename or in place, becomes one minimal transaction", async (t) => {
  const s = await open(t, { objects: [at("a", [0, 0, 0]), { id: "b" }] });
  const { revision } = await s.info();
  for (const [i, save] of [s.replace, s.replace, s.write, s.replace].entries()) {
    save(scene([at("a", [i + 1, 0, 0]), { id: "b" }]));
    const change = await s.changed();
    assert.equal(change.revision, revision + i + 1);
    assert.deepEqual(
      change.ops.map(({ op, id }) => [op, id]),
      [["put", "a"]],
    );
    assert.deepEqual((await s.live("a")).Translation.value, [i + 1, 0, 0]);
  }
  assert.equal((await s.info()).unsaved, false);
});

test("during play, a new colour in the file changes only the colour", async (t) => {
  const cube = (color) => scene([{ id: "a", components: { MeshRenderer: { color } } }]);
  const s = await open(t, { files: { [MAIN_SCENE]: cube([1, 0, 0, 1]) }, args: ["--play"] });
  await s.client.call("world.edit", {
    ops: [
      { op: "set", id: "a", path: "/components/Translation/value", value: [7, 8, 9] },
      { op: "set", id: "a", path: "/components/Spin", value: { speed: 0 } },
    ],
  });
  s.replace(cube([1, 1, 0, 1]));
  await s.changed();
  const { Translation, Spin, RenderMesh } = await s.live("a");
  assert.deepEqual([Translation.value, Spin.speed, RenderMesh.color], [[7, 8, 9], 0, [1, 1, 0, 1]]);
});

test("unsaved edits survive a change on disk, and a clash keeps both values", async (t) => {
  const s = await open(t, { objects: [at("a", [0, 0, 0]), { id: "b" }] });
  await s.set("a", `${POSITION}/0`, 1);
  await s.set("a", `${POSITION}/1`, 2);
  // Saved at once, so the save has to find the change for itself.
  s.replace(scene([at("a", [0, 5, 6]), { id: "b", name: "B" }]));
  await s.client.call("scene.save");
  assert.deepEqual(JSON.parse(s.read()), scene([at("a", [1, 5, 6]), { id: "b", name: "B" }]));

  const { conflicts } = await s.client.call("scene.conflicts");
  const clash = { conflict: 1, id: "a", path: `${POSITION}/1`, file: MAIN_SCENE, lost: 2, won: 5 };
  assert.deepEqual(conflicts, [clash]);
  await s.client.call("scene.resolve", { conflict: 1, take: "lost" });
  assert.deepEqual((await s.live("a")).Translation.value, [1, 2, 6]);
  await assert.rejects(s.client.call("scene.resolve", { conflict: 1, take: "won" }), {
    code: -32001,
  });
});

test("an edited object that the file deletes can be taken back", async (t) => {
  const s = await open(t, { objects: [{ id: "a" }, { id: "b", parent: "a" }] });
  await s.set("b", "/name", "Mine");
  s.replace(scene([]));
  await s.changed();
  assert.equal((await s.info()).unsaved, false);
  await s.client.call("scene.resolve", { conflict: 1, take: "lost" });
  assert.equal((await s.client.call("scene.get", { id: "b" })).name, "Mine");
});

test("our own saves cause no echo", async (t) => {
  const s = await open(t, { objects: [] });
  await s.client.call("scene.edit", { ops: [{ op: "create", id: "a" }] });
  let revision;
  for (const name of ["one", "two", "three"]) {
    ({ revision } = await s.set("a", "/name", name));
    await s.client.call("scene.save");
  }
  s.replace(scene([...JSON.parse(s.read()).objects, { id: "marker" }]));
  const first = await s.changed();
  assert.deepEqual([first.revision, first.ops.length], [revision + 1, 1]);
  assert.equal((await s.info()).objects, 2);
});

test("a new layout makes no transaction, but is kept, with its line numbers", async (t) => {
  const objects = [{ id: "a" }, { id: "b", components: { Spinn: {} } }];
  const s = await open(t, { objects });
  const { revision } = await s.info();
  const layout = (a) =>
    `\uFEFF{"objects":[\r\n\t${a} ,\r\n\r\n\t{"components":{"Spinn":{}},"id":"b"}\r\n],"livelink":1}\r\n`;
  s.write(layout('{ "id" : "a" }'));
  await until(async () =>
    (await s.problems()).every((p) => p.line === 4 && /Spinn/.test(p.message)),
  );
  const info = await s.info();
  assert.deepEqual([info.revision, info.unsaved], [revision, false]);
  await s.set("a", "/active", false);
  await s.client.call("scene.save");
  assert.equal(s.read(), layout('{"id": "a", "active": false}'));
});

test("a broken or missing file leaves the scene running, and is not saved over", async (t) => {
  const s = await open(t, { objects: [at("a", [1, 0, 0]), { id: "b" }] });
  await s.set("b", "/name", "Mine");
  const half = '{"livelink": 1,\n"objects": [{"id": "a"';
  s.write(half);
  await s.client.notification("scene.problemsChanged");
  await assert.rejects(s.client.call("scene.save"), { code: -32004 });
  assert.equal(s.read(), half);

  s.write('{"livelink": 1, "objects": [{"id": "c"},\n{"id": "a", "active": 3}]}');
  const { file, line, severity } = await s.problem(/in "a"/);
  assert.deepEqual([file, line, severity], [MAIN_SCENE, 2, "error"]);
  rmSync(s.path());
  await s.problem(/no such file/);
  assert.deepEqual((await s.live("a")).Translation.value, [1, 0, 0]);
  assert.equal((await s.client.call("scene.conflicts")).total, 0);

  s.replace(scene([at("a", [2, 0, 0]), { id: "b" }]));
  await s.changed();
  assert.deepEqual(await s.problems(), []);
  assert.equal((await s.client.call("scene.get", { id: "b" })).name, "Mine");
});

test("what is left unsaved after a merge, and no more, survives a restart", async (t) => {
  const folder = makeProject({ [MAIN_SCENE]: scene([at("a", [0, 0, 0])]) });
  const s = await open(t, { folder });
  await s.set("a", POSITION, [1, 2, 0]);
  s.replace(scene([at("a", [0, 5, 0]), { id: "b" }]));
  await s.changed();
  await s.stop();
  const again = await open(t, { folder });
  assert.deepEqual((await again.live("a")).Translation.value, [1, 5, 0]);
  assert.equal((await again.info()).objects, 2);
});

test("renaming a member in its prefab keeps an override and an added child", async (t) => {
  const prefab = (name) => scene([{ id: "root" }, { id: "gun", parent: "root", name }]);
  const s = await open(t, {
    objects: [{ id: "e", prefab: "p/e.scene.json" }],
    files: { "p/e.scene.json": prefab("Gun") },
  });
  await s.set("e/gun", `${POSITION}/1`, 2);
  await s.client.call("scene.edit", { ops: [{ op: "create", id: "sight", parent: "e/gun" }] });
  s.replace(prefab("Cannon"), "p/e.scene.json");
  await s.changed();
  const gun = await s.client.call("world.get", { entity: "e/gun" });
  assert.deepEqual([gun.name, gun.components.Translation.value], ["Cannon", [0, 2, 0]]);
  assert.equal((await s.live("sight")).Parent.value, "e/gun");
});

test("a prefab may arrive late, in a new folder, and behind a symlink", async (t) => {
  const s = await open(t, { objects: [], files: { "real/p.json": scene([at("r", [1, 0, 0])]) } });
  s.replace(scene([{ id: "e", prefab: "new/deep/p.scene.json" }]));
  await s.problem(/cannot use the prefab/);
  mkdirSync(s.path("new/deep"), { recursive: true });
  symlinkSync("../../real/p.json", s.path("new/deep/p.scene.json"));
  await s.changed();
  s.replace(scene([at("r", [2, 0, 0])]), "real/p.json");
  await s.changed();
  assert.deepEqual((await s.live("e")).Translation.value, [2, 0, 0]);
});

const model = (...nodes) => ({
  asset: { version: "2.0" },
  scenes: [{ nodes: nodes.map((_, i) => i) }],
  nodes,
});

test("a re-exported glTF file is brought in, as a prefab or as the scene", async (t) => {
  const files = { "m.gltf": model({ name: "Wheel" }) };
  for (const [options, id] of [
    [{ objects: [{ id: "car", prefab: "m.gltf" }] }, /^car\/wheel/i],
    [{ path: "m.gltf" }, /^wheel/i],
  ]) {
    const s = await open(t, { ...options, files });
    const { entities } = await s.client.call("world.query");
    const { guid } = entities.find((entity) => id.test(entity.guid));
    await s.set(guid, `${POSITION}/0`, 1);
    s.write(model({ name: "Door" }, { name: "Wheel", translation: [0, 3, 0] }), "m.gltf");
    await s.changed();
    assert.deepEqual((await s.live(guid)).Translation.value, [1, 3, 0]);
    assert.equal((await s.client.call("world.query")).entities.length, entities.length + 1);
  }
});

test("an asset that appears or changes is announced", async (t) => {
  const objects = [{ id: "a", components: { MeshRenderer: { mesh: "art/m.gltf#0" } } }];
  const s = await open(t, { objects });
  await s.problem(/m\.gltf/);
  mkdirSync(s.path("art"));
  for (const name of ["One", "Two"]) {
    s.replace(model({ name }), "art/m.gltf");
    assert.equal((await s.changed()).asset, "art/m.gltf");
    assert.deepEqual(await s.problems(), []);
  }
});

const meshModel = (image) => ({
  ...model({ name: "Wheel", mesh: 0 }),
  meshes: [{ primitives: [{ attributes: {} }] }],
  buffers: [{ uri: "m.bin", byteLength: 3 }],
  images: [{ uri: "data:image/png;base64," }, { uri: "../../outside.png" }, { uri: image }],
});

for (const [use, options, asset] of [
  ["scene", { path: "art/m.gltf" }, "m.gltf"],
  ["prefab", { objects: [{ id: "car", prefab: "art/m.gltf" }] }, "art/m.gltf"],
  [
    "mesh",
    { objects: [{ id: "a", components: { MeshRenderer: { mesh: "art/m.gltf#0" } } }] },
    "art/m.gltf",
  ],
]) {
  test(`a new buffer or image is a change of the glTF ${use} that names it`, async (t) => {
    const files = { "art/m.gltf": meshModel("maps/old%20paint.png"), "art/m.bin": "one" };
    const s = await open(t, { ...options, files });
    let { revision } = await s.info();
    mkdirSync(s.path("art/maps"));
    for (const [content, name] of [
      ["two", "art/m.bin"],
      ["appears", "art/maps/old paint.png"],
      [meshModel("new.png"), "art/m.gltf"],
      ["newly named", "art/new.png"],
    ]) {
      s.replace(content, name);
      const change = await s.changed();
      assert.deepEqual([change.asset, change.ops, change.revision], [asset, [], ++revision], name);
    }
  });
}

test("a recording of changes on the disk replays without the files", async (t) => {
  const objects = [{ id: "car", prefab: "m.gltf", components: { Health: {} } }];
  const files = { "m.gltf": model({ name: "Wheel" }), "p.scene.json": scene([at("r", [1, 0, 0])]) };
  const s = await open(t, { objects, files });
  await s.client.call("record.start", { path: "session.jsonl" });
  const types = { Health: { hp: { type: "f32", default: 5 } } };
  for (const [content, name] of [
    [scene([...objects, { id: "e", prefab: "p.scene.json" }], { types })],
    [model({ name: "Wheel", translation: [0, 3, 0] }, { name: "Door" }), "m.gltf"],
    [scene([at("r", [2, 0, 0])]), "p.scene.json"],
  ]) {
    s.replace(content, name);
    await s.changed();
    await s.client.call("play.step");
  }
  const { hash } = await s.client.call("record.stop");
  const cwd = makeProject({ "session.jsonl": s.read("session.jsonl") });
  const { status, stdout, stderr } = await run(["replay", "session.jsonl"], { cwd });
  assert.equal(status, 0, stderr);
  assert.deepEqual(JSON.parse(stdout), { ticks: 3, edits: 3, hash });
});

test("git checkout switches the scene and its prefabs, and back", async (t) => {
  const folder = makeProject({ [MAIN_SCENE]: scene([{ id: "a" }, { id: "b", parent: "a" }]) });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], {
      cwd: folder,
    });
  git("init", "-qb", "one");
  git("add", ".");
  git("commit", "-qm", "One");
  git("checkout", "-qb", "two");
  mkdirSync(join(folder, "p"));
  writeFileSync(join(folder, "p/p.scene.json"), textOf(scene([at("r", [4, 0, 0])])));
  const two = scene([{ id: "a", parent: "b", prefab: "p/p.scene.json" }, { id: "b" }]);
  writeFileSync(join(folder, MAIN_SCENE), textOf(two));
  git("add", ".");
  git("commit", "-qm", "Two");
  git("checkout", "-q", "one");

  const s = await open(t, { folder });
  for (const branch of ["two", "one", "two"]) {
    git("checkout", "-q", branch);
    await s.changed();
    await s.mended();
    assert.equal((await s.live("a")).Translation.value[0], branch === "two" ? 4 : 0);
    assert.equal((await s.client.call("world.verify")).equal, true);
    assert.equal((await s.info()).unsaved, false);
  }
});

test("a position and one of its axes clash, though they are different overrides", async (t) => {
  const instance = (gun) => ({ id: "e", prefab: "e.scene.json", overrides: gun && { gun } });
  const s = await open(t, {
    objects: [instance()],
    files: { "e.scene.json": scene([{ id: "root" }, { id: "gun", parent: "root" }]) },
  });
  await s.set("e/gun", `${POSITION}/1`, 2);
  s.replace(scene([instance({ [POSITION]: [7, 8, 9] })]));
  await s.changed();
  assert.deepEqual((await s.live("e/gun")).Translation.value, [7, 8, 9]);
  const { conflicts } = await s.client.call("scene.conflicts");
  assert.deepEqual(
    conflicts.map(({ lost }) => lost),
    [2],
  );
  await s.client.call("scene.resolve", { conflict: 1, take: "lost" });
  assert.deepEqual((await s.live("e/gun")).Translation.value, [7, 2, 9]);
});

test("an unsaved instance that would close a cycle gives way to the disk", async (t) => {
  const holding = (id, prefab) => ({ id, parent: "root", prefab });
  const s = await open(t, {
    objects: ["a", "b"].map((id) => ({ id, prefab: `${id}.scene.json` })),
    files: Object.fromEntries(
      [..."abc"].map((id) => [`${id}.scene.json`, scene([{ id: "root" }])]),
    ),
  });
  const create = (id, prefab) => ({ op: "create", id, parent: "a.scene.json:root", prefab });
  await s.client.call("scene.edit", {
    ops: [create("inner", "b.scene.json"), create("harmless", "c.scene.json")],
  });
  s.replace(scene([{ id: "root" }, holding("outer", "a.scene.json")]), "b.scene.json");
  await until(() => s.live("b/outer/harmless").catch(() => null));
  assert.deepEqual(await s.problems(), []);
  const { conflicts } = await s.client.call("scene.conflicts");
  assert.deepEqual(
    conflicts.map(({ id, file, lost }) => [id, file, lost.prefab]),
    [["a.scene.json:inner", "a.scene.json", "b.scene.json"]],
  );
  assert.deepEqual(await s.client.call("scene.save"), { written: ["a.scene.json"] });
});

test("an undo after the file's line ends have changed does not mix them", async (t) => {
  const objects = [at("a", [1, 2, 3]), at("b", [4, 5, 6]), at("c", [7, 8, 9])];
  const s = await open(t, { objects });
  await s.client.call("scene.edit", { ops: [{ op: "delete", id: "b" }] });
  await s.client.call("scene.save");
  s.replace(s.read().replace('"a"', '"z"').replaceAll("\n", "\r\n"));
  await s.changed();
  await s.client.call("scene.undo");
  await s.client.call("scene.save");
  assert.equal(JSON.parse(s.read()).objects.length, 3);
  assert.doesNotMatch(s.read(), /[^\r]\n/);
});
