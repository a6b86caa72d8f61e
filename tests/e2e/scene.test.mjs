// The scene.* methods, as a tool uses them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { serve } from "./support/livelink.mjs";
import { MAIN_SCENE, scene } from "./support/project.mjs";

const objects = [
  { id: "ship", name: "Корабль", components: { Transform: { position: [0, 1, 0] }, Spin: {} } },
  { id: "wing", parent: "ship", components: { Transform: { position: [2, 0, 0] } } },
  { id: "flap", parent: "wing", active: false },
  { id: "rock" },
];
const set = (id, path, value) => ({ op: "set", id, path, value });
const ids = (page) => page.objects.map((row) => row.id);
const connect = async (t, options) => (await serve(t, { objects, ...options })).connect();

test("an edit reaches the scene and the world", async (t) => {
  const client = await connect(t);
  const { revision } = await client.call("scene.info");
  const ops = [set("ship", "/components/Transform/position/0", 5)];
  const result = await client.call("scene.edit", { ops, ifRevision: revision });
  assert.equal(result.revision, revision + 1);
  const ship = await client.call("scene.get", { id: "ship" });
  assert.deepEqual(ship.components.Transform, { position: [5, 1, 0] });
  const wing = await client.call("world.get", { entity: "wing" });
  assert.deepEqual(wing.components.LocalToWorld.value.slice(12), [7, 1, 0, 1]);
  await assert.rejects(client.call("scene.edit", { ops, ifRevision: revision }), { code: -32002 });
});

test("objects are created, duplicated, moved and deleted", async (t) => {
  const client = await connect(t);
  const { created } = await client.call("scene.edit", {
    ops: [
      { op: "create", id: "dock" },
      { op: "duplicate", id: "wing" },
      { op: "move", id: "wing", parent: null, before: "ship" },
      { op: "unset", id: "ship", path: "/components/Spin" },
      { op: "delete", id: "rock" },
    ],
  });
  assert.deepEqual(ids(await client.call("scene.list")), ["wing", "ship", "dock"]);
  assert.deepEqual(ids(await client.call("scene.list", { parent: "ship" })), [created[1]]);
  await assert.rejects(client.call("scene.get", { id: "rock" }), { code: -32001 });
  assert.equal((await client.call("world.verify")).equal, true);
});

test("a bad operation names its path, and neither it nor a dry run changes a thing", async (t) => {
  const client = await connect(t);
  const state = async () => [await client.call("scene.info"), await client.call("world.hash")];
  const before = await state();
  const good = set("rock", "/name", "Boulder");
  for (const [bad, code, path] of [
    [set("ship", "/components/Spin/speed", "fast"), -32602, "/ops/1/value"],
    [set("ship", "/components/Spin/sped", 1), -32602, "/ops/1/path"],
    [set("boat", "/name", "x"), -32001, "/ops/1/id"],
    [{ op: "create", id: "ship" }, -32602, "/ops/1/id"],
    [{ op: "move", id: "ship", parent: "flap" }, -32602, "/ops/1/parent"],
  ]) {
    await assert.rejects(client.call("scene.edit", { ops: [good, bad] }), { code, data: { path } });
  }
  assert.equal((await client.call("scene.edit", { ops: [good], dryRun: true })).converted, 1);
  assert.deepEqual(await state(), before);
});

test("the hierarchy is listed and searched a page at a time", async (t) => {
  const client = await connect(t);
  const first = await client.call("scene.list", { limit: 1 });
  assert.equal(first.total, 2);
  assert.deepEqual(first.objects[0], {
    id: "ship",
    name: "Корабль",
    parent: null,
    active: true,
    activeInHierarchy: true,
    children: 1,
    components: ["Transform", "Spin"],
    problems: false,
  });
  const last = await client.call("scene.list", { cursor: first.cursor });
  assert.deepEqual([ids(last), last.cursor], [["rock"], null]);
  assert.deepEqual(await client.call("scene.list", { offset: 1 }), last);
  const found = await client.call("scene.search", { text: "LAP" });
  assert.deepEqual(found.objects[0].ancestors, ["ship", "wing"]);
  assert.deepEqual(ids(await client.call("scene.search", { text: "кОРАБ" })), ["ship"]);
  assert.deepEqual(ids(await client.call("scene.search", { component: "Spin" })), ["ship"]);
});

test("an unknown component is a warning on its object", async (t) => {
  const client = await connect(t, { objects: [{ id: "top", components: { Spinn: {} } }] });
  const { problems, warnings } = await client.call("scene.problems");
  assert.deepEqual([warnings, problems[0].severity, problems[0].id], [1, "warning", "top"]);
});

test("a saved edit is there when the scene is served again", async (t) => {
  const server = await serve(t, { objects });
  await server.call("scene.edit", { ops: [set("rock", "/name", "Boulder")] });
  assert.deepEqual(await server.call("scene.save"), { written: [MAIN_SCENE] });
  assert.match(readFileSync(join(server.folder, MAIN_SCENE), "utf8"), /Boulder/);
  assert.deepEqual(await server.call("scene.save"), { written: [] });
  await assert.rejects(server.call("scene.save", { path: "../x.scene.json" }), { code: -32004 });
  const hash = await server.call("world.hash");
  await server.stop();
  const again = await serve(t, { folder: server.folder });
  assert.deepEqual(await again.call("world.hash"), hash);
});

test("opening guards unsaved edits, and a broken scene leaves the old one", async (t) => {
  const files = { "bad.scene.json": '{\n  "livelink": ?', "b/b.scene.json": scene([{ id: "b" }]) };
  const client = await connect(t, { files });
  const { revision } = await client.call("scene.edit", { ops: [{ op: "create" }] });
  await assert.rejects(client.call("scene.open", { path: "b/b.scene.json" }), { code: -32002 });
  await assert.rejects(client.call("scene.open", { path: "bad.scene.json", discard: true }), {
    code: -32004,
    data: { path: "/path", file: "bad.scene.json", line: 2, column: 15 },
  });
  assert.equal((await client.call("scene.info")).objects, 5);
  const info = await client.call("scene.open", { path: "b/b.scene.json", discard: true });
  assert.deepEqual([info.folder, info.objects, info.unsaved], ["b", 1, false]);
  assert.ok(info.revision > revision);
});

test("64-bit integers are read from bare numbers, and written as strings", async (t) => {
  const file = `{"livelink": 1,
    "types": {"Wide": {"u": {"type": "u64"}, "list": {"type": "list", "of": {"type": "i64"}}}},
    "objects": [{"id": "a", "components": {"Wide": {"u": 18446744073709551615}}}]}`;
  const server = await serve(t, { files: { [MAIN_SCENE]: file } });
  const setList = async (value) => {
    const op = `{"op": "set", "id": "a", "path": "/components/Wide/list", "value": ${value}}`;
    const body = `{"jsonrpc": "2.0", "id": 1, "method": "scene.edit", "params": {"ops": [${op}]}}`;
    return (await server.post(body)).json;
  };
  assert.equal((await setList("[1, 1.5]")).error.data.path, "/ops/0/value/1");
  await setList("[-9223372036854775808, 7]");
  const expected = { u: "18446744073709551615", list: ["-9223372036854775808", "7"] };
  assert.deepEqual((await server.call("scene.get", { id: "a" })).components.Wide, expected);
  assert.deepEqual((await server.call("world.get", { entity: "a" })).components.Wide, expected);
  await server.call("scene.save");
  const saved = JSON.parse(readFileSync(join(server.folder, MAIN_SCENE), "utf8"));
  assert.deepEqual(saved.objects[0].components.Wide.list, expected.list);
});
