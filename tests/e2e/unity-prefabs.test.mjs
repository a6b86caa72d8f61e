// Unity's prefab instances, opened and imported, and a project that changes while it is served.
import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, serve } from "./support/livelink.mjs";
import { makeProject } from "./support/project.mjs";
import {
  asset,
  convert,
  document,
  file,
  instance,
  material,
  object,
  ref,
  script,
  stub,
  unityProject,
} from "./support/unity.mjs";
import { FILES, GUN_IN_TANK, gun } from "./support/unity-tanks.mjs";
import { until } from "./support/wait.mjs";

const SCENE = "Assets/Main.unity";

function assertTanks({ objects, at, report }) {
  assert.deepEqual(objects.map(({ path }) => path.join("/")).sort(), [
    ...["Boss", "Boss/Armour", "Boss/Gun", "Boss/Gun/Barrel", "Boss/Gun/Barrel/Scope"],
    ...["Tank", "Tank/Flag", "Tank/Flag/Tassel", "Tank/Gun", "Tank/Gun/Barrel"],
  ]);
  const barrel = at("Boss/Gun/Barrel");
  assert.deepEqual(barrel.position, [10, 20, -103]);
  assert.deepEqual(barrel.components.RenderMesh.color, [0, 0, 1, 1]);
  assert.deepEqual(at("Tank/Gun/Barrel").components.RenderMesh.color, [1, 0, 0, 1]);
  assert.deepEqual(at("Boss/Gun").components.Aim, { at: barrel.guid, marks: [1, 2.5] });
  assert.equal(barrel.components.Aim.at, at("Boss/Gun/Barrel/Scope").guid);
  assert.equal(at("Boss/Armour").active, false);
  assert.doesNotMatch(report, /unknown|kept/);
}

test("nested prefabs and variants take overrides, removals and additions", async () => {
  const opened = await convert(join(unityProject(FILES), SCENE));
  assertTanks(opened);
  assert.match(opened.report, /^\S+Main.unity:\d+:1: warning: this override is left out[^\n]*\n$/);
});

test("import keeps them as prefabs, which need no Unity file", async () => {
  const cwd = makeProject();
  const source = join(unityProject(FILES), SCENE);
  const { status, stdout } = await run(["import", source, "-o", "level.scene.json"], { cwd });
  assert.equal(status, 0);
  assert.equal(stdout.trimEnd().split("\n").length, 4);
  assertTanks(await convert(join(cwd, "level.scene.json")));

  const read = (name) => JSON.parse(readFileSync(join(cwd, `${name}.scene.json`), "utf8")).objects;
  const barrel = `${GUN_IN_TANK}/200`;
  const [boss, , tank] = read("level");
  assert.deepEqual(
    [boss.prefab, tank.prefab, tank.overrides],
    ["level.parts/Heavy.scene.json", "level.parts/Tank.scene.json", undefined],
  );
  assert.equal(boss.overrides[barrel]["/components/Transform/position/1"], 20);
  assert.deepEqual(read("level.parts/Heavy")[0].overrides, {
    "": { "/components/CircleCollider2D": null },
    [barrel]: { "/components/Transform/position/0": 10 },
  });
});

test("the format before Unity 2018.3", async () => {
  const old = (text) =>
    text
      .replace("\nPrefabInstance:", "\nPrefab:")
      .replace("m_SourcePrefab", "m_ParentPrefab")
      .replace("m_CorrespondingSourceObject", "m_PrefabParentObject")
      .replace("m_PrefabInstance", "m_PrefabInternal");
  const itself = document("Prefab", 100100000, [
    `m_ParentPrefab: ${ref(0)}`,
    "m_IsPrefabParent: 1",
  ]);
  const folder = unityProject({
    "Box.prefab": file(itself, object(10, "Box", { position: [1, 1, 1] })),
    "Main.unity": file(
      old(instance(1, "Box.prefab", { changes: [[11, "m_LocalPosition.y", 5]] })),
      old(stub("Transform", 2, 1, "Box.prefab", 11)),
      object(20, "Lid", { parent: 2 }),
    ),
  });
  const { at, report } = await convert(join(folder, SCENE));
  assert.deepEqual([at("Box/Lid").position, report], [[1, 5, -1], ""]);
});

test("a prefab that contains itself gets a placeholder", async () => {
  const loop = file(object(10, "A"), instance(20, "A.prefab", { parent: 11 }));
  const { objects, report } = await convert(
    join(unityProject({ "A.prefab": loop }), "Assets/A.prefab"),
  );
  assert.equal(objects.length, 2);
  assert.match(report, /it would contain itself/);
});

