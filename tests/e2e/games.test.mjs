// Attached games: the C client, in a real process, against the real server.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { startProbe, startRelay } from "./support/games.mjs";
import { serve } from "./support/livelink.mjs";
import { MAIN_SCENE, scene } from "./support/project.mjs";
import { until } from "./support/wait.mjs";

const types = {
  Health: { hp: { type: "f32", default: 100 }, mood: "string", exact: "f64", guard: "entity" },
};
const set = (id, path, value) => ({ op: "set", id, path: `/components/${path}`, value });
const unset = (id, path) => ({ op: "unset", id, path: `/components/${path}` });
const edit = (server, ...ops) => server.call("scene.edit", { ops });
const listed = async (server) => (await server.call("game.list")).games;

/** Waits until every game has answered everything, and what they printed has been read. */
async function settled(server, ...probes) {
  const { revision } = await server.call("scene.info");
  const done = (game) => game.state === "live" && game.revision >= revision && !game.pending;
  const games = await until(async () => {
    const games = await listed(server);
    return games.filter(done).length >= probes.length && games;
  }, "the games to catch up");
  await Promise.all(probes.map((probe) => probe.frame()));
  return games;
}

/** Against the live world, which is the bake while it is stopped. */
async function assertMatches(server, probe) {
  const { entities } = await server.call("world.query", { includeDisabled: true });
  for (const { components } of entities) delete components.LocalToWorld;
  assert.deepEqual(probe.held, Object.fromEntries(entities.map((it) => [it.guid, it])));
}

test("a game declares its types, and hears of the changed leaves alone", async (t) => {
  const objects = [
    { id: "wing", parent: "ship" },
    { id: "ship", components: { Health: {} } },
  ];
  const server = await serve(t, { objects });
  const url = server.url.replace("127.0.0.1", "localhost");
  const game = await startProbe(t, { name: "门 🚪", url, types });
  const after = async (...ops) => {
    await edit(server, ...ops);
    await settled(server, game);
    return game.take();
  };
  const [first] = await settled(server, game);
  assert.deepEqual([first.name, first.entities, first.accepted], ["门 🚪", 2, 2]);
  assert.deepEqual(game.take(), ["created ship", "created wing"]);
  assert.equal(game.held.ship.components.Health.hp, 100);

  await edit(server, set("ship", "Transform/position", [4, 0, 5]));
  await settled(server, game);
  assert.deepEqual(
    game.calls.splice(0).map(({ path, touchesX }) => [path, touchesX]),
    [
      ["Translation/value/0", true],
      ["Translation/value/2", false],
    ],
  );
  assert.deepEqual(await after(set("ship", "Transform/rotation", [10, 20, 30])), [
    "changed ship Rotation/value",
  ]);
  assert.deepEqual(await after(set("wing", "Health", {})), ["changed wing Health"]);
  assert.deepEqual(await after({ op: "set", id: "wing", path: "/name", value: "Tür" }), [
    "changed wing",
  ]);
  await assertMatches(server, game);
  await after(set("ship", "Health/guard", "wing"));
  assert.deepEqual((await after({ op: "delete", id: "wing" })).sort(), [
    "changed ship Health/guard",
    "destroyed wing",
  ]);
  await assertMatches(server, game);

  await assert.rejects(edit(server, set("ship", "Health/hp", 1), set("ship", "Health/hp", "x")));
  await server.call("play.step", { ticks: 3 });
  assert.deepEqual(await after(set("ship", "Health/hp", 2)), ["changed ship Health/hp"]);

  await server.call("scene.save");
  const saved = JSON.parse(readFileSync(join(server.folder, MAIN_SCENE), "utf8"));
  assert.deepEqual(Object.keys(saved.types.Health), Object.keys(types.Health));
  const before = await server.call("scene.info");
  const second = await startProbe(t, { url, types, any: ["Spin"] });
  await settled(server, game, second);
  assert.deepEqual(await server.call("scene.info"), before, "equal types are not written again");
  assert.deepEqual(second.held, {});
  await edit(server, set("ship", "Spin", {}));
  await edit(server, { op: "create", id: "rock" });
  await settled(server, game, second);
  await edit(server, unset("ship", "Spin"));
  await settled(server, game, second);
  assert.deepEqual(second.take(), ["created ship", "destroyed ship"]);

  writeFileSync(join(server.folder, "b.scene.json"), JSON.stringify(scene([{ id: "rock" }])));
  game.take();
  await server.call("scene.open", { path: "b.scene.json", discard: true });
  await settled(server, game, second);
  assert.deepEqual(game.take(), ["destroyed ship"]);
  assert.deepEqual(await after(set("rock", "Health", {})), ["changed rock Health"]);
});

