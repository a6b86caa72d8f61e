import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { serve, startServer } from "./support/livelink.mjs";
import { MAIN_SCENE, referringTo } from "./support/project.mjs";
import { until } from "./support/wait.mjs";
import { rpcText, Wire } from "./support/wire.mjs";

const MIB = 1 << 20;
const JSON_TYPE = { "Content-Type": "application/json" };
const CHUNKED = { ...JSON_TYPE, "Transfer-Encoding": "chunked" };
const LARGE = randomBytes(24 * MIB + 3);

let server;
before(async () => {
  const files = { "large.bin": LARGE, "empty.bin": "", "模型 a/B.PNG": "image" };
  files[MAIN_SCENE] = referringTo(Object.keys(files), [{ id: "ship" }]);
  server = await startServer({ files });
});
after(() => server.stop());

async function exchange(makeText) {
  const wire = await Wire.open(server);
  wire.write(makeText(wire));
  return { wire, ...(await wire.response()) };
}

test("a call is answered as JSON, and a notification with 204", async () => {
  const call = await server.post(rpcText(7));
  assert.equal(call.headers["content-type"], "application/json");
  assert.equal(call.json.id, 7);
  const notification = await server.post(rpcText(undefined));
  assert.equal(notification.status, 204);
  assert.equal(notification.headers["content-length"], undefined);
});

test("an empty body is a parse error", async () => {
  assert.equal((await server.post("")).json.error.code, -32700);
});

test("pipelined requests of every kind are answered in order on one connection", async () => {
  const wire = await Wire.open(server);
  wire.write(
    wire.post(rpcText(1, "play.step", { ticks: 3000 })),
    wire.head("GET /assets/%E6%A8%A1%E5%9E%8B%20a/B.PNG"),
    wire.head("GET /nothing"),
    wire.post(rpcText(undefined)),
    wire.post(rpcText(2, "play.stop"), { Connection: "close" }),
    wire.post(rpcText(3)),
  );
  assert.equal(JSON.parse((await wire.response()).text).result.tick, 3000);
  assert.equal((await wire.response()).text, "image");
  assert.equal((await wire.response()).status, 404);
  assert.equal((await wire.response()).status, 204);
  assert.equal(JSON.parse((await wire.response()).text).id, 2);
  assert.equal(await wire.closed(), "");
});

test("a request may arrive a byte at a time", async () => {
  const wire = await Wire.open(server);
  await wire.trickle(wire.post(rpcText(1), { Empty: "", Origin: `http://${wire.host} \t` }));
  assert.equal(JSON.parse((await wire.response()).text).id, 1);
});

test("a chunked body is joined, and its trailers are not headers", async () => {
  const body = rpcText(4);
  const chunks = [body.slice(0, 5), body.slice(5)].map(
    (c) => `${c.length.toString(16)}\r\n${c}\r\n`,
  );
  const { text } = await exchange(
    (wire) => `${wire.head("POST /rpc", CHUNKED)}${chunks.join("")}0\r\nOrigin: null\r\n\r\n`,
  );
  assert.equal(JSON.parse(text).id, 4);
});

test("a client that has finished sending still gets its answers", async () => {
  const wire = await Wire.open(server);
  wire.socket.end(wire.post(rpcText(1)) + wire.head("GET /assets/empty.bin"));
  assert.equal((await wire.response()).status, 200);
  assert.equal((await wire.response()).headers["content-length"], "0");
  await wire.closed();
});

test("Expect: 100-continue gets the go-ahead before the body", async () => {
  const body = rpcText(1);
  const { wire, status } = await exchange((wire) =>
    wire.post(body, { Expect: "100-continue" }).slice(0, -body.length),
  );
  assert.equal(status, 100);
  wire.write(body);
  assert.equal((await wire.response()).status, 200);
});

test("HEAD gives the length and no body", async () => {
  const wire = await Wire.open(server);
  for (const path of ["/", "/assets/large.bin", "/nothing"]) {
    wire.write(wire.head(`HEAD ${path}`));
    const { headers } = await wire.response({ hasBody: false });
    assert.equal(Number(headers["content-length"]), (await server.request(path)).body.length);
  }
  wire.socket.end();
  assert.equal(await wire.closed(), "");
});

test("HTTP/1.0 closes unless it asks otherwise", async () => {
  const old = (wire, headers) => wire.post(rpcText(1), headers).replace("HTTP/1.1", "HTTP/1.0");
  const { wire, headers } = await exchange((wire) => old(wire, { Connection: "keep-alive" }));
  assert.equal(headers.connection, "keep-alive");
  wire.write(old(wire));
  assert.equal((await wire.response()).status, 200);
  await wire.closed();
});

test("an offer to upgrade to HTTP/2 is passed over", async () => {
  const offer = { Connection: "Upgrade", Upgrade: "h2c" };
  const { wire, status } = await exchange(
    (w) => w.post(rpcText(1), offer) + w.head("GET /", offer),
  );
  assert.equal(status, 200);
  assert.equal((await wire.response()).status, 200);
});

