// Undo, the history and reconnecting, against the real server.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { serve } from "./support/livelink.mjs";
import { MAIN_SCENE } from "./support/project.mjs";

const objects = [{ id: "ship" }, { id: "wing", parent: "ship" }];
const rename = (value) => [{ op: "set", id: "ship", path: "/name", value }];

test("an undone delete saves the file as it was, and the history has both", async (t) => {
  const server = await serve(t, { objects });
  const file = join(server.folder, MAIN_SCENE);
  const [text, began] = [readFileSync(file, "utf8"), Date.now()];
  await server.call("scene.edit", { author: "ann", ops: [{ op: "delete", id: "ship" }] });
  await server.call("scene.save");
  await assert.rejects(server.call("scene.undo", { author: "bob" }), { code: -32602 });
  await server.call("scene.undo", { author: "ann" });
  await server.call("scene.save");
  assert.equal(readFileSync(file, "utf8"), text);

  const { changes } = await server.call("scene.history", { id: "wing" });
  assert.deepEqual(
    changes.map((change) => [change.origin, change.old, change.new]),
    [
      ["undo", undefined, objects[1]],
      ["client", objects[1], undefined],
    ],
  );
  assert.ok(Math.abs(changes[0].time - began) < 600_000);
});

test("a client catches up within a run, and never across a restart", async (t) => {
  const first = await serve(t, { objects });
  const { revision: since } = await first.call("scene.edit", { ops: rename("A") });
  await first.call("scene.edit", { ops: rename("B") });
  const back = await first.connect();
  assert.equal((await back.call("scene.subscribe", { since })).snapshotNeeded, undefined);
  const missed = await back.notification("scene.changed");
  assert.deepEqual([missed.revision, missed.ops], [since + 1, rename("B")]);
  await first.call("scene.save");
  await first.stop();

  const second = await serve(t, { folder: first.folder });
  const client = await second.connect();
  for (const name of ["C", "D", "E"]) {
    await assert.rejects(client.call("scene.edit", { ops: [], ifRevision: since }), {
      code: -32002,
    });
    const result = await client.call("scene.subscribe", { since });
    assert.equal(result.snapshotNeeded, true);
    assert.ok(Number.isSafeInteger(result.revision) && result.revision > missed.revision);
    await client.call("scene.edit", { ops: rename(name) });
  }
});

test("revisions rise past a run whose clock was ahead, and past a damaged note", async (t) => {
  let server = await serve(t, { objects });
  const note = join(server.folder, ".livelink/revision");
  const restart = async (text) => {
    await server.stop();
    if (text) writeFileSync(note, text);
    server = await serve(t, { folder: server.folder });
    return (await server.call("scene.info")).revision;
  };
  const nextYear = (Date.now() + 365 * 86_400_000) * 1000;
  assert.equal(await restart(`${nextYear}\n`), nextYear);
  assert.equal(await restart(), nextYear + 2 ** 32);
  const revision = await restart("9".repeat(30));
  assert.ok(Math.abs(revision / 1000 - Date.now()) < 600_000);
});

test("an undone makePrefab leaves no file to save, even after a crash", async (t) => {
  const first = await serve(t, { objects });
  const text = readFileSync(join(first.folder, MAIN_SCENE), "utf8");
  const ops = [{ op: "makePrefab", id: "ship", prefab: "ship.scene.json" }];
  await first.call("scene.edit", { ops });
  await first.call("scene.undo");
  await first.kill();

  const second = await serve(t, { folder: first.folder });
  const { written } = await second.call("scene.save");
  assert.ok(!written.includes("ship.scene.json"));
  assert.equal(readFileSync(join(first.folder, MAIN_SCENE), "utf8"), text);
});
