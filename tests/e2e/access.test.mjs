import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { run, serve, startServer } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, referringTo, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";
import { HANDSHAKE, rpcText, Wire } from "./support/wire.mjs";

const FILE_ERROR = { code: -32004 };
const RENAME = { ops: [{ op: "set", id: "ship", path: "/name", value: "Renamed" }] };
const REFERRED = [
  ...["art/a.png", "in.png", "missing.png", "pipe.bin", "out.png", "out/c.png", "git.png"],
  ...[".git/b.png", ".hidden.png", "notes.png", "notes.txt", "page.svg", MAIN_SCENE],
];

/** A project in game/, with things worth stealing beside it and symlinks that lead to them. */
function makeNeighbourhood() {
  const outer = makeProject({
    [`game/${MAIN_SCENE}`]: referringTo(REFERRED, [{ id: "ship" }]),
    "game/art/a.png": "image",
    "game/art/unused.png": "secret",
    "game/.git/b.png": "secret",
    "game/.hidden.png": "secret",
    "game/notes.txt": "secret",
    "game/page.svg": "secret",
    "game-private/c.png": "secret",
    "game-private/other.scene.json": scene([{ id: "secret" }]),
  });
  const folder = join(outer, "game");
  for (const [name, target] of Object.entries({
    out: "../game-private",
    "out.png": "../game-private/c.png",
    "out.scene.json": "../game-private/other.scene.json",
    "dangling.scene.json": "../game-private/new.scene.json",
    "in.png": "art/a.png",
    "in.scene.json": MAIN_SCENE,
    "notes.png": "notes.txt",
    "git.png": ".git/b.png",
    "notes.scene.json": "notes.txt",
    "out.jsonl": "../game-private/new.jsonl",
    git: ".git",
  })) {
    fs.symlinkSync(target, join(folder, name));
  }
  execFileSync("mkfifo", ["pipe.bin", "pipe.scene.json"], { cwd: folder });
  return { outer, folder };
}

let server;
before(async () => {
  server = await startServer(makeNeighbourhood());
});
after(() => server.stop());

/** The statuses of the page, an asset, a call and a handshake, each with these headers. */
async function statuses(headers) {
  const wire = await Wire.open(server);
  wire.write(wire.head("GET /ws", { ...HANDSHAKE, ...headers }));
  const responses = await Promise.all([
    server.request("/", { headers }),
    server.request("/assets/art/a.png", { headers }),
    server.post(rpcText(1), headers),
    wire.response(),
  ]);
  wire.socket.destroy();
  return responses.map(({ status }) => status);
}

test("the server's own names are allowed as Host and Origin", async () => {
  for (const name of ["127.0.0.1", "localhost", "LOCALHOST"]) {
    const Host = `${name}:${server.port}`;
    assert.deepEqual(await statuses({ Host, Origin: `http://${Host}` }), [200, 200, 200, 101]);
  }
});

test("any other Host gets 403 everywhere", async () => {
  const { port } = server;
  for (const Host of [
    `game.example:${port}`,
    `localhost.game.example:${port}`,
    `localhost:${port}.game.example`,
    `127.0.0.1:${port + 1}`,
    "127.0.0.1",
  ]) {
    assert.deepEqual(await statuses({ Host }), [403, 403, 403, 403], Host);
  }
});

test("any other Origin gets 403 everywhere", async () => {
  const { port } = server;
  for (const Origin of [
    "http://game.example",
    "null",
    "",
    `https://127.0.0.1:${port}`,
    `http://127.0.0.1:${port + 1}`,
    `http://127.0.0.1:${port}.game.example`,
  ]) {
    assert.deepEqual(await statuses({ Origin }), [403, 403, 403, 403], Origin);
  }
});

test("a second Origin, or a host in the target, is checked too", async () => {
  const wire = await Wire.open(server);
  wire.write(
    wire.head("GET /", { Origin: `http://${wire.host}`, origin: "null" }),
    wire.head("GET http://game.example/"),
    wire.head(`GET http://${wire.host}`),
  );
  for (const status of [403, 403, 200]) assert.equal((await wire.response()).status, status);
});

test("a refused call does nothing", async () => {
  await server.post(rpcText(1, "scene.edit", RENAME), { Origin: "http://game.example" });
  assert.equal((await server.call("scene.info")).unsaved, false);
});

test("assets are served only from the project's visible models, buffers and images", async () => {
  for (const [path, status] of Object.entries({
    "art/a.png": 200,
    "art/../art%2Fa.png?v=2": 200,
    "in.png": 200,
    "art/unused.png": 403,
    "art/absent.png": 403,
    "missing.png": 404,
    "pipe.bin": 404,
    "out.png": 404,
    "out/c.png": 404,
    "../game-private/c.png": 403,
    "%2e%2e%2fgame-private%2fc.png": 403,
    "art%5c..%5c..%5cgame-private%5cc.png": 403,
    [`${server.folder}/art/a.png`]: 403,
    ".git/b.png": 403,
    ".hidden.png": 403,
    "git.png": 403,
    "notes.png": 403,
    "notes.txt": 403,
    "page.svg": 403,
    [MAIN_SCENE]: 403,
    "": 403,
    "notes.txt%00.png": 400,
    "a%2.png": 400,
    "a%": 400,
    [`${"a".repeat(2000)}.png`]: 400,
  })) {
    const response = await server.request(`/assets/${path}`);
    assert.equal(response.status, status, path);
    assert.doesNotMatch(response.text, /secret/);
  }
});

