// Tokens, cookies, read-only access and other origins, on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { bearer, READ_TOKEN, TOKEN, TOKENS } from "./support/credentials.mjs";
import { finish, launch, run, serve, startServer } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";
import { HANDSHAKE, rpcText, Wire } from "./support/wire.mjs";

const GAME = "http://localhost:5173";
const READ_ONLY = -32005;
const RENAME = { ops: [{ op: "set", id: "ship", path: "/name", value: "Renamed" }] };
const PROJECT = {
  objects: [{ id: "ship", components: { SpriteRenderer: { sprite: "a.png" }, Spin: {} } }],
  files: { "a.png": "image" },
};
const ADMITTED = [200, 200, 101];
const REFUSED = [401, 401, 401];

let server;
before(async () => {
  const args = ["--allow-origin", `${GAME}/`, "--allow-host", "Studio.test"];
  server = await startServer({ ...PROJECT, args, env: TOKENS });
});
after(() => server.stop());

/** The statuses of an asset, a call and a handshake, each with these headers. */
async function statuses(headers, at = server) {
  const wire = await Wire.open(at);
  wire.write(wire.head("GET /ws", { ...HANDSHAKE, ...headers }));
  const responses = await Promise.all([
    at.request("/assets/a.png", { headers }),
    at.post(rpcText(1), headers),
    wire.response(),
  ]);
  wire.socket.destroy();
  return responses.map(({ status }) => status);
}

async function signIn(headers, at = server) {
  const response = await at.request("/session", { method: "POST", headers });
  const [cookie, ...attributes] = response.headers["set-cookie"]?.[0].split("; ") ?? [];
  return { ...response, cookie, attributes };
}

test("only a whole token opens calls, sockets and assets", async () => {
  for (const token of [TOKEN, READ_TOKEN])
    assert.deepEqual(await statuses(bearer(token)), ADMITTED);
  assert.deepEqual(await statuses({ Authorization: `bearer  ${TOKEN}` }), ADMITTED);
  for (const token of [
    "",
    TOKEN.slice(0, -1),
    `${TOKEN}x`,
    TOKEN.toUpperCase(),
    "x".repeat(9000),
  ]) {
    assert.deepEqual(await statuses(bearer(token)), REFUSED, token);
  }
  for (const headers of [
    {},
    { Authorization: `Basic ${TOKEN}` },
    { Cookie: `livelink-${server.port}=` },
    { Cookie: `livelink-${server.port}=${READ_TOKEN}` },
    { "Sec-WebSocket-Protocol": "livelink, livelink.token." },
    { "Sec-WebSocket-Protocol": "livelink, livelink.token.%" },
  ]) {
    assert.deepEqual(await statuses(headers), REFUSED, JSON.stringify(headers));
  }
  const { headers, text } = await server.post(rpcText(1), {});
  assert.match(headers["www-authenticate"], /^Bearer /);
  assert.match(text, /needs a token/);
});

test("a stranger gets the empty page, and no body of theirs is read", async () => {
  assert.equal((await server.request("/", { headers: {} })).status, 200);
  for (const start of ["GET /", "POST /session", "POST /rpc"]) {
    const wire = await Wire.open(server);
    wire.write(wire.head(start, { "Content-Length": 1 << 20 }));
    assert.equal((await wire.response()).status, 401);
    await wire.closed();
  }
});

test("a token is exchanged for a cookie, which is not the token", async () => {
  assert.equal((await signIn(bearer("wrong"))).status, 401);
  const { cookie, attributes } = await signIn(bearer(READ_TOKEN));
  assert.deepEqual(attributes, ["Path=/", "HttpOnly", "SameSite=Strict"]);
  assert.ok(!cookie.includes(READ_TOKEN));
  const headers = { Cookie: `theme=dark; ${cookie}; other=1` };
  assert.deepEqual(await statuses(headers), ADMITTED);
  assert.equal((await server.post(rpcText(1, "play.step"), headers)).json.error.code, READ_ONLY);
  assert.deepEqual(await statuses(bearer(cookie.split("=")[1])), REFUSED);

  const rights = async (headers) =>
    JSON.parse((await server.request("/session", { headers })).text);
  assert.deepEqual(await rights(headers), { access: "read", signedIn: true });
  assert.deepEqual(await rights({}), { access: "none", signedIn: false });
  const left = await server.request("/session", { method: "DELETE", headers });
  assert.match(left.headers["set-cookie"][0], /^livelink-\d+=; Max-Age=0;/);
});

