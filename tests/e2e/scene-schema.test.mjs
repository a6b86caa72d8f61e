// livelink schema, held against what the server really loads.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import Ajv from "ajv";
import { run, serve } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, REPOSITORY, scene } from "./support/project.mjs";

async function faultFinder(args, cwd) {
  const { status, stdout, stderr } = await run(["schema", ...args], { cwd });
  assert.equal(status, 0, stderr);
  const ajv = new Ajv({ strictTypes: false, strictRequired: false });
  const validate = ajv.compile(JSON.parse(stdout));
  return (content) =>
    validate(content)
      ? ""
      : `${ajv.errorsText(validate.errors)} ${JSON.stringify(validate.errors[0].params)}`;
}

const types = {
  "Hit/Box (2D) 门": { size: { type: "vec2", min: 0 } },
  Cargo: {
    hp: { type: "f32", default: 100, min: 0, max: 200 },
    slots: "i16",
    serial: { type: "u64", max: "1000" },
    kind: { type: "enum", values: ["ore", "fuel"] },
    owner: "entity",
    stops: { type: "list", of: { type: "struct", fields: { at: "vec3" } } },
  },
};
const lamp = scene([{ id: "lamp", components: { Glow: {} } }], { types: { Glow: { on: "bool" } } });
const instance = { id: "l", prefab: "lamp.scene.json" };
const files = { [MAIN_SCENE]: scene([instance], { types }), "lamp.scene.json": lamp };
const generalFault = await faultFinder([]);

test("every example is valid, as is a scene that declares types", () => {
  const found = execFileSync("find", ["examples", "-name", "*.scene.json"], {
    cwd: REPOSITORY,
    encoding: "utf8",
  });
  const paths = found.trim().split("\n");
  assert.ok(paths.length >= 3);
  for (const path of paths) {
    const fault = generalFault(JSON.parse(readFileSync(join(REPOSITORY, path), "utf8")));
    assert.equal(fault, "", `${path}: ${fault}. New keys go in world/scene/json_schema.c`);
  }
  assert.equal(generalFault(scene([{ id: "a", components: { Cargo: { hp: 1 } } }], { types })), "");
  assert.match(generalFault(scene([], { types: { Cargo: { hp: "float" } } })), /types\/Cargo\/hp/);
});

test("a scene's own schema finds fault exactly where the server does", async (t) => {
  const server = await serve(t, { files });
  const fault = await faultFinder([MAIN_SCENE], server.folder);
  const having = (components) => ({ id: "x", components });
  const good = [
    { id: "x", name: "门", parent: null, active: false, mode: "stop" },
    having({ Transform: { rotation: [0, 90, 0] }, "Spin#b": { $enabled: false } }),
    having({ Transform: { rotation: [0, 0, 0, 1] }, Glow: { on: true } }),
    having({
      Cargo: { hp: 200, serial: "7", kind: "fuel", owner: null, stops: [{ at: [1, 2, 3] }] },
    }),
    having({ "Hit/Box (2D) 门#b": { size: [1, 0] }, Cargo: { serial: 1000 } }),
    { ...instance, id: "x", components: { Glow: null }, overrides: { "": { "/name": "A" } } },
  ];
  const bad = [
    { id: "x y" },
    { id: "x", mode: "skip" },
    { id: "x", colour: 1 },
    { id: "x", overrides: { a: null } },
    ...[
      { Spinn: {} },
      { Spin: null },
      { Spin: { sped: 1 } },
      { Translation: {} },
      { "Transform#b": {} },
      { Transform: { position: [0, 0] } },
      { Glow: { on: 1 } },
      { "Hit/Box (2D) 门#b": { size: [1, -1] } },
      ...[
        { hp: 201 },
        { slots: 40000 },
        { slots: 0.5 },
        { serial: "-1" },
        { serial: 1001 },
        { kind: "gas" },
        { stops: [{ at: 1 }] },
      ].map((Cargo) => ({ Cargo })),
    ].map(having),
  ];
  for (const object of [...good, ...bad]) {
    // Putting an entry reads it as a file would be read.
    const ops = [{ op: "put", id: object.id, object }];
    const loads = await server.call("scene.edit", { ops }).then(
      async () => {
        const { problems } = await server.call("scene.problems");
        await server.call("scene.undo");
        return problems.length === 0;
      },
      () => false,
    );
    const verdicts = { server: loads, schema: !fault(scene([object], { types })) };
    const expected = good.includes(object);
    assert.deepEqual(
      verdicts,
      { server: expected, schema: expected },
      `${JSON.stringify(object)}: ${JSON.stringify(verdicts)}`,
    );
  }
});

test('"$schema" is no problem, and outlives a save, a copy and a merge', async (t) => {
  const named = (objects) => ({ $schema: "./scene.schema.json", ...scene(objects) });
  const server = await serve(t, { files: { [MAIN_SCENE]: named([{ id: "a" }]) } });
  assert.deepEqual((await server.call("scene.problems")).problems, []);
  await server.call("scene.edit", { ops: [{ op: "create", id: "b" }] });
  await server.call("scene.save", { path: "copy.scene.json" });
  await server.call("scene.save");
  const cwd = makeProject({ base: scene([]), ours: scene([{ id: "a" }]), theirs: named([]) });
  assert.equal((await run(["merge", "base", "ours", "theirs"], { cwd })).status, 0);
  for (const path of [
    join(server.folder, MAIN_SCENE),
    join(server.folder, "copy.scene.json"),
    join(cwd, "ours"),
  ]) {
    const content = JSON.parse(readFileSync(path, "utf8"));
    assert.equal(content.$schema, "./scene.schema.json", path);
    assert.equal(generalFault(content), "");
  }
});
