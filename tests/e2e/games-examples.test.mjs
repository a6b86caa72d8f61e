// What a developer starts from: the guide's program, and examples/attached, built by its own
// Makefile and run with SDL's dummy video driver.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { buildCoins, CLIENT, execute, startCoins } from "./support/games.mjs";
import { serve } from "./support/livelink.mjs";
import { makeProject, REPOSITORY } from "./support/project.mjs";

let folder;
before(async () => {
  folder = await buildCoins(["coins", "shipping"]);
});

test("the example's level is its scene, and is edited as it runs", async (t) => {
  const server = await serve(t, { folder, path: "coins.scene.json" });
  const level = join(folder, "level.txt");
  const shipped = readFileSync(level, "utf8");
  writeFileSync(level, "");
  await execute(join(folder, "coins"), ["--export", server.url], { cwd: folder });
  assert.equal(readFileSync(level, "utf8"), shipped);
  assert.equal((await server.call("scene.info")).unsaved, false, "the scene has the game's types");

  // A coin that only the level file has: it must be gone, or the player would be given 100.
  writeFileSync(level, `${shipped}Coin ghost -7 -2 1 1 1 1 1 0 0 100\n`);
  startCoins(t, folder, server.url);
  const tool = await server.connect();
  await tool.call("game.subscribe", { entities: ["player", "guard-1"] });
  const reports = (guid, path, matches) =>
    tool.notification("game.changed", ({ games }) =>
      matches(games[0]?.values[guid]?.[`/components/${path}`]),
    );
  const set = (id, path, value) =>
    tool.call("scene.edit", { ops: [{ op: "set", id, path: `/components/${path}`, value }] });

  await reports("guard-1", "Translation/value/0", (x) => x > 0);
  await set("player", "Transform/position", [-7, 0, -2]);
  await set("coin-6", "Transform/position", [-7, 0, -2]);
  await reports("player", "Player/score", (score) => score === 5);
  await set("player", "Player/speed", 50);
  const { games } = await tool.notification("game.changed", ({ games }) => games[0]?.rejected);
  assert.match(games[0].rejections[0].reason, /passes through walls/);
});

test("one macro leaves nothing of the client in a shipping build", async () => {
  const traces = async (program) =>
    (await execute("nm", [join(folder, program)])).stdout.match(/cJSON|\bsocket\b|pthread_create/);
  assert.ok(await traces("coins"));
  assert.equal(await traces("coins-shipping"), null);
});

test("C++ can use the client, compiled in or out", async () => {
  const source = `#include "livelink_client.h"
    int main() {
      ll_client_desc desc = {};
      desc.url = "ftp://nowhere";
      desc.changed = [](void *, const ll_client_change *c) { return ll_client_text(c, "A/b", nullptr); };
      ll_client *client = ll_client_attach(&desc);
      ll_client_poll(client);
      return client != nullptr;
    }`;
  const cwd = makeProject({ "game.cpp": source });
  const strict = [
    "-std=c++11",
    "-Wall",
    "-Wextra",
    "-Wpedantic",
    "-Werror",
    `-I${CLIENT}`,
    "game.cpp",
  ];
  await execute("cc", ["-c", join(CLIENT, "livelink_client.c")], { cwd });
  await execute("c++", [...strict, "livelink_client.o", "-lcjson", "-pthread"], { cwd });
  assert.match((await execute("./a.out", { cwd })).stderr, /^livelink: the url must start/);
  await execute("c++", [...strict, "-DLL_CLIENT_DISABLED"], { cwd });
  assert.equal((await execute("./a.out", { cwd })).stderr, "");
});

test("the guide's program works as it is printed", async (t) => {
  const guide = readFileSync(join(REPOSITORY, "docs/attached-games.md"), "utf8");
  const cwd = makeProject({ "game.c": /```c\n(.*?)```/s.exec(guide)[1] });
  const sources = ["game.c", join(CLIENT, "livelink_client.c")];
  await execute("cc", ["-Wall", "-Werror", `-I${CLIENT}`, ...sources, "-lcjson", "-pthread"], {
    cwd,
  });
  const server = await serve(t);
  const game = spawn("./a.out", [server.url], { cwd, stdio: "ignore" });
  t.after(() => game.kill());

  const tool = await server.connect();
  await tool.call("game.subscribe", { entities: ["orc"] });
  await tool.notification("game.changed", ({ games }) => games.length);
  const components = { Enemy: {}, Transform: { position: [500, 0, 0] } };
  await tool.call("scene.edit", { ops: [{ op: "create", id: "orc", components }] });
  await tool.notification(
    "game.changed",
    ({ games }) => games[0]?.values.orc?.["/components/Translation/value/0"] > 500,
  );
});
