// A pile of 2D bodies through the real binary, whose recordings must be exact.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run, serve } from "./support/livelink.mjs";

const FORMS = ["Box", "Circle", "Capsule", "Polygon"];
const objects = [
  { id: "floor", components: { BoxCollider2D: { size: [40, 2], offset: [0, -1] } } },
  ...Array.from({ length: 40 }, (_, i) => ({
    id: `b${i}`,
    components: {
      Transform: { position: [(i % 5) * 1.05 + (i % 3) * 0.1, 1 + Math.floor(i / 5), 0] },
      Rigidbody2D: {},
      [`${FORMS[i % 4]}Collider2D`]: {},
    },
  })),
];

test("a recording begun in a pile replays and seeks exactly, and stdout stays clean", async (t) => {
  const server = await serve(t, { objects });
  const hash = async () => (await server.call("world.hash")).hash;
  const set = (id, path, value) =>
    server.call("scene.edit", { ops: [{ op: "set", id, path: `/components/${path}`, value }] });
  await server.call("play.step", { ticks: 97 });
  await server.call("record.start", { path: "pile.jsonl" });
  const hashes = new Map();
  for (const position of [110, 220, 330]) {
    await set("b0", "BoxCollider2D/size", [1 + position / 300, 1]);
    await set("b1", "Rigidbody2D/mass", position);
    await server.call("play.step", { ticks: 100 });
    hashes.set(position - 10, await hash());
    await server.call("play.step", { ticks: 10 });
  }
  const recorded = await server.call("record.stop");
  assert.equal(new Set(hashes.values()).size, 3);

  await server.call("playback.open", { path: "pile.jsonl" });
  for (const position of [320, 100, 210]) {
    await server.call("playback.seek", { position });
    assert.equal(await hash(), hashes.get(position));
  }
  const { status, stdout } = await run(["replay", "pile.jsonl"], { cwd: server.folder });
  assert.deepEqual(
    [status, JSON.parse(stdout)],
    [0, { ticks: 330, edits: 6, hash: recorded.hash }],
  );
  assert.match(server.output.stdout, /^listening on \S+\n$/);
});
