// What an editor reads beside the tree: places, overrides, copies, spawned entities and files.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serve } from "./support/livelink.mjs";
import { makeProject, scene } from "./support/project.mjs";

const types = { Aim: { at: { type: "entity" }, big: { type: "u64" } } };
const files = {
  "art/tank.scene.json": scene([{ id: "tank" }, { id: "gun", parent: "tank" }], { types }),
  "levels/two.scene.json": scene([{ id: "holder" }]),
};
const TANK = {
  id: "e1",
  prefab: "art/tank.scene.json",
  components: { Transform: { position: [1, 0, 0], scale: [2, 2, 2] } },
  overrides: { gun: { "/components/Aim": { at: "scope", big: "18446744073709551615" } } },
};
const objects = [
  { id: "first", components: { Spin: {}, "Spin#more": {} } },
  TANK,
  { id: "scope", parent: "e1/gun", components: { Aim: { at: "first" }, Unheard: { of: 1 } } },
];

test("objects are located, inspected and searched for", async (t) => {
  const server = await serve(t, { objects, files });
  const ids = ["scope", "gone", "first", "art/tank.scene.json:gun"];
  const located = (await server.call("scene.locate", { ids })).objects;
  assert.deepEqual(
    located.map(({ ancestors, indexes, additional }) => [ancestors, indexes, additional]),
    [
      [["e1", "e1/gun"], [1, 0, 0], undefined],
      [[], [0], 1],
      [["art/tank.scene.json:tank"], [0, 0], undefined],
    ],
  );

  const inspected = await server.call("scene.inspect", { ids: ["e1", "e1/gun", "first"] });
  assert.deepEqual(
    inspected.objects.map(({ source, overridden }) => [source, overridden]),
    [
      ["art/tank.scene.json:tank", ["/components/Transform/scale"]],
      ["art/tank.scene.json:gun", ["/components/Aim"]],
      [null, []],
    ],
  );
  assert.deepEqual(
    inspected.counterparts.find(({ runtime }) => runtime === "Translation"),
    { authoring: "Transform", runtime: "Translation", field: "position" },
  );

  const find = async (params) =>
    (await server.call("scene.search", params)).objects.map(({ id }) => id);
  assert.deepEqual(await find({ text: "aim" }), []);
  assert.deepEqual(await find({ text: "aim", orComponent: true }), ["e1/gun", "scope"]);
  assert.deepEqual(await find({ within: "e1/gun" }), ["e1/gun", "scope"]);
});

test("a copy is pasted whole into a prefab and into another folder's scene", async (t) => {
  const server = await serve(t, { objects, files });
  const edit = (op) => server.call("scene.edit", { ops: [op] });
  const get = (id) => server.call("scene.get", { id });
  const copy = await server.call("scene.copy", { ids: ["scope", "e1", "e1"] });
  await assert.rejects(server.call("scene.copy", { ids: ["e1/gun"] }), /cannot be copied/);
  await assert.rejects(edit({ op: "paste", objects: [TANK, TANK] }), /"e1" is there twice/);
  const parent = "art/tank.scene.json:gun";
  await assert.rejects(edit({ op: "paste", ...copy, parent }), /tank.scene.json/);

  const plain = await server.call("scene.copy", { ids: ["first"] });
  const [inPrefab] = (await edit({ op: "paste", ...plain, parent })).created;
  assert.equal((await get(`e1/${inPrefab.split(":")[1]}`)).name, "first");

  await server.call("scene.open", { path: "levels/two.scene.json", discard: true });
  const ids = { e1: "t", scope: "s" };
  assert.deepEqual((await edit({ op: "paste", ...copy, parent: "holder", ids })).created, ["t"]);
  assert.equal((await get("t")).prefab, "../art/tank.scene.json");
  assert.deepEqual((await get("t/gun")).components.Aim, { at: "s", big: "18446744073709551615" });
  assert.deepEqual(await get("s"), { ...objects[2], id: "s", name: "scope", parent: "t/gun" });
  await server.call("scene.undo");
  assert.equal((await server.call("scene.info")).objects, 1);
});

test("spawned entities are paged, and the project's files listed", async (t) => {
  const server = await serve(t, { objects, files: { ...files, ".secret/key": "" } });
  const ops = ["Ant", "Bee", "Beetle"].map((name) => ({ op: "create", name }));
  await server.call("world.edit", { ops });
  assert.deepEqual(await server.call("world.spawned", { text: "BEE", offset: 1 }), {
    total: 3,
    entities: [{ guid: "~3", name: "Beetle" }],
  });

  const outside = makeProject({ "other.png": "" });
  symlinkSync(outside, join(server.folder, "out"));
  symlinkSync(join(outside, "other.png"), join(server.folder, "other.png"));
  const prefab = "new/first.scene.json";
  await server.call("scene.edit", { ops: [{ op: "makePrefab", id: "first", prefab }] });
  const top = await server.call("project.list");
  assert.deepEqual(
    { ...top, folders: top.folders.sort() },
    { files: ["main.scene.json"], folders: ["art", "levels"], complete: true, unwritten: [prefab] },
  );
  assert.deepEqual((await server.call("project.list", { folder: "art" })).files, [
    "art/tank.scene.json",
  ]);
  for (const folder of ["..", "out", ".secret", "missing"]) {
    await assert.rejects(server.call("project.list", { folder }), { code: -32004 });
  }
});