test("a file is served while a field, an entity or a model refers to it", async (t) => {
  const gltf = (uri, image) => ({
    asset: { version: "2.0" },
    buffers: [{ uri, byteLength: 4 }],
    images: [{ uri: image }],
  });
  const json = Buffer.from(JSON.stringify(gltf("packed.bin", "../shared/packed.png")).padEnd(400));
  const header = Buffer.from(Uint32Array.of(0x46546c67, 2, 420, 400, 0x4e4f534a).buffer);
  const mesh = (id, mesh, rest) => ({ id, components: { MeshRenderer: { mesh } }, ...rest });
  const served = {
    "level/car.gltf": gltf("car%20body.bin", "../shared/paint.png"),
    "level/car body.bin": "data",
    "shared/paint.png": "data",
    "level/packed.GLB": Buffer.concat([header, json]),
    "level/packed.bin": "data",
    "shared/packed.png": "data",
    "level/note.glb": "data",
    "shared/bullet.glb": "data",
  };
  const unused = { "level/old.gltf": gltf("old.bin", "old.png"), "level/old.bin": "data" };
  const files = {
    ...served,
    ...unused,
    "shared/bullet.scene.json": scene([mesh("bullet", "bullet.glb")]),
    "shared/block.scene.json": scene([mesh("tower", "tower.glb")]),
    "shared/tower.glb": "data",
    "level/a.scene.json": scene([
      {
        id: "block",
        components: { SubScene: { scene: "../shared/block.scene.json", load: "always" } },
      },
      mesh("car", "car.gltf#0"),
      mesh("packed", "packed.GLB", { active: false }),
      mesh("note", "note.glb", { mode: "stop" }),
      { id: "gun", components: { Spawner: { prefab: "../shared/bullet.scene.json" } } },
    ]),
  };
  const own = await serve(t, { files, path: "level/a.scene.json", args: ["--root", "."] });
  const check = async (paths, status) => {
    for (const path of paths) {
      assert.equal((await own.request(`/assets/${encodeURI(path)}`)).status, status, path);
    }
  };
  await check(Object.keys(served).reverse(), 200);
  await check(Object.keys(unused), 403);
  await until(async () => (await own.request("/assets/shared/tower.glb")).status === 200);

  const value = { mesh: "old.gltf" };
  await own.call("world.edit", {
    ops: [{ op: "set", id: "gun", path: "/components/RenderMesh", value }],
  });
  await check(Object.keys(unused), 200);
  await own.call("scene.edit", { ops: [{ op: "delete", id: "car" }] });
  await check(["level/car.gltf", "level/car body.bin", "shared/paint.png"], 403);
  await own.call("scene.open", { path: `../${MAIN_SCENE}`, discard: true });
  await check(["level/packed.GLB"], 403);
});

test("no path in a request leads outside the root", async (t) => {
  const { outer, folder } = makeNeighbourhood();
  const own = await serve(t, { folder });
  const outside = join(outer, "game-private");
  await own.call("record.save", { path: "a.jsonl" });
  fs.renameSync(join(folder, "a.jsonl"), join(outside, "a.jsonl"));
  const names = fs.readdirSync(outside);
  for (const start of ["../game-private", "art\\..\\..\\game-private", outside, "out"]) {
    const edit = (op) => ["scene.edit", { ops: [op] }];
    for (const [method, params] of [
      ["record.start", { path: `${start}/new.jsonl` }],
      ["record.save", { path: `${start}/new/a.jsonl` }],
      ["record.start", { path: "out.jsonl" }],
      ["record.apply", { path: `${start}/a.jsonl` }],
      ["playback.open", { path: `${start}/a.jsonl` }],
      ["project.list", { folder: start }],
      edit({ op: "create", prefab: `${start}/other.scene.json` }),
      edit({ op: "create", components: { Spawner: { prefab: `${start}/other.scene.json` } } }),
    ]) {
      await assert.rejects(own.call(method, params), FILE_ERROR, JSON.stringify(params));
    }
    await assert.rejects(own.call("scene.get", { id: `${start}/other.scene.json:secret` }));
  }
  await own.call("scene.edit", {
    ops: [{ op: "makePrefab", id: "ship", prefab: "out/new.scene.json" }],
  });
  await assert.rejects(own.call("scene.save"), FILE_ERROR);
  assert.deepEqual(fs.readdirSync(outside), names);
});