test("a rejection stands until scene and game agree, and values come when watched", async (t) => {
  const objects = [{ id: "ship", components: { Health: {} } }, { id: "keeper" }];
  const server = await serve(t, { objects, types });
  const relay = await startRelay(t, server.port);
  const game = await startProbe(t, { url: relay.url, types });
  const rejections = async (...ops) => {
    await edit(server, ...ops);
    const [{ rejections, rejected }] = await settled(server, game);
    assert.equal(rejected, rejections.length);
    return rejections.map(({ op, guid, path = "", reason }) => `${op} ${guid}${path}: ${reason}`);
  };
  await settled(server, game);

  const strong = ["set ship/components/Health/hp: too <b>strong</b>"];
  assert.deepEqual(await rejections(set("ship", "Health/hp", 5000)), strong);
  assert.deepEqual(await rejections(set("ship", "Transform/position/1", 3)), strong);
  assert.deepEqual(game.held.ship.components.Translation.value, [0, 3, 0]);
  assert.equal(game.held.ship.components.Health.hp, 100);
  game.take();
  relay.port = server.port;
  await game.logged(/lost the connection/);
  await game.logged(/attached to/);
  assert.deepEqual(await rejections(), strong);
  assert.deepEqual(game.take(), ["changed ship Health/hp"]);
  assert.deepEqual(await rejections(unset("ship", "Health/hp")), []);
  assert.deepEqual(game.take(), []);

  const unwanted = { op: "create", id: "x", name: "unwanted" };
  assert.deepEqual(await rejections(unwanted), ["create x: not in this game"]);
  assert.deepEqual(await rejections({ op: "set", id: "x", path: "/name", value: "fine" }), []);
  assert.deepEqual(await rejections(set("x", "Health", { mood: "latin" })), [
    "set x/components/Health: tr?s mal",
  ]);
  assert.deepEqual(await rejections(set("x", "Health/mood", "good")), []);
  assert.deepEqual(await rejections({ op: "delete", id: "keeper" }), ["delete keeper: it stays"]);
  assert.deepEqual(await rejections({ op: "create", id: "keeper" }), []);
  await assertMatches(server, game);

  assert.deepEqual((await listed(server))[0].values, {});
  const tool = await server.connect();
  await tool.call("game.subscribe", { entities: ["ship", "absent"] });
  const { games } = await tool.notification("game.changed", ({ games }) => games[0].values.ship);
  assert.deepEqual(games[0].values, {
    ship: { "/components/Health/hp": 42.5, "/components/Brain/thinks of": "ship" },
    absent: {},
  });
  await game.stop();
  await tool.notification("game.changed", ({ games }) => games.length === 0);
});

test("after a lost line, or either side's restart, there is no ghost or duplicate", async (t) => {
  const Health = { exact: 0.1 + 0.2 };
  const objects = ["a", "b", "c", "d"].map((id) => ({ id, components: { Health } }));
  let server = await serve(t, { objects, types });
  const relay = await startRelay(t, server.port);
  const adopt = ["a", "stale"];
  const game = await startProbe(t, { url: relay.url, types, token: "s3cret", adopt, limit: 3 });
  await settled(server, game);
  assert.deepEqual(game.take(), ["destroyed stale", ...objects.map(({ id }) => `created ${id}`)]);
  assert.match(relay.heads[0], /\r\nAuthorization: Bearer s3cret\r\n/);
  const reconnected = async () => {
    relay.port = server.port;
    await settled(server, game);
    return game.take();
  };

  relay.port = 0;
  await edit(server, { op: "delete", id: "a" }, unset("b", "Health"));
  assert.deepEqual(await reconnected(), ["destroyed a", "changed b Health"]);

  relay.port = 0;
  await edit(server, { op: "delete", id: "b" }, unset("c", "Health"), { op: "create", id: "e" });
  await server.kill();
  server = await serve(t, { folder: server.folder });
  assert.deepEqual(await reconnected(), ["destroyed b", "changed c Health", "created e"]);

  await game.stop();
  const restarted = await startProbe(t, { url: relay.url, types });
  await restarted.logged(/attached to/);
  await settled(server, restarted);
  assert.deepEqual(restarted.take(), ["created c", "created d", "created e"]);
  assert.deepEqual(restarted.held, game.held);
});

