// 200 clients edit, subscribe, stall and vanish while the world plays. `make soak` runs it for longer.
// A leak fails the server's exit, and so the test.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import { serve } from "./support/livelink.mjs";
import { catchUp, snapshot } from "./support/mirror.mjs";
import { until } from "./support/wait.mjs";

const CLIENTS = 200;
const ROUNDS = Number(process.env.LIVELINK_SOAK_ROUNDS ?? 10);
const AUTHORS = ["a", "b", "c", "d"];
const HISTORY_EDITS = 16_384;
const GROWTH_MAX = 1.05;

const ids = Array.from({ length: 24 }, (_, i) => `o${i}`);
const objects = ids.map((id, i) => ({ id, components: i < 2 ? { Spin: {} } : {} }));
const FILTERS = [
  { components: ["Translation"] },
  { entities: ["o0", "o5", "extra0"] },
  { all: ["Bounce"], components: ["Bounce"] },
  { none: ["Spin"], components: ["Parent"], includeDisabled: true },
];

let seed = 1;
function below(bound) {
  seed = (seed * 48_271) % 0x7fff_ffff;
  return seed % bound;
}
const pick = (list) => list[below(list.length)];

const set = (path, value) => ({ op: "set", id: pick(ids), path, value });
const nudge = () => set("/components/Transform/position/0", below(100));
const extra = () => `extra${below(8)}`;
const OPERATIONS = [
  nudge,
  () => set("/name", `Name ${below(100)}`),
  () => set("/active", below(4) > 0),
  () => set("/components/Bounce", {}),
  () => ({ op: "unset", id: pick(ids), path: "/components/Bounce" }),
  () => ({ op: "create", id: extra(), parent: pick(ids) }),
  () => ({ op: "delete", id: extra() }),
];
const request = (op) => ({
  jsonrpc: "2.0",
  method: "scene.edit",
  params: { ops: [op], author: pick(AUTHORS) },
});

/** With so many at work, the object may be gone, or there already. Any other error is a fault. */
function allowClash(error) {
  if (![-32001, -32002, -32602].includes(error.code)) throw error;
}

async function follow(peer) {
  if (peer.subscription) await peer.client.call("unsubscribe", { subscription: peer.subscription });
  peer.client.notifications.length = 0;
  peer.filter = pick(FILTERS);
  peer.mirror = new Map();
  Object.assign(peer, await peer.client.call("world.subscribe", { ...peer.filter, rate: 2 }));
}

async function join(server, peer = {}) {
  Object.assign(peer, { client: await server.connect(), subscription: 0 });
  await follow(peer);
  await peer.client.call(pick(["scene", "play", "timeline"]).concat(".subscribe"));
  if (below(10) === 0) await peer.client.call("viewport.subscribe", { rate: 2 });
  return peer;
}

const ACTIONS = [
  ({ client }) => client.call("scene.edit", request(pick(OPERATIONS)()).params).catch(allowClash),
  ({ client }) => client.call("scene.undo", { author: pick(AUTHORS) }).catch(allowClash),
  ({ client }) => client.call("presence.set", { name: "Someone", selection: [pick(ids)] }),
  follow,
  ({ client }) => client.socket.pause(),
  (peer, server) => {
    peer.client.send({ ...request(nudge()), id: "unanswered" });
    peer.client.socket.terminate();
    return join(server, peer);
  },
  async (peer, server) => {
    await peer.client.close();
    await join(server, peer);
  },
];

async function act(peer, server) {
  const { client } = peer;
  if (client.socket.isPaused && below(3) > 0) return;
  client.socket.resume();
  catchUp(client, peer.mirror);
  client.frames.length = 0;
  if (below(2)) await pick(ACTIONS)(peer, server);
}

/** History, undo and the rewind buffer grow until they are full, by design. */
async function fillHistory(server) {
  for (let done = 0; done < HISTORY_EDITS; done += 2048) {
    await server.post(Array.from({ length: 2048 }, () => request(nudge())));
  }
}

const residentKiB = ({ pid }) =>
  Number(/^RssAnon:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
const openFiles = ({ pid }) => readdirSync(`/proc/${pid}/fd`).length;

test("a crowd ends with equal mirrors, flat memory and no leak", async (t) => {
  const env = { ASAN_OPTIONS: "quarantine_size_mb=4" };
  const server = await serve(t, { objects, env, args: ["--play", "--rewind-buffer", "1"] });
  await fillHistory(server);
  const filesBefore = openFiles(server);
  const peers = [];
  while (peers.length < CLIENTS) peers.push(await join(server));

  const resident = [];
  for (let round = 0; round < ROUNDS; round++) {
    await Promise.all(peers.map((peer) => act(peer, server)));
    resident.push(residentKiB(server));
  }
  const [halfway, last] = [resident[ROUNDS >> 1], resident.at(-1)];
  t.diagnostic(`resident: ${halfway} KiB halfway, and ${last} KiB at the end`);
  assert.ok(last <= halfway * GROWTH_MAX, `memory grew: ${resident.join(", ")} KiB`);

  await server.call("play.pause");
  for (const { client, mirror, filter } of peers) {
    client.socket.resume();
    await client.call("play.pause");
    assert.deepEqual(catchUp(client, mirror), await snapshot(server, filter));
    await client.close();
  }
  assert.equal((await server.call("world.verify")).equal, true);
  assert.deepEqual(await server.call("presence.list"), { people: [] });
  await until(() => openFiles(server) <= filesBefore, "every socket to be closed");
});
