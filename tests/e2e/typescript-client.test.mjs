// The TypeScript client's package, in Node, against the real server.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { READ_TOKEN, TOKEN, TOKENS } from "./support/credentials.mjs";
import { openGateway } from "./support/gateway.mjs";
import { serve, startServer } from "./support/livelink.mjs";
import { installClient } from "./support/package.mjs";
import { MAIN_SCENE, makeProject, REPOSITORY, scene } from "./support/project.mjs";
import { until, within } from "./support/wait.mjs";

const USER = `import { Client, type Entity, WorldMirror } from "@livelink/client";
declare module "@livelink/client" {
  interface Methods { "game.score": [{ team: string }, { points: number }] }
}
const client = await Client.connect("http://127.0.0.1:1/", { token: "t" });
export const points: number = (await client.call("game.score", { team: "red" })).points;
export const tick: number = (await client.call("play.status")).tick;
export const edits: number = (await client.call("record.stop")).edits;
export const ship: Entity | undefined = new WorldMirror(client).entities.get("ship");
await client.transaction().set("ship", "/components/Wide/id", 1n).commit();
// @ts-expect-error
await client.call("scene.get");
// @ts-expect-error
await client.call("record.start", { path: 1 });
// @ts-expect-error
await client.call("game.scores", {});
`;
const user = makeProject({ "entry.mjs": 'export * from "@livelink/client";', "user.mts": USER });
installClient(user);
const { Client, ErrorCode, followScene, pointer, WorldMirror } = await import(
  join(user, "entry.mjs")
);

const types = { Wide: { id: "u64", debt: "i64", real: "f64", count: "i32" } };
const server = await startServer({ objects: [{ id: "ship" }], types });
after(() => server.stop());

async function connect(t, url = server.url, options = {}) {
  const client = await Client.connect(url, options);
  t.after(() => client.close());
  return client;
}

async function assertMirrors(mirror, truth, filter = {}) {
  await within(mirror.ready(), "the mirror");
  const { entities } = await truth.call("world.query", { ...filter, limit: 100_000 });
  assert.deepEqual(mirror.entities, new Map(entities.map((entity) => [entity.guid, entity])));
}

test("its types check a user's program, which can add methods to them", () => {
  const tsc = join(REPOSITORY, "web/node_modules/.bin/tsc");
  const flags = "--strict --noEmit --module nodenext --target es2022 --lib es2022 user.mts";
  const { status, stdout } = spawnSync(tsc, flags.split(" "), { cwd: user, encoding: "utf8" });
  assert.equal(status, 0, stdout);
});

test("a transaction with one bad coordinate names it, applies nothing, and harms no other", async (t) => {
  const client = await connect(t);
  const { revision } = await client.call("scene.info");
  const edit = () => client.transaction({ author: "ada" }).set("ship", "/name", "门/Tür 🚪");
  const position = pointer("components", "Transform", "position");
  await assert.rejects(edit().set("ship", position, [0, "up", 0]).commit(), {
    name: "RpcError",
    code: ErrorCode.invalidParams,
    path: "/ops/1/value/1",
    message: "expected a number, got a string (at ship/components/Transform/position/1)",
  });
  assert.deepEqual(
    await client.call("scene.get", { id: "ship" }).then(({ name }) => name ?? "ship"),
    "ship",
  );
  assert.equal((await edit().set("ship", position, [0, 1, 0]).commit()).revision, revision + 1);
  assert.equal((await client.call("world.get", { entity: "ship" })).name, "门/Tür 🚪");
  const ops = [{ op: "set", id: "ship", path: "/components/Translation/value/2", value: "" }];
  await assert.rejects(client.call("world.edit", { ops }), /at ship\S+Translation\/value\/2\)$/);
  assert.equal(pointer("a/b~", 0), "/a~1b~0/0");
});

test("what cannot be sent or parsed fails its own call only", async (t) => {
  const client = await connect(t);
  const calls = [{ id: "\0" }, { id: Number.NaN }, { id: "ship" }].map((params) =>
    client.call("scene.get", params),
  );
  const [nul, nan, good] = await within(Promise.allSettled(calls), "the answers");
  assert.equal(nul.reason.code, ErrorCode.unreadable);
  assert.ok(nan.reason instanceof RangeError);
  assert.equal(good.value.id, "ship");
  await assert.rejects(client.request("game.score"), { code: ErrorCode.unknownMethod });
});