test("a game at a breakpoint holds nobody up, and then gets the latest state", async (t) => {
  const ids = Array.from({ length: 600 }, (_, index) => `o${index}`);
  const server = await serve(t, { objects: ids.map((id) => ({ id })), types });
  const paused = await startProbe(t, { name: "paused", url: server.url, types });
  const running = await startProbe(t, { name: "running", url: server.url, types, limit: 50 });
  await settled(server, paused, running);
  paused.take();
  paused.pause();

  const tool = await server.connect();
  for (let x = 1; x <= 100; x++) await edit(tool, set("o0", "Transform/position/0", x));
  await edit(tool, { op: "create", id: "brief" });
  const doomed = ids.filter((_, index) => index % 3 === 1);
  await edit(tool, ...[...doomed, "brief"].map((id) => ({ op: "delete", id })));
  await settled(server, running);
  await assertMatches(server, running);
  await tool.call("game.subscribe");
  await tool.notification("game.changed", ({ games }) =>
    games.some(({ name, state }) => name === "paused" && state === "stalled"),
  );

  paused.resume();
  await settled(server, paused, running);
  const moves = Array(2).fill("changed o0 Translation/value/0");
  assert.deepEqual(
    paused.take().sort(),
    [...moves, ...doomed.map((id) => `destroyed ${id}`)].sort(),
  );
  const rest = ids.filter((id) => !doomed.includes(id));
  await edit(tool, ...rest.map((id) => set(id, "Health", { mood: "é".repeat(400) })));
  await settled(server, paused, running);
  await assertMatches(server, paused);
});

test("a build that renames a field keeps the old value, and carries it once told", async (t) => {
  const old = { Mover: { speed: "f32" } };
  const objects = [{ id: "car", components: { Mover: { speed: 7 } } }];
  const server = await serve(t, { objects, types: old });
  const oldBuild = await startProbe(t, { url: server.url, types: old });
  await settled(server, oldBuild);

  const renamed = await startProbe(t, { url: server.url, types: { Mover: { velocity: "f32" } } });
  await renamed.logged(/attached to/);
  const games = await settled(server, oldBuild, renamed);
  assert.deepEqual(renamed.held.car.components.Mover, { velocity: 0 });
  assert.match(games[0].problem, /Mover/);
  assert.equal(games[1].problem, undefined);
  await assertMatches(server, oldBuild);
  await Promise.all([oldBuild.stop(), renamed.stop()]);
  await server.call("scene.save");
  assert.match(readFileSync(join(server.folder, MAIN_SCENE), "utf8"), /"speed": 7/);
  assert.match((await server.call("scene.problems")).problems[0].message, /speed/);

  const told = { Mover: { velocity: { type: "f32", was: "speed" } } };
  const newBuild = await startProbe(t, { url: server.url, types: told });
  await newBuild.logged(/attached to/);
  assert.deepEqual(newBuild.held.car.components.Mover, { velocity: 7 });
  assert.deepEqual((await server.call("scene.problems")).problems, []);
  const again = await server.connect();
  assert.deepEqual((await again.call("game.attach", { name: "again", types: told })).declared, []);
});

