// Every thread at work at once: the systems' workers, the section reader, and those that sync the
// journal, save, record and serve assets. `make test-threads` runs this under ThreadSanitizer.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { run, serve } from "./support/livelink.mjs";
import { makeProject, REPOSITORY, scene } from "./support/project.mjs";

const CITY = "city.scene.json";
const CLIP = "sounds/music-calm.wav";
const ROUNDS = 12;

/** A small city, with enough falling and spinning entities to fill a chunk for every worker. */
async function makeCity() {
  const ball = scene([
    { id: "ball", components: { Gravity: {} } },
    { id: "moon", parent: "ball", components: { Spin: {}, Bounce: {} } },
  ]);
  const cwd = makeProject({ "ball.scene.json": ball });
  const sounds = join(REPOSITORY, "examples/city/sounds");
  await run(["city", ".", "--districts", "2", "--blocks", "1", "--sounds", sounds], { cwd });
  const city = JSON.parse(readFileSync(join(cwd, CITY), "utf8"));
  city.objects.push({
    id: "rain",
    components: { Spawner: { prefab: "ball.scene.json", count: 5000 } },
  });
  writeFileSync(join(cwd, CITY), JSON.stringify(city));
  return cwd;
}

async function stream(client) {
  const { subscenes } = await client.call("subscene.list");
  for (let round = 0; round < ROUNDS; round++) {
    const value = { loaded: round % 2 === 1 };
    const path = "/components/LoadRequest";
    await client.call("world.edit", {
      ops: subscenes.map(({ id }) => ({ op: "set", id, path, value })),
    });
    await client.call("play.step", { ticks: 4 });
    await client.call("play.start");
  }
}

/** The edits are large, so that the journal is compacted between two saves. */
async function editAndSave(client) {
  for (let i = 1; i <= ROUNDS * 4; i++) {
    const value = { node: String(i).repeat(20_000) };
    await client.call("scene.edit", {
      ops: [{ op: "set", id: "ship", path: "/components/Extras", value }],
    });
    if (i % (ROUNDS * 2) === 0) await client.call("scene.save");
  }
}

async function download(server) {
  const expected = readFileSync(join(server.folder, CLIP));
  for (let round = 0; round < ROUNDS; round++) {
    assert.ok((await server.request(`/assets/${CLIP}`)).body.equals(expected));
  }
}

test("what four threads played amid saving and streaming replays on one", async (t) => {
  const folder = await makeCity();
  const args = ["--threads", "4", "--sync", "always", "--record", "all.jsonl"];
  const server = await serve(t, { folder, path: CITY, args });
  await Promise.all([
    server.connect().then(stream),
    server.connect().then(editAndSave),
    download(server),
  ]);
  await server.call("play.pause");
  const { hash } = await server.call("world.hash");
  await server.stop();
  const replayed = await run(["replay", "all.jsonl", "--threads", "1"], { cwd: folder });
  assert.equal(replayed.status, 0, replayed.stderr);
  assert.match(replayed.stdout, new RegExp(hash));
});
