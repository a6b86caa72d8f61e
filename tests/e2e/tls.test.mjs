// TLS, as curl, OpenSSL, Node and our own commands see it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomBytes, X509Certificate } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import tls from "node:tls";
import { issueCertificate } from "./support/credentials.mjs";
import { finish, launch, run, serve, startServer } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, scene } from "./support/project.mjs";
import { until, within } from "./support/wait.mjs";
import { rpcText, Wire } from "./support/wire.mjs";

const IMAGE = randomBytes(3 << 20);

let server;
before(async () => {
  server = await startServer({
    types: { Note: { text: "string", picture: "asset" } },
    objects: [{ id: "ship", components: { Note: { picture: "a.png" } } }],
    files: { "a.png": IMAGE },
    args: ["--tls", "--require-token"],
  });
});
after(() => server.stop());

const execute = (program, ...args) => spawnSync(program, args, { encoding: "utf8", input: "" });
const shakeHands = (at, ...args) =>
  execute("openssl", "s_client", "-connect", `127.0.0.1:${at.port}`, ...args);

test("curl verifies the self-signed certificate, by name and by address", () => {
  const call = [
    "-sS",
    "--noproxy",
    "*",
    "-H",
    `Authorization: Bearer ${server.token}`,
    "--json",
    rpcText(1),
  ];
  for (const name of ["127.0.0.1", "localhost"]) {
    const url = `https://${name}:${server.port}/rpc`;
    const { stdout, stderr } = execute(
      "curl",
      ...call,
      "--cacert",
      server.printed("certificate"),
      url,
    );
    assert.match(stdout, /"state":"stopped"/, stderr);
  }
  assert.match(execute("curl", ...call, `${server.url}rpc`).stderr, /self.signed/);
});

test("OpenSSL gets TLS 1.2 and the printed fingerprint, and nothing older or weaker", () => {
  const { status, stdout } = shakeHands(server, "-tls1_2");
  assert.equal(status, 0);
  const certificate = new X509Certificate(/-----BEGIN.*-----END CERTIFICATE-----/s.exec(stdout)[0]);
  assert.equal(certificate.fingerprint256, server.printed("fingerprint"));
  assert.equal(certificate.ca, false);
  for (const [version, ciphers, alert] of [
    ["-tls1", "ALL", /alert protocol version/],
    ["-tls1_1", "ALL", /alert protocol version/],
    ["-tls1_2", "ECDHE-ECDSA-AES128-SHA", /alert handshake failure/],
  ]) {
    assert.match(shakeHands(server, version, "-cipher", `${ciphers}:@SECLEVEL=0`).stderr, alert);
  }
});

test("the certificate is kept between runs, with its key private and outside the project", async (t) => {
  const env = { XDG_STATE_HOME: join(makeProject(), "new/state") };
  const start = (...args) => serve(t, { env, args: ["--tls", ...args] });
  const [first, second] = await Promise.all([start(), start()]);
  await first.stop();
  assert.equal(second.printed("fingerprint"), first.printed("fingerprint"));
  assert.equal((await start()).printed("fingerprint"), first.printed("fingerprint"));

  const file = first.printed("certificate");
  const key = file.replace(/crt$/, "key");
  assert.ok(file.startsWith(env.XDG_STATE_HOME));
  assert.doesNotMatch(fs.readFileSync(file, "utf8"), /KEY/);
  assert.equal(fs.statSync(key).mode & 0o777, 0o600);
  const named = await start("--allow-host", "studio.test");
  assert.ok(
    new X509Certificate(fs.readFileSync(named.printed("certificate"))).checkHost("studio.test"),
  );

  const expired = execute("openssl", "x509", "-in", key, "-signkey", key, "-days", "-1").stdout;
  fs.writeFileSync(key, fs.readFileSync(key, "utf8").replace(/-----BEGIN CERT.*/s, expired));
  const renewed = await start();
  assert.notEqual(renewed.printed("fingerprint"), first.printed("fingerprint"));
  assert.equal((await renewed.call("play.status")).tick, 0);

  fs.writeFileSync(key, "damaged");
  await assert.rejects(start(), /holds no certificate.*remove it/);
});

test("large messages cross whole in both directions, and stopping closes properly", async (t) => {
  const own = await serve(t, { types: { Note: { text: "string" } }, args: ["--tls"] });
  const client = await own.connect();
  const watch = launch([
    "watch",
    "--url",
    own.url,
    "--ca",
    own.printed("certificate"),
    "--no-reconnect",
  ]);
  await until(() => watch.output.stdout.includes("subscribed"));
  const text = randomBytes(1 << 20).toString("hex");
  await client.call("scene.edit", {
    ops: [{ op: "create", id: "a", components: { Note: { text } } }],
  });
  const replies = await Promise.all([1, 2, 3].map(() => client.call("scene.get", { id: "a" })));
  assert.ok(replies.every(({ components }) => components.Note.text === text));
  await until(() => watch.output.stdout.endsWith("}\n") && watch.output.stdout.includes(text));
  assert.ok((await server.request("/assets/a.png")).body.equals(IMAGE));
  await own.stop("SIGINT");
  assert.equal(await client.closed, 1001);
  await finish(watch);
});

