// The journal, through the real binary: crashes, restarts, locks and failing disks.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { run, serve } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, REPOSITORY, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";

const JOURNAL = `.livelink/${MAIN_SCENE}.journal`;
const objects = [{ id: "a" }, { id: "b" }];

const setName = (id, value) => ({ op: "set", id, path: "/name", value });
const rename = (to, id, value) => to.call("scene.edit", { ops: [setName(id, value)] });
const nameOf = async (server, id) => (await server.call("scene.get", { id })).name;
const shelf = (folder) =>
  fs.readdirSync(join(folder, ".livelink")).filter((name) => /\.(json|gltf)\./.test(name));
const says = (server, pattern) => until(() => pattern.test(server.output.stderr), `${pattern}`);

async function crash(t, server, options) {
  await server.kill();
  return serve(t, { folder: server.folder, ...options });
}

function seeded(seed) {
  let state = seed;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

test("SIGKILL under edits, saves and compaction loses nothing acknowledged", async (t) => {
  const random = seeded(20240);
  const ballast = "x".repeat(20_000); // So that the journal is compacted every few edits.
  const prefab = scene([{ id: "root", name: "0" }]);
  const writers = ["a", "b", "p.scene.json:root"].map((id) => ({ id, acknowledged: 0 }));
  let server = await serve(t, {
    objects: [
      { id: "a", name: "0", note: ballast },
      { id: "b", name: "0" },
      { id: "copy", prefab: "p.scene.json" },
    ],
    files: { "p.scene.json": prefab },
  });
  const write = async (client, writer, index) => {
    for (;;) {
      const next = writer.acknowledged + 1;
      const id = `w${index}-${next}`;
      await client.call("scene.edit", {
        ops: [setName(writer.id, `${next}`), { op: "create", id }],
      });
      writer.acknowledged = next;
    }
  };
  const save = async (client, pause) => {
    for (;;) await Promise.all([client.call("scene.save"), sleep(pause)]);
  };
  for (let round = 0; round < 10; round++) {
    const clients = await Promise.all([0, 1, 2, 3].map(() => server.connect()));
    const load = writers.map((writer, i) => write(clients[i], writer, i));
    if (round % 2) load.push(save(clients[3], random(20)));
    const ended = Promise.allSettled(load);
    const before = writers[0].acknowledged;
    await until(() => writers[0].acknowledged > before);
    await sleep(random(200));
    server = await crash(t, server, { args: round % 3 ? [] : ["--sync", "always"] });
    for (const { reason } of await ended) assert.match(reason.message, /closed with/);

    let total = 3;
    for (const writer of writers) {
      const found = Number(await nameOf(server, writer.id));
      assert.ok([0, 1].includes(found - writer.acknowledged), `${found}, ${writer.acknowledged}`);
      writer.acknowledged = found;
      total += found;
    }
    assert.equal((await server.call("scene.info")).objects, total);
    assert.equal((await server.call("scene.conflicts")).total, 0);
  }
});

test("a clean exit keeps unsaved edits, a restart says so, and a save ends them", async (t) => {
  const first = await serve(t, { objects });
  const { folder } = first;
  await rename(first, "a", "门/Tür 🚪");
  await first.stop();
  const second = await serve(t, { folder });
  await says(second, /restored unsaved edits to main.scene.json: 1 object in 1 file\n/);
  assert.equal(await nameOf(second, "a"), "门/Tür 🚪");
  assert.equal((await second.call("scene.info")).unsaved, true);
  assert.notEqual((await second.request(`/assets/${JOURNAL}`)).status, 200);
  await second.call("scene.save");
  await second.stop();
  assert.deepEqual(shelf(folder), []);
  assert.equal(fs.readFileSync(join(folder, ".livelink/.gitignore"), "utf8"), "*\n");
});

test("--discard, scene.discard and scene.open each drop unsaved edits for good", async (t) => {
  let server = await serve(t, { objects, files: { "other.scene.json": scene(objects) } });
  const ways = [
    async () => {
      server = await crash(t, server, { args: ["--discard"] });
    },
    () => server.call("scene.discard"),
    () => server.call("scene.open", { path: MAIN_SCENE, discard: true }),
    () => server.call("scene.open", { path: "other.scene.json", discard: true }),
  ];
  for (const discard of ways) {
    await rename(server, "a", "unwanted");
    await discard();
    assert.equal((await server.call("scene.info")).unsaved, false);
    server = await crash(t, server);
    assert.notEqual(await nameOf(server, "a"), "unwanted");
  }
});

test("each scene has its own journal, and a second server on one is refused", async (t) => {
  const first = await serve(t, { objects, files: { "other.scene.json": scene(objects) } });
  const { folder } = first;
  fs.symlinkSync(MAIN_SCENE, join(folder, "alias.scene.json"));
  for (const path of [MAIN_SCENE, "alias.scene.json"]) {
    const { status, stderr } = await run(["serve", path, "--port", "0"], { cwd: folder });
    assert.equal(status, 1);
    assert.ok(stderr.includes(`is serving it: pid ${first.pid} at ${first.url}\n`), stderr);
  }
  const other = await serve(t, { folder, path: "other.scene.json" });
  await rename(other, "b", "elsewhere");
  const open = () => first.call("scene.open", { path: "other.scene.json" });
  await assert.rejects(open(), { code: -32004, message: new RegExp(`pid ${other.pid}`) });
  await other.kill();
  assert.equal((await open()).unsaved, true);
  assert.equal(await nameOf(first, "b"), "elsewhere");
  await serve(t, { folder });
});

test("an undone makePrefab leaves nothing to restore, and a redone one does", async (t) => {
  const first = await serve(t, { objects });
  const ops = [{ op: "makePrefab", id: "a", prefab: "a.scene.json" }];
  await first.call("scene.edit", { ops });
  await first.call("scene.undo");
  const second = await crash(t, first);
  assert.equal((await second.call("scene.info")).unsaved, false);
  await second.call("scene.edit", { ops });
  await second.call("scene.undo");
  await second.call("scene.save");
  await second.call("scene.redo");
  const third = await crash(t, second);
  assert.deepEqual((await third.call("scene.save")).written, ["a.scene.json", MAIN_SCENE]);
});

test("a change on the disk, merged while running, is not fought over after a crash", async (t) => {
  const server = await serve(t, { objects });
  await rename(server, "a", "same");
  await rename(server, "b", "unsaved");
  const changed = scene([{ id: "a", name: "same" }, { id: "b" }, { id: "c" }]);
  fs.writeFileSync(join(server.folder, MAIN_SCENE), JSON.stringify(changed));
  await until(async () => (await server.call("scene.info")).objects === 3);
  await rename(server, "a", "later");
  const next = await crash(t, server);
  assert.deepEqual([await nameOf(next, "a"), await nameOf(next, "b")], ["later", "unsaved"]);
  assert.equal((await next.call("scene.conflicts")).total, 0);
});

test("an imported scene keeps its edits, before and after it is saved elsewhere", async (t) => {
  const model = { asset: { version: "2.0" }, scenes: [{ nodes: [0] }], nodes: [{ name: "Box" }] };
  const files = { "m.gltf": model, "p.scene.json": scene([{ id: "root" }]) };
  let server = await serve(t, { files, path: "m.gltf" });
  const [{ id }] = (await server.call("scene.list")).objects;
  await rename(server, id, "first");
  server = await crash(t, server, { path: "m.gltf" });
  assert.equal(await nameOf(server, id), "first");

  await server.call("scene.save", { path: "out/m.scene.json" });
  const create = { op: "create", id: "copy", prefab: "p.scene.json" };
  await server.call("scene.edit", { ops: [create, setName("p.scene.json:root", "second")] });
  server = await crash(t, server, { path: "out/m.scene.json", args: ["--root", "."] });
  assert.equal((await server.call("scene.get", { id: "copy" })).prefab, "../p.scene.json");
  assert.equal(await nameOf(server, "../p.scene.json:root"), "second");
  assert.deepEqual(shelf(server.folder), []);
});

test("a read-only folder serves and plays, gains no file, and takes edits later", async (t) => {
  const folder = makeProject({ [MAIN_SCENE]: scene(objects) });
  fs.chmodSync(folder, 0o555);
  t.after(() => fs.chmodSync(folder, 0o755));
  const server = await serve(t, { folder });
  await assert.rejects(rename(server, "a", "no"), { code: -32004, message: /read-only/ });
  await server.call("play.step");
  assert.equal((await server.call("scene.info")).unsaved, false);
  assert.deepEqual(fs.readdirSync(folder), [MAIN_SCENE]);
  fs.chmodSync(folder, 0o755);
  await rename(server, "a", "yes");
  assert.equal(await nameOf(await crash(t, server), "a"), "yes");
});

test("a glTF file in a read-only folder can be edited, and keeps its edits", async (t) => {
  const path = "tree.gltf";
  const tree = { asset: { version: "2.0" }, scenes: [{ nodes: [0] }], nodes: [{ name: "Trunk" }] };
  const folder = makeProject({ [path]: JSON.stringify(tree) });
  const env = { XDG_STATE_HOME: join(makeProject(), "state") };
  fs.chmodSync(folder, 0o555);
  t.after(() => fs.chmodSync(folder, 0o755));
  const server = await serve(t, { folder, path, env });
  await rename(server, "Trunk", "Stem");
  assert.equal(await nameOf(await crash(t, server, { path, env }), "Trunk"), "Stem");
  assert.deepEqual(fs.readdirSync(folder), [path]);
  assert.equal(fs.readdirSync(join(env.XDG_STATE_HOME, "livelink")).length, 1);
});

test("a short write refuses the edit and leaves no trace", async (t) => {
  const server = await serve(t, { objects });
  await rename(server, "a", "before");
  const size = () => fs.statSync(join(server.folder, JOURNAL)).size;
  const limit = (bytes) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  const before = size();
  limit(before + 30);
  await assert.rejects(rename(server, "a", "no"), { code: -32004, message: /file too large/ });
  assert.equal(size(), before);
  assert.equal(await nameOf(server, "a"), "before");
  await server.call("play.step");
  limit("unlimited");
  await rename(server, "b", "after");
  const next = await crash(t, server);
  assert.deepEqual([await nameOf(next, "a"), await nameOf(next, "b")], ["before", "after"]);
  assert.doesNotMatch(next.output.stderr, /damaged|dropped/);
});

/** A server whose syncs fail while `valve` is an empty file, and hang while it is any other. */
async function serveWithValve(t, args) {
  const tools = makeProject();
  const [library, valve] = [join(tools, "failing-sync.so"), join(tools, "valve")];
  const source = join(REPOSITORY, "tests/e2e/support/failing-sync.c");
  execFileSync("cc", ["-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library, "-ldl"]);
  t.after(() => fs.rmSync(valve, { force: true }));
  const env = { LD_PRELOAD: library, SYNC_SWITCH: valve, ASAN_OPTIONS: "verify_asan_link_order=0" };
  return { valve, server: await serve(t, { objects, args, env }) };
}

test("after a failed sync, edits are refused until the disk works again", async (t) => {
  const { server, valve } = await serveWithValve(t, []);
  fs.writeFileSync(valve, "");
  await rename(server, "a", "acknowledged");
  await says(server, /cannot sync .*i\/o error; edits are refused/);
  await assert.rejects(rename(server, "a", "no"), { code: -32004, message: /i\/o error/ });
  await server.call("play.step");
  fs.rmSync(valve);
  await rename(server, "b", "after");
  const next = await crash(t, server);
  assert.deepEqual([await nameOf(next, "a"), await nameOf(next, "b")], ["acknowledged", "after"]);
});

test("--sync always holds the reply, but not the loop, and reports a failure", async (t) => {
  const { server, valve } = await serveWithValve(t, ["--sync", "always", "--play"]);
  fs.writeFileSync(valve, "hang");
  let replied = false;
  const reply = rename(server, "a", "held").then(() => {
    replied = true;
  });
  await until(async () => (await nameOf(server, "a")) === "held");
  const { tick } = await server.call("world.hash");
  await until(async () => (await server.call("world.hash")).tick > tick + 5);
  assert.equal(replied, false);
  fs.rmSync(valve);
  await reply;
  fs.writeFileSync(valve, "");
  await assert.rejects(rename(server, "a", "unsure"), { code: -32004, message: /power cut/ });
});

test("a journal that is removed from under the server is written again", async (t) => {
  const server = await serve(t, { objects });
  fs.rmSync(join(server.folder, ".livelink"), { recursive: true });
  await rename(server, "a", "kept");
  await says(server, /has been removed; the journal has been written afresh/);
  assert.equal(await nameOf(await crash(t, server), "a"), "kept");
});

test("a damaged journal is reported, and kept under another name", async (t) => {
  const server = await serve(t, { objects });
  await rename(server, "a", "first");
  await rename(server, "b", "second");
  await server.kill();
  const { folder } = server;
  const damaged = fs.readFileSync(join(folder, JOURNAL), "utf8").replace("first", "fir5t");
  fs.writeFileSync(join(folder, JOURNAL), damaged);
  const next = await serve(t, { folder });
  await says(next, /damaged at line 2[\s\S]*kept in \.livelink\/main.scene.json.kept-1\n/);
  assert.equal(fs.readFileSync(join(folder, `.livelink/${MAIN_SCENE}.kept-1`), "utf8"), damaged);
  assert.equal(await nameOf(next, "b"), "second");
});

const conflictsOf = async (server) => (await server.call("scene.conflicts")).conflicts;
const lostValues = async (server) => (await conflictsOf(server)).map(({ lost }) => lost).sort();

/** A server where the names "A" and "B" have lost to the disk. */
async function serveWithConflicts(t) {
  const server = await serve(t, { objects, files: { "other.scene.json": scene([]) } });
  await server.call("scene.edit", { ops: [setName("a", "A"), setName("b", "B")] });
  const theirs = scene(objects.map(({ id }) => ({ id, name: "Theirs" })));
  fs.writeFileSync(join(server.folder, MAIN_SCENE), JSON.stringify(theirs));
  await until(async () => (await conflictsOf(server)).length === 2);
  return server;
}

test("conflicts outlast SIGKILL and saves, once each, until they are resolved", async (t) => {
  let server = await serveWithConflicts(t);
  const conflicts = await conflictsOf(server);
  for (const id of ["c", "d"]) {
    server = await crash(t, server);
    assert.deepEqual(await conflictsOf(server), conflicts);
    await server.call("scene.edit", { ops: [{ op: "create", id }] });
    await server.call("scene.save");
  }
  await says(server, /still has 2 open conflicts/);
  const [first, second] = conflicts;
  await server.call("scene.resolve", { conflict: first.conflict, take: "lost" });
  server = await crash(t, server);
  assert.deepEqual(await conflictsOf(server), [second]);
  assert.equal(await nameOf(server, first.id), first.lost);
  await server.call("scene.resolve", { conflict: second.conflict, take: "won" });
  assert.deepEqual(await conflictsOf(await crash(t, server)), []);
});

test("conflicts stay with their scene when it is left or reopened", async (t) => {
  const server = await serveWithConflicts(t);
  for (const path of [MAIN_SCENE, "other.scene.json", MAIN_SCENE]) {
    await server.call("scene.open", { path });
    assert.deepEqual(await lostValues(server), path === MAIN_SCENE ? ["A", "B"] : []);
  }
  assert.deepEqual(await lostValues(await crash(t, server)), ["A", "B"]);
});

test("each way to discard gives up the conflicts for good", async (t) => {
  for (const discard of [
    (server) => server.call("scene.discard"),
    (server) => server.call("scene.open", { path: "other.scene.json", discard: true }),
    async (server) => (await crash(t, server, { args: ["--discard"] })).kill(),
  ]) {
    const server = await serveWithConflicts(t);
    await discard(server);
    assert.deepEqual(await conflictsOf(await crash(t, server)), []);
  }
});

test("a journal that has been given CRLF holds the same edits", async (t) => {
  const fixture = join(REPOSITORY, "tests/fixtures/journal-1");
  const unsaved = async (journal) => {
    const folder = makeProject({ [JOURNAL]: journal });
    fs.cpSync(join(fixture, "before"), folder, { recursive: true });
    return (await serve(t, { folder })).call("scene.unsaved");
  };
  const text = fs.readFileSync(join(fixture, "journal"), "utf8");
  const clean = await unsaved(text);
  assert.ok(clean.total > 0);
  assert.deepEqual(await unsaved(text.replaceAll("\n", "\r\n")), clean);
});

// Never rewrite this fixture: it stands for the journals that users have.
test("a journal of format 1 opens whole", async (t) => {
  const fixture = join(REPOSITORY, "tests/fixtures/journal-1");
  const folder = makeProject({ [JOURNAL]: fs.readFileSync(join(fixture, "journal")) });
  fs.cpSync(join(fixture, "before"), folder, { recursive: true });
  const server = await serve(t, { folder });
  await server.call("scene.save");
  const names = fs.readdirSync(join(fixture, "after"));
  assert.equal(names.length, 3);
  for (const name of names) {
    const [saved, expected] = [folder, join(fixture, "after")].map((at) => join(at, name));
    assert.equal(fs.readFileSync(saved, "utf8"), fs.readFileSync(expected, "utf8"));
  }
  assert.deepEqual(await server.call("scene.conflicts"), {
    conflicts: [
      {
        conflict: 5,
        id: "lamp.scene.json:lamp",
        path: "/name",
        file: "lamp.scene.json",
        lost: "Torch",
        won: "Lamp",
      },
      { conflict: 6, id: "comet", path: "", file: MAIN_SCENE, lost: { id: "comet" } },
    ],
    total: 2,
    dropped: 3,
  });
  assert.doesNotMatch(server.output.stderr, /damaged|could not|merged/);
});

const subscene = (id) => ({ id, components: { SubScene: { scene: `${id}.scene.json` } } });
const twoFiles = {
  objects: [{ id: "v", prefab: "red.scene.json" }, { id: "m" }, subscene("a"), subscene("b")],
  files: {
    "car.scene.json": scene([{ id: "car" }]),
    "red.scene.json": scene([
      { id: "red", prefab: "car.scene.json" },
      { id: "horn", parent: "red" },
    ]),
    "a.scene.json": scene([{ id: "x" }]),
    "b.scene.json": scene([{ id: "y" }]),
  },
};
for (const [name, op] of [
  ["from a variant to its base", { op: "apply", id: "red.scene.json:horn" }],
  ["between subscenes", { op: "move", id: "x", parent: "b" }],
  ["into a subscene", { op: "move", id: "m", parent: "a" }],
]) {
  test(`a move ${name} survives a crash between its two files`, async (t) => {
    const [whole, cut] = [await serve(t, twoFiles), await serve(t, twoFiles)];
    for (const server of [whole, cut]) {
      for (const id of ["a", "b"]) await server.call("subscene.open", { id });
      await server.call("scene.edit", { ops: [op] });
    }
    const [first, second] = (await whole.call("scene.save")).written;
    await cut.kill();
    const textOf = ({ folder }, file) => fs.readFileSync(join(folder, file), "utf8");
    fs.writeFileSync(join(cut.folder, first), textOf(whole, first));

    const again = await serve(t, { folder: cut.folder });
    assert.deepEqual(await again.call("scene.save"), { written: [second] });
    assert.equal(textOf(again, second), textOf(whole, second));
  });
}