test("no path in a scene file leads outside the root", async () => {
  const { outer, folder } = makeNeighbourhood();
  for (const start of ["../game-private", join(outer, "game-private"), "out"]) {
    for (const object of [
      { prefab: `${start}/other.scene.json` },
      { components: { Spawner: { prefab: `${start}/other.scene.json` } } },
      { components: { SubScene: { scene: `${start}/other.scene.json` } } },
      { components: { SpriteRenderer: { sprite: `${start}/c.png` } } },
    ]) {
      fs.writeFileSync(join(folder, MAIN_SCENE), JSON.stringify(scene([{ id: "a", ...object }])));
      const { stdout, stderr } = await run(["convert", MAIN_SCENE], { cwd: folder });
      assert.match(stderr, /outside the project root|absolute/, JSON.stringify(object));
      assert.doesNotMatch(stdout, /secret/);
    }
  }
});

test("a request writes nothing hidden, and over nothing but a scene or a recording", async (t) => {
  const { folder } = makeNeighbourhood();
  const own = await serve(t, { folder });
  const names = fs.readdirSync(folder, { recursive: true });
  for (const [method, paths] of Object.entries({
    "scene.save": [
      "notes.txt",
      "notes.scene.json",
      "run.sh",
      ".vscode/tasks.json",
      "git/a.scene.json",
    ],
    "record.start": ["notes.txt", "notes.png", MAIN_SCENE, ".profile", "git/hooks/a.jsonl"],
    "record.save": ["notes.txt", "art/../.git/a.jsonl"],
  })) {
    for (const path of paths) await assert.rejects(own.call(method, { path }), FILE_ERROR, path);
  }
  const ops = [{ op: "makePrefab", id: "ship", prefab: ".git/a.scene.json" }];
  await assert.rejects(own.call("scene.edit", { ops }), FILE_ERROR);
  assert.deepEqual(fs.readdirSync(folder, { recursive: true }), names);
  assert.equal(fs.readFileSync(join(folder, "notes.txt"), "utf8"), "secret");
});

test("a save clears away what a killed one left, and nothing else", async (t) => {
  const [abandoned, other] = [".livelink-0123456789abcdef.tmp", ".livelink-mine.tmp"];
  const own = await serve(t, {
    objects: [{ id: "ship" }],
    files: { [abandoned]: "{", [other]: "" },
  });
  await own.call("scene.edit", RENAME);
  await own.call("scene.save");
  assert.deepEqual(fs.readdirSync(own.folder).sort(), [".livelink", other, MAIN_SCENE]);
});

test("no request reads or writes a scene outside the root", async (t) => {
  const { outer, folder } = makeNeighbourhood();
  const own = await serve(t, { folder });
  const other = join(outer, "game-private/other.scene.json");
  const original = fs.readFileSync(other, "utf8");
  for (const path of [
    "../game-private/other.scene.json",
    other,
    "out/other.scene.json",
    "out/deep/new.scene.json",
    "out.scene.json",
    "dangling.scene.json",
    "pipe.scene.json",
  ]) {
    await assert.rejects(own.call("scene.open", { path }), FILE_ERROR, path);
    await assert.rejects(own.call("scene.save", { path }), FILE_ERROR, path);
  }
  assert.equal(fs.readFileSync(other, "utf8"), original);
  assert.deepEqual(fs.readdirSync(join(outer, "game-private")), ["c.png", "other.scene.json"]);
});

test("--root widens the project, and must hold the scene", async (t) => {
  const { folder } = makeNeighbourhood();
  const own = await serve(t, { folder, args: ["--root", ".."] });
  assert.equal((await own.request("/assets/game/out.png")).status, 200);
  const { status, stderr } = await run(["check", MAIN_SCENE, "--root", "art"], { cwd: folder });
  assert.equal(status, 1);
  assert.match(stderr, /main.scene.json is outside the project root/);
});

test("a save replaces the file whole, keeping its mode and a symlink to it", async (t) => {
  const { folder } = makeNeighbourhood();
  const file = join(folder, MAIN_SCENE);
  fs.chmodSync(file, 0o640);
  const own = await serve(t, { folder, path: "in.scene.json" });
  const [names, old] = [fs.readdirSync(folder), fs.statSync(file)];
  await own.call("scene.edit", RENAME);
  await own.call("scene.save");
  assert.match(fs.readFileSync(file, "utf8"), /Renamed/);
  assert.equal(fs.statSync(file).mode, old.mode);
  assert.notEqual(fs.statSync(file).ino, old.ino);
  assert.ok(fs.lstatSync(join(folder, "in.scene.json")).isSymbolicLink());
  assert.deepEqual(fs.readdirSync(folder), names);
});

test("a save makes the folders that it needs", async (t) => {
  const own = await serve(t, { objects: [{ id: "ship" }] });
  await own.call("scene.save", { path: "a/b/copy.scene.json" });
  assert.match(fs.readFileSync(join(own.folder, "a/b/copy.scene.json"), "utf8"), /ship/);
});
