// livelink watch.
import assert from "node:assert/strict";
import test, { after } from "node:test";
import { openGateway } from "./support/gateway.mjs";
import { finish, launch, run, serve, startServer } from "./support/livelink.mjs";
import { until } from "./support/wait.mjs";

const objects = [{ id: "ship", components: { Spin: {} } }, { id: "rock" }];
const server = await startServer({ objects, types: { Wide: { id: "u64" } } });
after(() => server.stop());

const rename = (target, name) =>
  target.call("scene.edit", { ops: [{ op: "set", id: "rock", path: "/name", value: name }] });

function watch(url, ...args) {
  const launched = launch(["watch", ...args, "--url", url]);
  let taken = 0;
  const nextText = async () => {
    await until(() => launched.output.stdout.split("\n").length > taken + 1, "a line");
    return launched.output.stdout.split("\n")[taken++];
  };
  return {
    nextText,
    next: async () => JSON.parse(await nextText()),
    ended: () => finish(launched),
    closePipe: () => {
      launched.child.stdout.destroy();
      return finish(launched);
    },
  };
}

test("each edit is one line, at once and exact, and a closed pipe ends it quietly", async () => {
  const watcher = watch(server.url);
  const { method, revision } = await watcher.next();
  assert.equal(method, "subscribed");
  const name = "门\n\u001b[31m".repeat(30_000);
  await rename(server, name);
  const edit = await watcher.next();
  assert.deepEqual(
    [edit.method, edit.revision, edit.ops[0].value],
    ["scene.changed", revision + 1, name],
  );

  const create =
    '{"ops": [{"op": "create",\n "components": {"Wide": {"id": 18446744073709551615}}}]}';
  await run(["call", "scene.edit", create, "--url", server.url]);
  assert.match(await watcher.nextText(), /"Wide":\{"id":18446744073709551615\}/);
  const { status, stderr } = await watcher.closePipe();
  assert.deepEqual([status, stderr], [0, ""]);
});

test("the world's changes pass a filter", async () => {
  const watcher = watch(server.url, "world", '{"all": ["Spin"], "components": ["Rotation"]}');
  assert.deepEqual(await watcher.next(), { method: "subscribed" });
  const { created } = await watcher.next();
  assert.deepEqual(created, [
    { guid: "ship", name: "ship", components: { Rotation: { value: [0, 0, 0, 1] } } },
  ]);
  await server.call("play.step");
  const { tick, updated } = await watcher.next();
  assert.deepEqual([tick, updated.map(({ guid }) => guid)], [1, ["ship"]]);
  assert.equal((await watcher.closePipe()).status, 0);
});

test("it reconnects, prints what it missed once, and says when that is not known", async (t) => {
  const gateway = await openGateway(t, server);
  const [watcher, brief] = [watch(gateway.url), watch(gateway.url, "--no-reconnect")];
  await Promise.all([watcher.next(), brief.next()]);
  await rename(server, "seen");
  await watcher.next();
  gateway.cut();
  assert.equal((await brief.ended()).status, 1);
  await rename(server, "missed");
  gateway.mend();
  assert.equal((await watcher.next()).snapshotNeeded, undefined);
  assert.equal((await watcher.next()).ops[0].value, "missed");

  const restarted = await serve(t, { objects });
  gateway.cut();
  gateway.mend(restarted);
  assert.equal((await watcher.next()).snapshotNeeded, true);
  await rename(restarted, "anew");
  assert.equal((await watcher.next()).ops[0].value, "anew");

  gateway.cut();
  const { status, stderr } = await watcher.closePipe();
  assert.equal(status, 0);
  assert.match(stderr, /lost 127.0.0.1:\d+; reconnecting/);
});

test("what cannot be watched is refused, with the cause", async (t) => {
  const guarded = await serve(t, { args: ["--require-token"] });
  const cases = [
    [server.url, ["world", '{"all": ["Spinn"]}'], 1, /\/all\/0.*did you mean "Spin"/],
    [server.url, ["wrold"], 1, /did you mean "world.subscribe"/],
    [server.url, ["world", "{all}"], 1, /PARAMS is not JSON/],
    [server.url, ["viewport"], 1, /binary frames/],
    [server.url, ["{}"], 2, /name a stream/],
    [guarded.url, [], 1, /needs a token/],
  ];
  for (const [url, args, expected, cause] of cases) {
    const { status, stderr } = await watch(url, ...args).ended();
    assert.match(stderr, cause);
    assert.equal(status, expected);
  }
});
