// Real games for tests: the probe, the SDL2 example, and a relay that stands for the network.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { makeProject, REPOSITORY } from "./project.mjs";
import { until, within } from "./wait.mjs";

export const execute = promisify(execFile);
export const CLIENT = join(REPOSITORY, "protocol/clients/c");

let probe;

async function buildProbe() {
  const program = join(makeProject(), "probe-game");
  const sources = [
    join(REPOSITORY, "tests/e2e/support/probe-game.c"),
    `${CLIENT}/livelink_client.c`,
  ];
  const options = "-std=c11 -D_POSIX_C_SOURCE=200809L -Wall -Wextra -Wpedantic -Werror -g -pthread";
  const checks = "-fsanitize=address,undefined -fno-sanitize-recover=all -Wl,--wrap=getaddrinfo";
  const words = `${options} ${checks}`.split(" ");
  await execute("cc", [...words, `-I${CLIENT}`, ...sources, "-lcjson", "-o", program]);
  return program;
}

/** Runs a program until `t` ends or `stop` is called; it must then exit cleanly. */
function launch(t, program, args, options, end) {
  const child = spawn(program, args, options);
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  const closed = once(child, "close");
  const stop = async () => {
    child.kill("SIGCONT");
    end(child);
    const [status] = await within(closed, "the game to exit").finally(() => child.kill("SIGKILL"));
    assert.equal(status, 0, stderr);
  };
  t.after(stop);
  return { child, stop };
}

/**
 * Starts probe-game.c. `held` is what it has accepted, by GUID, and `calls` the callbacks since
 * the last `take`, which spells each as "changed ship Health/hp".
 */
export async function startProbe(t, { types, ...options }) {
  probe ??= buildProbe();
  options.types = typeof types === "string" ? types : JSON.stringify(types);
  const { child, stop } = launch(t, await probe, [JSON.stringify(options)], {}, ({ stdin }) =>
    stdin.destroy(),
  );
  const [held, calls, others] = [{}, [], []];
  createInterface({ input: child.stdout }).on("line", (text) => {
    const line = JSON.parse(text);
    const { call, guid, name, components, rejected } = line;
    (guid ? calls : others).push(line);
    if (!guid || rejected) return;
    if (call === "created") assert.ok(!(guid in held), `${guid} was created twice`);
    if (call === "destroyed") delete held[guid];
    else held[guid] = { guid, name, components };
  });
  const next = (call, pattern = /^/) =>
    until(() => {
      const at = others.findIndex((line) => line.call === call && pattern.test(line.message ?? ""));
      return at >= 0 && others.splice(0, at + 1).at(-1);
    }, `the game's ${call} ${pattern}`);
  /** Resolves once it has run another frame, and all that it printed before has been read. */
  const frame = () => {
    child.stdin.write("?");
    return next("frame");
  };
  return {
    held,
    calls,
    next,
    frame,
    stop,
    logged: (pattern) => next("log", pattern),
    take: () =>
      calls.splice(0).map(({ call, guid, path }) => `${call} ${guid} ${path ?? ""}`.trim()),
    pause: () => child.kill("SIGSTOP"),
    resume: () => child.kill("SIGCONT"),
  };
}

/**
 * One address for servers that come and go: set `port` to a server's, or to 0 to cut the line.
 * `heads` has the handshakes that it has passed on.
 */
export async function startRelay(t, port) {
  const sockets = new Set();
  const relay = {
    heads: [],
    set port(next) {
      port = next;
      for (const socket of sockets) socket.destroy();
    },
  };
  const keep = (socket) => {
    sockets.add(socket);
    return socket.setNoDelay().on("error", () => {});
  };
  const listener = net.createServer((near) => {
    keep(near).once("data", (head) => {
      if (!port) return near.destroy();
      relay.heads.push(`${head}`);
      const far = keep(net.connect(port, "127.0.0.1"));
      far.write(`${head}`.replace(/Host: \S+/, `Host: 127.0.0.1:${port}`));
      near.pipe(far).pipe(near);
      far.on("close", () => near.destroy());
    });
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  relay.url = `http://127.0.0.1:${listener.address().port}/`;
  t.after(() => {
    relay.port = 0;
    listener.close();
  });
  return relay;
}

/** Builds a copy of examples/attached by its own Makefile, and returns the copy's folder. */
export async function buildCoins(goals = ["coins"]) {
  const folder = makeProject();
  const filter = (path) => !/\/(coins|coins-shipping|\.livelink)$/.test(path);
  cpSync(join(REPOSITORY, "examples/attached"), folder, { recursive: true, filter });
  const env = { ...process.env, MAKEFLAGS: "" };
  await execute("make", [...goals, `CLIENT=${CLIENT}`, "CFLAGS=-Werror"], { cwd: folder, env });
  return folder;
}

export function startCoins(t, folder, url, { program = "coins", env } = {}) {
  const options = { cwd: folder, env: { ...process.env, SDL_VIDEODRIVER: "dummy", ...env } };
  return launch(t, join(folder, program), [url], options, (child) => child.kill("SIGTERM"));
}