test("64-bit integers keep every digit, however they were spelled", async (t) => {
  const client = await connect(t);
  const Wide = { id: 2n ** 64n - 1n, debt: -(2n ** 63n), real: 1e20, count: 7n };
  await client.transaction().create({ id: "wide", components: { Wide } }).commit();
  assert.deepEqual((await client.call("world.get", { entity: "wide" })).components.Wide, {
    id: "18446744073709551615",
    debt: "-9223372036854775808",
    real: 1e20,
    count: 7,
  });

  const edits = [];
  followScene(client, { changed: (edit) => edits.push(edit) });
  await client.call("play.status");
  const ops = '[{"op":"set","id":"wide","path":"/components/Wide/id","value":9007199254740993}]';
  const label = String.raw`"\":9007199254740993"`;
  await server.post(
    `{"jsonrpc":"2.0","id":1,"method":"scene.edit","params":{"ops":${ops},"label":${label}}}`,
  );
  const edit = await until(() => edits[0]);
  assert.equal(edit.ops[0].value, "9007199254740993");
  assert.equal(edit.label, JSON.parse(label));
  assert.equal(
    (await client.call("scene.get", { id: "wide" })).components.Wide.id,
    "9007199254740993",
  );
});

test("a mirror is whole when ready, current when an edit is answered, and tells of a bad filter", async (t) => {
  const objects = Array.from({ length: 6000 }, (_, i) => ({
    id: `o${i}`,
    components: { Spin: {} },
  }));
  const large = await serve(t, { objects });
  const client = await connect(t, large.url);
  const filter = { all: ["Spin"], components: ["Spin"] };
  let messages = 0;
  const mirror = new WorldMirror(client, filter, (guids) => {
    messages += guids.length > 0;
  });
  await assertMirrors(mirror, large, filter);
  assert.ok(messages > 1, "the first state should have come in parts");

  await client
    .transaction()
    .delete("o1")
    .unset("o2", "/components/Spin")
    .duplicate("o3")
    .move("o4", "o5")
    .set("o6", "/components/Spin/speed", 5)
    .commit();
  assert.equal(mirror.entities.get("o6").components.Spin.speed, 5);
  await assertMirrors(mirror, large, filter);

  await assert.rejects(new WorldMirror(client, { all: ["Spinn"] }).ready(), /did you mean "Spin"/);
  client.close();
  await assert.rejects(mirror.ready(), { code: ErrorCode.disconnected });
});

test("after a lost connection or a restart there are no ghosts, and no edit twice", async (t) => {
  const objects = ["a", "b", "c"].map((id) => ({ id, components: { Spin: {} } }));
  const first = await serve(t, { objects });
  const gateway = await openGateway(t, first);
  const client = await connect(t, gateway.url);
  const heard = [];
  followScene(client, {
    reset: () => heard.push("reset"),
    changed: ({ label }) => heard.push(label),
  });
  const mirror = new WorldMirror(client);
  await client.transaction({ label: "before" }).create({ id: "d" }).commit();

  const unanswered = client.call("play.status");
  gateway.cut();
  await assert.rejects(unanswered, { code: ErrorCode.disconnected });
  assert.equal(mirror.current, false);
  const ops = [
    { op: "delete", id: "a" },
    { op: "unset", id: "b", path: "/components/Spin" },
  ];
  await first.call("scene.edit", { ops, label: "missed" });
  gateway.mend();
  await assertMirrors(mirror, first);
  assert.deepEqual(heard, ["reset", "before", "missed"]);

  gateway.cut();
  await first.call("scene.edit", { ops: [{ op: "delete", id: "c" }] });
  await first.kill();
  gateway.mend(await serve(t, { folder: first.folder }));
  await within(mirror.ready(), "the mirror");
  assert.deepEqual([...mirror.entities.keys()].sort(), ["b", "d"]);
  assert.deepEqual(heard.slice(3), ["reset"]);
});

test("a component that is misspelled in the file costs no object, and is flagged", async (t) => {
  const having = (name) => [{ id: "a", components: { [name]: {} } }, { id: "b" }];
  const edited = await serve(t, { objects: having("Spin") });
  const client = await connect(t, edited.url);
  const mirror = new WorldMirror(client);
  await mirror.ready();
  writeFileSync(join(edited.folder, MAIN_SCENE), JSON.stringify(scene(having("Spinn"))));
  await until(() => !mirror.entities.get("a")?.components.Spin);
  assert.deepEqual([...mirror.entities.keys()].sort(), ["a", "b"]);
  const { problems } = await client.call("scene.problems");
  assert.match(problems[0].message, /"Spinn"; did you mean "Spin"/);
});

test("over TLS it sends its token, and trusts only whom it is told to", async (t) => {
  const { url, printed } = await serve(t, { args: ["--tls"], env: TOKENS });
  const ca = readFileSync(printed("certificate"));
  const client = await connect(t, `${url}#token=${encodeURIComponent(TOKEN)}`, { ca });
  assert.equal((await client.call("play.step")).tick, 1);
  const reader = await connect(t, url, { ca, token: READ_TOKEN });
  await assert.rejects(reader.call("play.step"), { code: -32005 });
  await assert.rejects(Client.connect(url, { ca, token: "wrong" }), /401/);
  await assert.rejects(Client.connect(url, { token: TOKEN }), /self.signed/);
  await assert.rejects(Client.connect("ftp://127.0.0.1/#token=secret"), /got "ftp:[^#]*"/);
});