test("a read-only token is refused by every method that is not marked as reading", async () => {
  const reader = await server.connect({ headers: bearer(READ_TOKEN) });
  const state = async () => [
    await server.call("world.hash"),
    await server.call("play.status"),
    await server.call("record.status"),
    fs.readdirSync(server.folder, { recursive: true }),
  ];
  const before = await state();
  const { methods } = await reader.call("rpc.discover");
  for (const { name, "x-read-only": reads } of methods) {
    reader.send({ jsonrpc: "2.0", id: 1, method: name });
    assert.equal((await reader.reply()).error?.code === READ_ONLY, !reads, name);
  }
  const reading = methods.filter((method) => method["x-read-only"]).map(({ name }) => name);
  assert.ok(reading.includes("Traffic.report") && !reading.includes("Traffic.clear"));
  const changing = /\.(edit|save|open|undo|redo|start|stop|step|seek|input|attach|reload|keep)$/;
  assert.deepEqual(
    reading.filter((name) => changing.test(name)),
    [],
  );
  assert.equal((await reader.call("scene.get", { id: "ship" })).id, "ship");

  const edit = { jsonrpc: "2.0", method: "scene.edit", params: RENAME };
  reader.send([edit, { ...edit, id: 1 }, { jsonrpc: "2.0", id: 2, method: "play.status" }]);
  assert.deepEqual(
    (await reader.reply()).map(({ error }) => error?.code),
    [READ_ONLY, undefined],
  );
  assert.deepEqual(await state(), before);
  await reader.close();
});

test("a recording is downloaded only with the token for editing", async () => {
  await server.call("record.save", { path: "a.jsonl" });
  assert.equal((await server.request("/assets/a.jsonl")).status, 200);
  const { status } = await server.request("/assets/a.jsonl", { headers: bearer(READ_TOKEN) });
  assert.equal(status, 403);
});

test("each request on one connection has only its own token's rights", async () => {
  const wire = await Wire.open(server);
  const pause = rpcText(1, "play.stop");
  wire.write(
    ...[bearer(TOKEN), bearer(READ_TOKEN), {}].map((headers) => wire.post(pause, headers)),
  );
  assert.match((await wire.response()).text, /"result"/);
  assert.match((await wire.response()).text, /read-only/);
  assert.equal((await wire.response()).status, 401);
});

test("an allowed origin gets CORS, needs its own token, and cannot borrow the cookie", async () => {
  const Origin = GAME;
  const asked = await server.request("/rpc", { method: "OPTIONS", headers: { Origin } });
  assert.equal(asked.status, 204);
  assert.equal(asked.headers["access-control-allow-origin"], GAME);
  assert.equal(asked.headers["access-control-allow-credentials"], undefined);
  const called = await server.post(rpcText(1), { Origin, ...bearer(TOKEN) });
  assert.equal(called.headers["access-control-allow-origin"], GAME);

  const { cookie } = await signIn(bearer(TOKEN));
  assert.deepEqual(await statuses({ Origin, Cookie: cookie }), REFUSED);
  assert.equal((await signIn({ Origin, ...bearer(TOKEN) })).cookie, undefined);
  for (const other of ["http://localhost:5174", "https://localhost:5173", `${GAME}.test`]) {
    const refused = await server.post(rpcText(1), { Origin: other, ...bearer(TOKEN) });
    assert.deepEqual(
      [refused.status, refused.headers["access-control-allow-origin"]],
      [403, undefined],
    );
  }
});

test("an allowed host counts at any port, and behind a proxy that adds TLS", async () => {
  for (const [Host, Origin, status] of [
    ["studio.test", "https://studio.test", 200],
    ["studio.test:9000", "http://studio.test:9000", 200],
    ["studio.test:9000", "http://studio.test:9001", 403],
    ["studio.test.other.test", "http://studio.test.other.test", 403],
  ]) {
    const response = await signIn({ Host, Origin, ...bearer(TOKEN) });
    assert.equal(response.status, status, Origin);
    assert.equal(response.attributes.includes("Secure"), Origin.startsWith("https"));
  }
});

test("generated tokens are new each time, and printed once as links", async (t) => {
  const own = await serve(t, { ...PROJECT, args: ["--require-token", "--record", "a.jsonl"] });
  const other = await serve(t, { args: ["--allow-host", "studio.test"] });
  const links = [own, other].flatMap(({ printed }) => [printed("to edit"), printed("read-only")]);
  const tokens = links.map(
    (link) => /^http:\/\/127.0.0.1:\d+\/#token=([0-9a-f]{40})$/.exec(link)[1],
  );
  assert.equal(new Set(tokens).size, 4);
  assert.deepEqual(await statuses(bearer(tokens[2]), own), REFUSED);

  const { cookie } = await signIn(bearer(own.token), own);
  await own.call("scene.edit", RENAME);
  const { stdout, stderr } = await own.stop();
  const files = fs
    .readdirSync(own.folder, { recursive: true })
    .map((name) => join(own.folder, name));
  const written = files
    .filter((file) => fs.statSync(file).isFile())
    .map((file) => fs.readFileSync(file));
  assert.match(`${written}`, /"edit".*Renamed/);
  for (const secret of [tokens[0], tokens[1], cookie.split("=")[1]]) {
    assert.ok(!`${written}${stderr}`.includes(secret));
  }
  assert.equal(stdout.split(own.token).length, 2);
});