test("pipelined requests in small records are all answered, even after a half-close", async () => {
  const ca = fs.readFileSync(server.printed("certificate"));
  const socket = tls.connect({ host: "127.0.0.1", port: server.port, ca, allowHalfOpen: true });
  await once(socket, "secureConnect");
  socket.setMaxSendFragment(512);
  const body = rpcText(1);
  const head = `POST /rpc HTTP/1.1\r\nHost: 127.0.0.1:${server.port}\r\nContent-Type: application/json\r\n`;
  socket.end(
    `${head}Authorization: Bearer ${server.token}\r\nContent-Length: ${body.length}\r\n\r\n${body}`.repeat(
      1000,
    ),
  );
  const text = `${Buffer.concat(await within(socket.toArray(), "the replies"))}`;
  assert.equal(text.match(/"state":"stopped"/g).length, 1000);
});

test("plain text is told to use TLS, and a broken or stalled handshake is dropped", async (t) => {
  const own = await serve(t, { args: ["--tls", "--idle-timeout", "1"] });
  const [plain, broken, stalled] = await Promise.all([1, 2, 3].map(() => Wire.open(own)));
  plain.write(plain.post(rpcText(1, "play.step")));
  broken.write([22, 3, 1, 0, 40], Buffer.alloc(40, 7));
  stalled.write([22, 3, 1, 1, 0, 1]);
  const { status, text } = await plain.response();
  assert.deepEqual([status, text], [400, "this port speaks TLS: use https://\n"]);
  await Promise.all([plain.closed(), broken.closed(), stalled.closed()]);
  assert.equal((await own.call("play.status")).tick, 0);
});

test("the cookie is Secure, and our own origin is the https one", async () => {
  const { headers } = await server.request("/session", { method: "POST" });
  assert.match(headers["set-cookie"][0], /; HttpOnly; SameSite=Strict; Secure$/);
  const from = async (Origin) => (await server.request("/", { headers: { Origin } })).status;
  assert.equal(await from(`https://127.0.0.1:${server.port}`), 200);
  assert.equal(await from(`http://127.0.0.1:${server.port}`), 403);
});

test("call trusts a fingerprint, a certificate or its authority, and nothing else", async (t) => {
  const [issued, other] = [issueCertificate("IP:127.0.0.1", "rsa"), issueCertificate()];
  const own = await serve(t, { args: issued.args, ca: issued.ca });
  const call = (url, args, env) => run(["call", "play.status", "--url", url, ...args], { env });
  const fingerprint = own.printed("fingerprint");
  const byName = own.url.replace("127.0.0.1", "localhost");
  for (const [url, args, env] of [
    [own.url, ["--ca", issued.ca]],
    [own.url, ["--ca", issued.cert]],
    [own.url, [], { SSL_CERT_FILE: issued.ca }],
    [byName, ["--fingerprint", fingerprint.replaceAll(":", "").toLowerCase()]],
    [server.printed("to edit"), ["--fingerprint", server.printed("fingerprint")]],
  ]) {
    const { stdout, stderr } = await call(url, args, env);
    assert.match(stdout, /"stopped"/, `${args}: ${stderr}`);
  }
  for (const [url, args, message] of [
    [own.url, [], /not trusted; give --fingerprint|no certificate is trusted/],
    [own.url, ["--ca", other.ca], /not trusted/],
    [server.url, ["--ca", other.cert], /not trusted/],
    [byName, ["--ca", issued.ca], /is for another name/],
    [server.url, ["--fingerprint", fingerprint], /has another fingerprint/],
    [own.url, ["--fingerprint", fingerprint.slice(3)], /32 hexadecimal pairs/],
    [own.url, ["--ca", issued.key], /holds no certificate/],
    [own.url.replace("https", "http"), [], /speaks TLS: use https/],
    [own.url.replace("https", "http"), ["--ca", issued.ca], /needs a URL that starts with https/],
  ]) {
    const { stdout, stderr } = await call(url, args);
    assert.equal(stdout, "", `${args}`);
    assert.match(stderr, message);
  }
});

test("a chain counts only if it leads to the authority", async (t) => {
  const [issued, other] = [issueCertificate(), issueCertificate()];
  fs.appendFileSync(issued.cert, fs.readFileSync(issued.ca));
  const { url } = await serve(t, { args: issued.args, ca: issued.ca });
  assert.equal((await run(["call", "play.status", "--url", url, "--ca", issued.ca])).status, 0);
  assert.match(
    (await run(["call", "play.status", "--url", url, "--ca", other.ca])).stderr,
    /not trusted/,
  );
});

test("a certificate or key that cannot be used is named, with the cause", async () => {
  const [{ cert, key }, other] = [issueCertificate(), issueCertificate()];
  const locked = execute("openssl", "pkey", "-in", key, "-aes128", "-passout", "pass:word").stdout;
  const cwd = makeProject({ [MAIN_SCENE]: scene(), locked, empty: "" });
  for (const [files, message] of [
    [["missing", key], /cannot read missing/],
    [["empty", key], /empty holds no certificate/],
    [[key, cert], /key holds no certificate/],
    [[cert, cert], /cert holds no RSA or ECDSA private key/],
    [[cert, "locked"], /has a passphrase/],
    [[cert, other.key], /is not that of the certificate/],
  ]) {
    const args = [
      "serve",
      MAIN_SCENE,
      "--port",
      "0",
      "--tls-cert",
      files[0],
      "--tls-key",
      files[1],
    ];
    const { status, stderr } = await run(args, { cwd });
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});