test("a wrong method gets 405 with the right ones", async () => {
  for (const [method, path, allow] of [
    ["GET", "/rpc", "POST"],
    ["OPTIONS", "/rpc", "POST"],
    ["POST", "/ws", "GET"],
    ["DELETE", "/", "GET, HEAD"],
    ["PUT", "/assets/large.bin", "GET, HEAD"],
  ]) {
    const { status, headers } = await server.request(path, { method });
    assert.deepEqual([status, headers.allow], [405, allow]);
  }
});

test("a call must say that it is JSON", async () => {
  const statusFor = async (type) =>
    (await server.post(rpcText(1), { "Content-Type": type })).status;
  assert.equal(await statusFor("Application/JSON; charset=utf-8"), 200);
  for (const type of ["text/plain", "application/jsonp", "text/plain; application/json", ""]) {
    assert.equal(await statusFor(type), 415, type);
  }
});

for (const [name, expected, makeText] of [
  ["bytes that are not HTTP", 400, () => "\x16\x03\x01 hello\r\n\r\n"],
  ["no Host", 400, () => "GET / HTTP/1.1\r\n\r\n"],
  ["two Hosts", 400, (w) => w.head("GET /", { host: w.host })],
  ["two framings", 400, (w) => w.post("{}", CHUNKED)],
  ["a bad chunk", 400, (w) => `${w.head("POST /rpc", CHUNKED)}2\r\n{}xx0\r\n\r\n`],
  ["another version", 505, (w) => w.head("GET /").replace("1.1\r", "2.0\r")],
  ["another coding", 501, (w) => w.head("POST /rpc", { "Transfer-Encoding": "gzip, chunked" })],
  ["another expectation", 417, (w) => w.post("{}", { Expect: "more" })],
  ["a long header", 431, (w) => w.head("GET /", { Long: "x".repeat(32 * 1024) })],
  ["a long declared body", 413, (w) => w.post("", { "Content-Length": 32 * MIB + 1 })],
  [
    "a long chunked body",
    413,
    (w) => `${w.head("POST /rpc", CHUNKED)}3000000\r\n${" ".repeat(33 * MIB)}`,
  ],
]) {
  test(`${name}: ${expected}, and the connection closes`, async () => {
    const { wire, status, headers } = await exchange(makeText);
    assert.deepEqual([status, headers.connection], [expected, "close"]);
    assert.equal(await wire.closed(), "");
  });
}

test("a head and a body exactly at their limits are served", async () => {
  const padding = (wire) => "x".repeat(32 * 1024 - wire.head("GET /", { Long: "" }).length);
  assert.equal((await exchange((w) => w.head("GET /", { Long: padding(w) }))).status, 200);
  assert.equal((await server.post(rpcText(1).padEnd(32 * MIB))).json.id, 1);
});

test("the inspector is served whole, under a strict policy", async () => {
  const page = await server.request("/?select=ship");
  assert.equal(page.headers["content-type"], "text/html; charset=utf-8");
  assert.match(page.headers["content-security-policy"], /^default-src 'none'; script-src 'self';/);
  assert.doesNotMatch(page.headers["content-security-policy"], /unsafe|\*/);
  for (const [name, type] of [
    ["app.js", /^text\/javascript/],
    ["app.css", /^text\/css/],
  ]) {
    assert.ok(page.text.includes(name));
    assert.match((await server.request(`/${name}`)).headers["content-type"], type);
  }
});

test("a large asset arrives intact", async () => {
  const { body, headers } = await server.request("/assets/large.bin");
  assert.ok(body.equals(LARGE));
  assert.equal(headers["x-content-type-options"], "nosniff");
});

test("clients may vanish at any point of a download", async () => {
  for (let i = 0; i < 12; i++) {
    const wire = await Wire.open(server);
    wire.write(wire.head("GET /assets/large.bin"));
    if (i % 2) await wire.response({ hasBody: false });
    wire.socket.resetAndDestroy();
  }
  assert.equal((await server.call("play.status")).state, "stopped");
});

test("an asset that shrinks while it is sent ends the connection short", async (t) => {
  const own = await serve(t, {
    files: { "large.bin": LARGE, [MAIN_SCENE]: referringTo(["large.bin"]) },
  });
  const wire = await Wire.open(own);
  wire.write(wire.head("GET /assets/large.bin"));
  await wire.response({ hasBody: false });
  truncateSync(join(own.folder, "large.bin"));
  assert.ok((await wire.closed()).length < LARGE.length);
});

test("silent and unfinished requests time out", async (t) => {
  const own = await serve(t, { args: ["--idle-timeout", "1"] });
  const [silent, idle, head, body] = await Promise.all([1, 2, 3, 4].map(() => Wire.open(own)));
  idle.write(idle.post(rpcText(1)));
  head.write("GET / HT");
  body.write(body.post(rpcText(1)).slice(0, -1));
  assert.equal((await idle.response()).status, 200);
  assert.equal((await head.response()).status, 408);
  assert.equal((await body.response()).status, 408);
  for (const wire of [silent, idle, head, body]) assert.equal(await wire.closed(), "");
});

test("past 512 connections, clients get 503 until one leaves", async (t) => {
  const own = await serve(t);
  const held = [];
  for (let i = 0; i < 4; i++) {
    held.push(...(await Promise.all(Array.from({ length: 128 }, () => Wire.upgrade(own)))));
  }
  assert.equal((await own.request("/")).status, 503);
  held[0].socket.destroy();
  await until(async () => (await own.request("/")).status === 200);
});