test("a given token is never printed, and its file may be saved in any way", async (t) => {
  assert.equal(server.output.stdout, `listening on ${server.url}\n`);
  const files = { ...PROJECT.files, token: `\ufeff${READ_TOKEN} \r\n` };
  const env = { LIVELINK_TOKEN: TOKEN };
  const own = await serve(t, {
    ...PROJECT,
    files,
    env,
    args: ["--token-file", "token"],
    token: READ_TOKEN,
  });
  assert.equal(own.output.stdout, `listening on ${own.url}\n`);
  await own.call("scene.edit", RENAME);
  assert.deepEqual(await statuses(bearer(TOKEN), own), REFUSED);
});

test("options that would be unsafe are refused before listening, without quoting a token", async () => {
  const cwd = makeProject({
    [MAIN_SCENE]: scene(),
    empty: "",
    short: "secret",
    lines: "secret-0123456789\nsecret",
    wide: Buffer.from("secret-0123456789", "utf16le"),
    fine: "secret-0123456789",
  });
  for (const [args, status, message] of [
    ["--token-file empty", 1, /the token in empty must have 16 to 512 characters, not 0/],
    ["--token-file short", 1, /not 6/],
    ["--token-file lines", 1, /no space or line break/],
    ["--token-file wide", 1, /not UTF-16/],
    ["--read-token-file missing", 1, /cannot read missing/],
    ["--token-file fine --read-token-file fine", 1, /must differ/],
    ["--allow-origin *", 2, /takes one origin/],
    ["--allow-origin http://localhost/game", 2, /takes one origin/],
    ["--allow-host a:80", 2, /without a port/],
    ["--tls-cert fine", 2, /go together/],
  ]) {
    const result = await run(["serve", MAIN_SCENE, "--port", "0", ...args.split(" ")], { cwd });
    assert.deepEqual([result.status, result.stdout], [status, ""], args);
    assert.match(result.stderr, message);
    assert.doesNotMatch(result.stderr, /secret/);
  }
});

test("call takes its token from a file, a link or the environment", async () => {
  const cwd = makeProject({ token: `${TOKEN}\n` });
  const stop = (url, args = [], env = {}) =>
    run(["call", "play.stop", "--url", url, ...args], { cwd, env });
  const wrong = { LIVELINK_TOKEN: "secret-0123456789" };
  assert.equal((await stop(server.url, ["--token-file", "token"], wrong)).status, 0);
  assert.equal(
    (await stop(`${server.url}#token=${encodeURIComponent(TOKEN)}`, [], wrong)).status,
    0,
  );
  assert.equal((await stop(server.url, [], TOKENS)).status, 0);
  assert.match((await stop(server.url)).stderr, /needs a token: set LIVELINK_TOKEN/);
  assert.match((await stop(server.url, [], wrong)).stderr, /does not accept this token/);
  assert.match((await stop(`${server.url}#token=${READ_TOKEN}`)).stderr, /-32005.*read-only/);
  assert.doesNotMatch((await stop(`${server.url}x#token=secret`)).stderr, /secret/);
});

test("watch gives up when its token no longer fits", async (t) => {
  const first = await serve(t, { args: ["--require-token"] });
  const watch = launch(["watch", "--url", first.printed("read-only")]);
  await until(() => watch.output.stdout.includes("subscribed"));
  await first.stop();
  await serve(t, { args: ["--require-token", "--port", `${first.port}`] });
  const { status, stderr } = await finish(watch);
  assert.equal(status, 1);
  assert.match(stderr, /does not accept this token/);
});

test("watch checks the handshake's answer", async (t) => {
  const answer =
    "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n\r\n";
  const impostor = net.createServer((socket) => socket.once("data", () => socket.end(answer)));
  await once(impostor.listen(0, "127.0.0.1"), "listening");
  t.after(() => impostor.close());
  const { status, stderr } = await run(["watch", "--url", `127.0.0.1:${impostor.address().port}`]);
  assert.equal(status, 1);
  assert.match(stderr, /Sec-WebSocket-Accept is wrong/);
});

test("strangers who fill the server make way for those with a token", async (t) => {
  const own = await serve(t, { env: TOKENS });
  const member = await own.connect();
  const strangers = [];
  t.after(() => strangers.map(({ socket }) => socket.destroy()));
  while (strangers.length < 520) strangers.push(await Wire.open(own));
  await until(() => strangers[8].ended);
  assert.equal((await own.call("play.status")).tick, 0);
  assert.equal((await member.call("play.status")).tick, 0);
});