test("frames go on while a name is looked up, or a server says nothing", async (t) => {
  const lookingUp = await startProbe(t, { url: "http://slow.test:1/" });
  await lookingUp.next("lookup");
  await lookingUp.frame();

  const listener = net.createServer();
  t.after(() => listener.close());
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const accepted = once(listener, "connection");
  const game = await startProbe(t, { url: `127.0.0.1:${listener.address().port}` });
  const [socket] = await accepted;
  await once(socket, "data");
  await game.frame();

  // Pings whose answers are never read: far more than the sockets between the two can hold.
  const ping = Buffer.concat([Buffer.from([0x89, 125]), Buffer.alloc(125)]);
  socket.pause().write("HTTP/1.1 101 Switching Protocols\r\n\r\n");
  await new Promise((sent) => socket.write(Buffer.alloc(ping.length * 100_000, ping), sent));
  await game.frame();
  socket.on("error", () => {}).write(Buffer.from([0x81, 1, 0x7b]));
  await game.logged(/does not understand/);
  socket.destroy();

  listener.once("connection", (again) => {
    again.once("data", () => again.end("HTTP/1.1 401 Unauthorized\r\n\r\na token is needed\n"));
  });
  await game.logged(/refused: HTTP\/1.1 401 Unauthorized a token is needed/);
});

