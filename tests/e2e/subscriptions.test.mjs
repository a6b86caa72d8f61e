// Subscriptions, over real WebSockets.
import assert from "node:assert/strict";
import test from "node:test";
import { serve } from "./support/livelink.mjs";
import { catchUp, snapshot } from "./support/mirror.mjs";
import { scene } from "./support/project.mjs";

const objects = [{ id: "top", components: { Spin: {} } }, { id: "rock" }];
const move = [{ op: "set", id: "rock", path: "/components/Transform/position/0", value: 4 }];

test("a second client sees an edit in the scene and in the world", async (t) => {
  const server = await serve(t, { objects, args: ["--play"] });
  const watcher = await server.connect();
  const { subscription, revision } = await watcher.call("scene.subscribe");
  await watcher.call("world.subscribe", { entities: ["rock"], components: ["Translation"] });
  await watcher.notification("world.changed");
  await server.call("scene.edit", { ops: move, author: "tool", label: "Nudge", gesture: "g1" });
  assert.deepEqual(await watcher.notification("scene.changed"), {
    subscription,
    revision: revision + 1,
    author: "tool",
    label: "Nudge",
    gesture: "g1",
    ops: move,
    changes: {
      created: [],
      destroyed: [],
      changed: [{ guid: "rock", path: "/components/Translation/value/0", old: 0, new: 4 }],
    },
  });
  assert.deepEqual((await watcher.notification("world.changed")).updated, [
    { guid: "rock", components: { Translation: { value: [4, 0, 0] } }, removed: [] },
  ]);
  const unknown = { since: revision - 1 };
  assert.equal((await watcher.call("scene.subscribe", unknown)).snapshotNeeded, true);
});

test("a client's mirror is current when its own call is answered", async (t) => {
  const files = { "next.scene.json": scene([{ id: "rock", name: "Another" }]) };
  const server = await serve(t, { objects, files });
  const client = await server.connect();
  const mirror = new Map();
  await client.call("world.subscribe", { rate: 0.1 });
  for (const [method, params] of [
    ["scene.edit", { ops: move }],
    ["play.step", { ticks: 7 }],
    ["world.edit", { ops: [{ op: "delete", id: "rock" }, { op: "create" }] }],
    ["play.stop"],
    ["scene.open", { path: "next.scene.json", discard: true }],
  ]) {
    await client.call(method, params);
    assert.deepEqual(catchUp(client, mirror), await snapshot(server), method);
  }
});

test("a client that stops reading holds nobody up, and then catches up", async (t) => {
  const crowd = Array.from({ length: 2000 }, (_, i) => ({ ...objects[0], id: `t${i}` }));
  const server = await serve(t, { objects: crowd });
  const slow = await server.connect();
  await slow.call("world.subscribe");
  slow.socket.pause();
  for (let i = 0; i < 60; i++) await server.call("play.step");
  slow.socket.resume();
  await slow.call("play.pause");
  assert.deepEqual(catchUp(slow, new Map()), await snapshot(server));
});

test("play.changed follows the state, and unsubscribing ends it", async (t) => {
  const client = await (await serve(t, { objects })).connect();
  const { subscription } = await client.call("play.subscribe");
  assert.equal((await client.notification("play.changed")).state, "stopped");
  await client.call("scene.edit", { ops: move });
  assert.equal((await client.notification("play.changed")).unsaved, true);
  await client.call("scene.save");
  assert.equal((await client.notification("play.changed")).unsaved, false);
  await client.call("play.start");
  await client.notification("play.changed", ({ tick }) => tick > 0);
  assert.equal(await client.call("unsubscribe", { subscription }), null);
  client.notifications.length = 0;
  await client.call("play.stop");
  assert.deepEqual(client.notifications, []);
  await assert.rejects(client.call("unsubscribe", { subscription }), { code: -32602 });
});

test("the viewport gets a moved entity's position alone", async (t) => {
  const server = await serve(t, { objects: [{ id: "rock" }] });
  const client = await server.connect();
  const { subscription } = await client.call("viewport.subscribe");
  const first = await client.frame();
  assert.deepEqual([first.toString("utf8", 0, 4), first.readUInt32LE(4)], ["LLV1", subscription]);
  assert.equal(first.toString("utf8", 48 + 52 + 6), "rock");
  await server.call("scene.edit", { ops: move });
  const frame = await client.frame();
  assert.deepEqual([frame.length, frame.readUInt32LE(32), frame.readFloatLE(52)], [56, 2, 4]);
});

test("subscribing by POST says where to go instead", async (t) => {
  const server = await serve(t, { objects });
  await assert.rejects(server.call("world.subscribe"), { code: -32602, message: /\/ws/ });
});
