import assert from "node:assert/strict";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { serve, startServer } from "./support/livelink.mjs";
import { until, within } from "./support/wait.mjs";
import { frame, HANDSHAKE, OPCODE, rpcText, Wire } from "./support/wire.mjs";

const MIB = 1 << 20;
const { continuation, text, binary, close, ping, pong } = OPCODE;

let server;
before(async () => {
  server = await startServer({ objects: [{ id: "ship" }] });
});
after(() => server.stop());

async function closeCode(wire) {
  const { opcode, payload } = await wire.frame();
  assert.equal(opcode, close);
  assert.equal(await wire.closed(), "");
  return payload.readUInt16BE();
}

test("the handshake gives RFC 6455's example answer, and keeps the bytes behind it", async () => {
  const wire = await Wire.open(server);
  const offer = { Connection: "keep-alive, upgrade", "Sec-WebSocket-Extensions": "x-deflate" };
  wire.write(
    wire.post(rpcText(1)),
    wire.head("GET /ws", { ...HANDSHAKE, ...offer }),
    frame(text, rpcText(2, "play.subscribe")),
  );
  assert.equal((await wire.response()).status, 200);
  const { status, headers } = await wire.response();
  assert.equal(status, 101);
  assert.equal(headers["sec-websocket-accept"], "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  assert.equal(headers["sec-websocket-extensions"], undefined);
  assert.ok("subscription" in (await wire.message()).result);
});

test("a bad handshake is refused", async () => {
  const statusFor = async (headers) => (await server.request("/ws", { headers })).status;
  assert.equal(await statusFor({}), 426);
  assert.equal(await statusFor({ ...HANDSHAKE, "Sec-WebSocket-Version": "8" }), 426);
  for (const key of ["", "short", "A".repeat(24), "!".repeat(24)]) {
    assert.equal(await statusFor({ ...HANDSHAKE, "Sec-WebSocket-Key": key }), 400, key);
  }
});

test("fragments are joined around a ping, even a byte at a time and within a character", async () => {
  const wire = await Wire.upgrade(server);
  const bytes = Buffer.from(rpcText("船").padEnd(200));
  const cut = bytes.indexOf("船") + 1;
  await wire.trickle(
    Buffer.concat([
      frame(text, bytes.subarray(0, cut), { fin: false }),
      frame(ping, "hello"),
      frame(continuation, "", { fin: false }),
      frame(continuation, bytes.subarray(cut)),
    ]),
  );
  assert.deepEqual(await wire.frame(), { opcode: pong, payload: Buffer.from("hello") });
  assert.equal((await wire.message()).id, "船");
});

test("a notification gets no frame, and an empty message gets a parse error", async () => {
  const wire = await Wire.upgrade(server);
  wire.write(frame(text, rpcText(undefined)), frame(text, ""));
  assert.equal((await wire.message()).error.code, -32700);
});

test("requests wait behind a slow one, and a close waits behind their replies", async () => {
  const wire = await Wire.upgrade(server);
  wire.write(
    frame(text, rpcText(1, "play.step", { ticks: 5000 })),
    frame(text, rpcText(2)),
    frame(text, rpcText(3, "play.stop")),
    frame(close, [0x03, 0xe8]),
  );
  assert.equal((await wire.message()).id, 1);
  assert.equal((await wire.message()).result.tick, 5000);
  assert.equal((await wire.message()).id, 3);
  assert.equal(await closeCode(wire), 1000);
});

for (const [name, code, ...frames] of [
  ["an unmasked frame", 1002, frame(text, "{}", { masked: false })],
  ["an unknown opcode", 1002, frame(3, "{}")],
  ["a reserved bit", 1002, frame(0x40 | text, "{}")],
  ["a continuation of nothing", 1002, frame(continuation, "{}")],
  ["a message within a message", 1002, frame(text, "{", { fin: false }), frame(text, "{}")],
  ["a long ping", 1002, frame(ping, "x".repeat(126))],
  ["a fragmented ping", 1002, frame(ping, "x", { fin: false })],
  ["a close code that is not one", 1002, frame(close, [0, 1])],
  ["a binary message", 1003, frame(binary, "{}")],
  ["bad UTF-8", 1007, frame(text, [0x22, 0xff, 0x22])],
  ["a message that ends within a character", 1007, frame(text, [0x22, 0xe8])],
  ["a message over 32 MiB", 1009, frame(text, "{", { length: 32 * MIB + 1 })],
  ["a vast message", 1009, frame(text, "{", { length: 2 ** 62 })],
  [
    "fragments over 32 MiB",
    1009,
    frame(text, "{", { fin: false }),
    frame(continuation, " ", { length: 32 * MIB }),
  ],
]) {
  test(`${name} closes with ${code}`, async () => {
    const wire = await Wire.upgrade(server);
    wire.write(...frames);
    assert.equal(await closeCode(wire), code);
  });
}

test("a message exactly at the limit is served", async () => {
  const client = await server.connect();
  client.send(rpcText(1).padEnd(32 * MIB));
  assert.equal((await client.reply()).id, 1);
});

test("clients may vanish in mid-frame or while a reply is owed", async (t) => {
  const own = await serve(t, { objects: [{ id: "ship" }] });
  const step = frame(text, rpcText(1, "play.step", { ticks: 2000 }));
  const save = frame(text, rpcText(1, "scene.save", { path: "copy.scene.json" }));
  for (const bytes of [step.subarray(0, 1), step.subarray(0, 20), step, save]) {
    for (const leave of ["end", "resetAndDestroy"]) {
      const wire = await Wire.upgrade(own);
      wire.write(frame(text, rpcText(0, "viewport.subscribe")), bytes);
      await wire.frame();
      wire.socket[leave]();
    }
  }
  assert.equal((await own.call("scene.get", { id: "ship" })).id, "ship");
});

test("a client that does not read is not read from, and loses nothing", async (t) => {
  const own = await serve(t, { objects: [{ id: "ship" }] });
  const client = await own.connect();
  client.socket.pause();
  // Each reply echoes its large id: together, far more than the sockets' buffers hold.
  const count = 200;
  for (let i = 0; i < count; i++) client.send(rpcText(`${i}`.padEnd(MIB / 4)));
  client.send(rpcText("last", "play.start"));
  await sleep(1500);
  assert.equal((await own.call("play.status")).state, "stopped");

  client.socket.resume();
  for (let i = 0; i < count; i++) assert.equal(Number((await client.reply()).id), i);
  assert.equal((await client.reply()).result.state, "playing");
});

test("a subscriber that is hopelessly behind is dropped", async (t) => {
  const types = { Note: { text: { type: "string" } } };
  const own = await serve(t, { types, objects: [{ id: "ship", components: { Note: {} } }] });
  const [stalled, editor] = [await own.connect(), await own.connect()];
  await stalled.call("scene.subscribe");
  stalled.socket.pause();
  // Each change carries its text three times: in the operation, and as the old and new value.
  for (let i = 0; i < 600; i++) {
    const value = `${i}`.padEnd(50_000);
    const ops = [{ op: "set", id: "ship", path: "/components/Note/text", value }];
    await editor.call("scene.edit", { ops });
  }
  stalled.socket.resume();
  assert.equal(await within(stalled.closed, "the drop"), 1006);
  assert.ok(stalled.notifications.length < 600);
});

test("ticks and other clients go on during one client's flood", async (t) => {
  const own = await serve(t, { objects: [{ id: "ship" }], args: ["--play"] });
  const other = await own.connect();
  const flooder = await Wire.upgrade(own);
  const burst = Buffer.concat(Array(20_000).fill(frame(text, rpcText(undefined))));
  let flooding = true;
  const flood = () => flooding && flooder.socket.write(burst, (error) => error || flood());
  t.after(() => flooder.socket.destroy());
  flood();
  const { tick } = await other.call("play.status");
  await until(async () => (await other.call("play.status")).tick > tick + 30);
  assert.equal(flooder.ended, false);
  flooding = false;
});

test("a quiet client is pinged, and dropped only if it does not answer", async (t) => {
  const own = await serve(t, { args: ["--idle-timeout", "1"] });
  const [alive, dead] = [await own.connect(), await Wire.upgrade(own)];
  assert.equal((await dead.frame()).opcode, ping);
  await dead.closed();
  await within(once(alive.socket, "ping"), "another ping");
  assert.equal((await alive.call("play.status")).state, "stopped");
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} says goodbye with 1001, and does not wait for ever on anyone`, async (t) => {
    const own = await serve(t, { args: ["--play"] });
    const [client, stalled] = [await own.connect(), await Wire.upgrade(own)];
    await client.call("world.subscribe");
    stalled.socket.pause();
    t.after(() => stalled.socket.destroy());
    assert.equal((await own.stop(signal)).stderr, "");
    assert.equal(await client.closed, 1001);
  });
}