test("a game needs the token for editing, which its link has", async (t) => {
  const server = await serve(t, { objects: [{ id: "ship" }], args: ["--require-token"] });
  for (const [options, pattern] of [
    [{ url: server.url }, /401 Unauthorized this server needs a token/],
    [{ url: server.url, token: "wrong" }, /401 Unauthorized this is not the server's token/],
    [{ url: server.printed("read-only") }, /this token is read-only/],
  ]) {
    const game = await startProbe(t, { types, ...options });
    await game.logged(pattern);
    await game.stop();
  }
  for (const options of [
    { url: server.printed("to edit") },
    { url: server.url, token: server.token },
  ]) {
    const game = await startProbe(t, { types, ...options });
    await until(() => game.held.ship);
  }
});

test("mistakes are named, and change nothing", async (t) => {
  const server = await serve(t, { objects: [{ id: "ship" }] });
  const { url } = server;
  const mistakes = [
    [{ url: url.replace("http", "https") }, /has no TLS/],
    [{ url: "http://127.0.0.1:port/" }, /expected a url/],
    [{ url, token: "a\r\nb: c" }, /the token must be/],
    [{ url, types: '{"A": {"x": f32}}' }, /not a JSON object, near: f32/],
    [{ url, types: { A: { x: "f33" } } }, /\/types\/A\/x: .*f33/],
    [{ url, types: { Spin: {} } }, /\/types\/Spin: .*built-in/],
    [{ url, types, any: ["Spinn"] }, /\/any\/0: .*did you mean "Spin"/],
  ];
  for (const [options, pattern] of mistakes) {
    const game = await startProbe(t, options);
    await game.logged(pattern);
    await game.stop();
  }
  assert.equal((await server.call("scene.info")).unsaved, false);

  await assert.rejects(server.call("game.attach", { name: "x" }), /WebSocket/);
  const game = await server.connect();
  const refused = (method, params, path) =>
    assert.rejects(game.call(method, params), (error) => error.data?.path === path);
  await assert.rejects(game.call("game.ack", { batch: 1 }), /call game.attach/);
  await refused("game.attach", { name: "x", types: { A: null } }, "/types/A");
  const { subscription } = await game.call("game.attach", { name: "by hand", resume: true });
  await assert.rejects(game.call("game.attach", { name: "x" }), { code: -32002 });
  await refused("game.resume", { entities: [{ guid: "ok" }, { guid: "a b" }] }, "/entities/1/guid");
  const components = { Translation: { value: [0, "?"], odd: 1 }, Rotation: 5, Gone: {} };
  await game.call("game.resume", { entities: [{ guid: "ship", components }] });
  const { batch, changes } = await game.notification("game.batch");
  assert.deepEqual(
    changes.map(({ op, path }) => `${op} ${path.replace("/components/", "")}`),
    ["set /name", "unset Gone", "unset Translation/odd", "set Translation/value", "set Rotation"],
  );
  await refused("game.ack", { batch: batch + 1 }, "/batch");
  await refused("game.ack", { batch, rejected: [{ index: 5, reason: "" }] }, "/rejected/0/index");
  await refused("game.report", { values: { ship: { hp: 1 } } }, "/values/ship/hp");
  await refused("game.subscribe", { entities: [""] }, "/entities/0");
  const rejected = changes.map((_, index) => ({ index, reason: "é".repeat(1000) }));
  await game.call("game.ack", { batch, rejected });
  assert.equal((await listed(server))[0].rejections[4].reason, "é".repeat(255));
  await game.call("unsubscribe", { subscription });
  assert.deepEqual(await listed(server), []);
});

test("random edits, rejections and lost lines leave a game equal to the scene", async (t) => {
  const cart = scene([{ id: "cart" }, { id: "wheel", parent: "cart", components: { Spin: {} } }]);
  const Route = { stops: { type: "list", of: "vec2" }, spare: "prefab" };
  const server = await serve(t, {
    types: { ...types, Route },
    files: { "cart.scene.json": cart },
    objects: [{ id: "depot", components: { Route: { spare: "cart.scene.json" } } }],
  });
  const relay = await startRelay(t, server.port);
  const game = await startProbe(t, { url: relay.url, types, limit: 2 });
  const tool = await server.connect();
  let seed = 1;
  const below = (count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };
  const id = () => `o${below(8)}`;
  const edits = [
    () => ({ op: "create", id: id() }),
    () => ({ op: "create", id: id(), prefab: "cart.scene.json" }),
    () => ({ op: "delete", id: id() }),
    () => ({ op: "move", id: id(), parent: id() }),
    () => ({ op: "set", id: id(), path: "/active", value: below(2) === 0 }),
    () => set(id(), "Transform/scale/1", 1 + below(2)),
    () => set(id(), "Health", { hp: below(2000), guard: id() }),
    () => set(id(), "Route", { stops: Array.from({ length: below(3) }, () => [below(2), 0]) }),
    () => set(id(), `Spin${["", "#second"][below(2)]}`, { speed: below(9) }),
    () => unset(id(), ["Spin", "Spin#second", "Route"][below(3)]),
    () => set("cart.scene.json:wheel", "Spin/speed", below(9)),
  ];
  const possible = (error) => assert.ok([-32602, -32001].includes(error.code), error);
  for (let round = 0; round < 6; round++) {
    for (let step = 0; step < 40; step++) {
      if (step === 30 && round % 2) relay.port = server.port;
      await edit(tool, edits[below(edits.length)]()).catch(possible);
    }
    const { entities } = await tool.call("world.query", { all: ["Health"], includeDisabled: true });
    await edit(tool, ...entities.map(({ guid }) => set(guid, "Health/hp", 1)));
    const [{ rejected }] = await settled(server, game);
    assert.equal(rejected, 0);
    await assertMatches(server, game);
  }
  for (const kind of [/#second$/, /\/wheel$/])
    assert.ok(game.calls.some(({ guid }) => kind.test(guid)));
  assert.ok(game.calls.some(({ rejected }) => rejected));

  await tool.call("game.attach", { name: "spawner", includePrefab: true, any: ["Prefab"] });
  const { changes } = await tool.notification("game.batch");
  assert.deepEqual(changes.map(({ guid }) => guid).sort(), [
    "cart.scene.json:cart",
    "cart.scene.json:wheel",
  ]);
});

test("a game keeps its scene while the past is played back", async (t) => {
  const server = await serve(t, { objects: [{ id: "ship" }] });
  await server.call("record.start", { path: "past.jsonl" });
  await server.call("play.step", { ticks: 2 });
  await server.call("record.stop");
  await edit(server, { op: "create", id: "rock" });
  const game = await startProbe(t, { url: server.url });
  await settled(server, game);
  game.take();

  await server.call("playback.open", { path: "past.jsonl" });
  const late = await startProbe(t, { url: server.url, types });
  await until(async () => (await listed(server)).length === 2);
  await server.call("playback.close");
  await late.logged(/attached to/);
  await edit(server, set("rock", "Health", {}));
  await settled(server, game, late);
  assert.deepEqual(game.take(), ["changed rock Health"]);
  await assertMatches(server, late);
});