test("a served project follows what Unity saves, and keeps edits and the last good state", async (t) => {
  const folder = unityProject(FILES);
  const server = await serve(t, { folder, path: SCENE, args: ["--record", "run.jsonl"] });
  const tank = (await server.call("scene.list")).objects.find(({ name }) => name === "Tank").id;
  const id = `${tank}/${GUN_IN_TANK}`;
  const live = async (entity) => (await server.call("world.get", { entity })).components;
  const save = (path, text) => writeFileSync(join(folder, "Assets", path), text);
  await server.call("scene.edit", { ops: [{ op: "set", id, path: "/name", value: "Mine" }] });

  save("Red.mat", material({ _Color: [0, 1, 0] }));
  await until(async () => (await live(`${id}/200`)).RenderMesh.color[1] === 1);
  save("Parts/Gun.prefab", gun([7, 2, 3], "label: new"));
  await until(async () => (await live(id)).Aim.label === "new");
  assert.deepEqual((await live(`${id}/200`)).Translation.value, [7, 2, -3]);

  const errors = async () =>
    (await server.call("scene.problems")).problems.filter(({ severity }) => severity === "error");
  save("Parts/Gun.prefab", "");
  await until(async () => (await errors()).length > 0);
  assert.equal((await server.call("world.get", { entity: id })).name, "Mine");
  save("Parts/Gun.prefab", gun([8, 2, 3]));
  await until(async () => (await errors()).length === 0);
  assert.deepEqual((await live(`${id}/200`)).Translation.value, [8, 2, -3]);
  assert.equal((await server.call("world.verify")).equal, true);

  await server.call("scene.save", { path: "Main.scene.json" });
  await server.stop();
  assert.equal(readFileSync(join(folder, SCENE), "utf8"), FILES["Main.unity"]);
  const saved = await convert(join(folder, "Assets/Main.scene.json"));
  assert.deepEqual(saved.at("Tank/Mine/Barrel").position, [8, 2, -3]);
  const replayed = await run(["replay", "run.jsonl"], { cwd: folder });
  assert.equal(replayed.status, 0, replayed.stderr);
});

test("a prefab can be moved in Unity, and unsaved edits outlast the server", async (t) => {
  const folder = unityProject(FILES);
  const first = await serve(t, { folder, path: SCENE });
  const tank = (await first.call("scene.list")).objects.find(({ name }) => name === "Tank").id;
  await first.call("scene.edit", {
    ops: [{ op: "set", id: `${tank}/20`, path: "/name", value: "Mine" }],
  });
  for (const suffix of ["", ".meta"])
    renameSync(
      join(folder, `Assets/Tank.prefab${suffix}`),
      join(folder, `Assets/Car.prefab${suffix}`),
    );
  await until(async () => (await first.call("scene.get", { id: tank })).prefab === "Car.prefab");
  await first.kill();

  const second = await serve(t, { folder, path: SCENE });
  assert.equal((await second.call("world.get", { entity: `${tank}/20` })).name, "Mine");
});

test("a prefab that is placed later fits its values to the running type, and replays", async (t) => {
  const late = script("Aim.cs", "marks:", "- 4", "extra: 1");
  const folder = unityProject({
    ...FILES,
    "Late.prefab": file(
      object(1, "Late", { components: [late] }),
      instance(9, "Parts/Gun.prefab", { parent: 2 }),
    ),
  });
  const server = await serve(t, { folder, path: SCENE, args: ["--record", "run.jsonl"] });
  await server.call("scene.edit", { ops: [{ op: "create", id: "late", prefab: "Late.prefab" }] });
  const { components } = await server.call("world.get", { entity: "late" });
  assert.deepEqual(components.Aim, { at: null, marks: [4] });
  const { problems } = await server.call("scene.problems");
  assert.ok(problems.some(({ message }) => /"extra" in Aim does not fit/.test(message)));
  await server.call("play.step", { ticks: 2 });
  await server.stop();
  const replayed = await run(["replay", "run.jsonl", "--root", "."], { cwd: folder });
  assert.equal(replayed.status, 0, replayed.stderr);
});

test("subscenes share ids and a script with each other, opened or imported", async (t) => {
  const holder = (id, path) => {
    const fields = [`_SceneAsset: ${asset(path, 102900000)}`, "AutoLoadScene: 1"];
    return object(id, path, { components: [script("SubScene.cs", ...fields)] });
  };
  const block = (...lines) => file(object(10, "Hut", { components: [script("Aim.cs", ...lines)] }));
  const folder = unityProject({
    "Aim.cs": null,
    "East.unity": block("range: 1"),
    "West.unity": block("label: far"),
    "Main.unity": file(holder(10, "East.unity"), holder(20, "West.unity"), holder(30, "No.unity")),
  });
  await run(["import", SCENE, "-o", "level.scene.json"], { cwd: folder });
  for (const path of [SCENE, "level.scene.json"]) {
    const { entities, objects, at } = await convert(join(folder, path), "--subscenes");
    const aims = entities.flatMap(({ components }) => components.Aim ?? []);
    assert.deepEqual(
      aims.toSorted((a, b) => a.range - b.range),
      [
        { range: 0, label: "far" },
        { range: 1, label: "" },
      ],
    );
    assert.equal(objects.filter(({ components }) => !components.SceneTag).length, 3);
    assert.match(at("No.unity").components.Unconverted.what[0], /the missing asset/);
  }

  const server = await serve(t, { folder, path: SCENE });
  await server.call("play.start");
  const ranges = async () =>
    (await server.call("world.query", { all: ["Aim"] })).entities.map(
      (it) => it.components.Aim.range,
    );
  await until(async () => (await ranges()).includes(1));
  writeFileSync(join(folder, "Assets/East.unity"), block("range: 7", "added: 1"));
  await until(async () => (await ranges()).includes(7));
});
