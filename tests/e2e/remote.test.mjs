// Listening beyond loopback, in a network namespace of the test's own.
import assert from "node:assert/strict";
import { hostname } from "node:os";
import test from "node:test";
import { request } from "./support/client.mjs";
import { bearer } from "./support/credentials.mjs";
import { run, serve } from "./support/livelink.mjs";
import { ADDRESS, enterNamespace } from "./support/namespace.mjs";
import { MAIN_SCENE, makeProject, scene } from "./support/project.mjs";
import { rpcText } from "./support/wire.mjs";

const inside = enterNamespace();

test("beyond loopback, plain text needs its flag", inside, async () => {
  const cwd = makeProject({ [MAIN_SCENE]: scene() });
  const start = (...args) => run(["serve", MAIN_SCENE, "--port", "0", "--host", ...args], { cwd });
  for (const host of ["0.0.0.0", "0", "::", ADDRESS, `::ffff:${ADDRESS}`]) {
    const { status, stderr } = await start(host);
    assert.equal(status, 2, host);
    assert.match(stderr, /beyond loopback.*--tls.*--allow-plain-text/);
  }
  assert.match((await start("192.0.2.2", "--tls")).stderr, /not an address of this machine/);
});

test("beyond loopback there is always a token, which loopback needs too", inside, async (t) => {
  const server = await serve(t, { args: ["--host", "0.0.0.0", "--allow-plain-text"] });
  assert.equal(
    server.printed("to edit"),
    `http://${ADDRESS}:${server.port}/#token=${server.token}`,
  );
  assert.equal((await server.post(rpcText(1), {})).status, 401);
  assert.equal((await request(`http://127.0.0.1:${server.port}`, "/assets/a.png")).status, 401);
  for (const [name, status] of [
    [ADDRESS, 200],
    [hostname(), 200],
    ["localhost", 200],
    ["192.0.2.2", 403],
    [`${hostname()}.other.test`, 403],
  ]) {
    const headers = { Host: `${name}:${server.port}`, ...bearer(server.token) };
    assert.equal((await server.post(rpcText(1), headers)).status, status, name);
  }
});

test("the certificate is good for the address that is printed", inside, async (t) => {
  for (const host of ["0.0.0.0", "::", ADDRESS]) {
    const server = await serve(t, { args: ["--host", host, "--tls"] });
    assert.equal(server.url, `https://${ADDRESS}:${server.port}/`);
    assert.equal((await server.call("play.step")).tick, 1);
    const trust = ["--ca", server.printed("certificate")];
    const { stdout } = await run([
      "call",
      "play.status",
      "--url",
      server.printed("read-only"),
      ...trust,
    ]);
    assert.equal(JSON.parse(stdout).tick, 1);
  }
});

test(
  "loopback needs no token, by any of its names, and is reached by no other",
  inside,
  async (t) => {
    for (const host of ["localhost", "::1", "[::1]", "127.0.0.2"]) {
      const server = await serve(t, { args: ["--host", host] });
      assert.equal(server.token, undefined);
      assert.equal((await run(["call", "play.status", "--url", server.url])).status, 0, host);
      await assert.rejects(request(`http://${ADDRESS}:${server.port}`, "/"), /ECONNREFUSED/);
    }
  },
);
