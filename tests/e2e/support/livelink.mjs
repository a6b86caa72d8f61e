// Runs the real binary: LIVELINK_BINARY, or else build/livelink.
//
//   const server = await serve(t, { objects: [{ id: "ship" }] });
//   const client = await server.connect();
//   await client.call("scene.get", { id: "ship" });
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client, call, exchange, post, request } from "./client.mjs";
import { bearer } from "./credentials.mjs";
import { learnProtocol } from "./openrpc.mjs";
import { MAIN_SCENE, makeProject, REPOSITORY, scene } from "./project.mjs";
import { until, within } from "./wait.mjs";

export const BINARY = resolve(process.env.LIVELINK_BINARY ?? join(REPOSITORY, "build/livelink"));

const SANITIZER_REPORT = /\w+Sanitizer|runtime error:/;

// The user's own tokens and certificates stay out of the tests.
const OWN_ENV = { LIVELINK_TOKEN: "", LIVELINK_READ_TOKEN: "", XDG_STATE_HOME: makeProject() };

const running = new Set();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

/** `output` fills as the process prints; `ended` resolves to it, with the exit status added. */
export function launch(args, { cwd, input, env } = {}) {
  const child = spawn(BINARY, args, { cwd, env: { ...process.env, ...OWN_ENV, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  running.add(child);
  const ended = once(child, "close").then(([status, signal]) => {
    running.delete(child);
    return Object.assign(output, { status, signal });
  });
  return { child, output, ended };
}

/** Waits for the end, and fails on a hang, a crash or a sanitizer's report. */
export async function finish({ child, ended }) {
  const result = await within(ended, "livelink to exit").finally(() => child.kill("SIGKILL"));
  assert.ok(!SANITIZER_REPORT.test(result.stderr), result.stderr);
  assert.equal(result.signal, null, `livelink ended by ${result.signal}\n${result.stderr}`);
  return result;
}

/** Runs a subcommand to its end, with `{cwd, input}`. Gives `{status, stdout, stderr}`. */
export function run(args, options) {
  return finish(launch(args, options));
}

/**
 * Starts `livelink serve` on a free port; call `stop` when done. All options may be left out:
 * - `objects` and `types` make main.scene.json, and `files` adds to it or replaces it;
 * - `folder` is a project that exists, in place of those;
 * - `path` is the scene to serve, `args` are further arguments, and `env` adds variables;
 * - `token` and `ca` (a file) are for the test's own calls, if they are not printed or in `env`.
 *
 * Its methods show the token for editing, unless they are given other headers.
 */
export async function startServer({
  objects,
  types,
  files,
  folder,
  path,
  args = [],
  env,
  token,
  ca,
} = {}) {
  folder ??= makeProject({ [MAIN_SCENE]: scene(objects, { types }), ...files });
  const launched = launch(["serve", path ?? MAIN_SCENE, "--port", "0", ...args], {
    cwd: folder,
    env,
  });
  const { child, output } = launched;
  const url = await until(() => {
    assert.ok(running.has(child), `livelink did not start:\n${output.stderr}`);
    return /^listening on (\S+)\n/.exec(output.stdout)?.[1];
  }, "livelink to listen");
  const printed = (label) => new RegExp(`^${label}: +(.+)$`, "m").exec(output.stdout)?.[1];
  token ??= env?.LIVELINK_TOKEN ?? printed("to edit")?.split("#token=")[1];
  ca ??= printed("certificate");
  const own = { headers: token ? bearer(token) : {}, ca: ca && readFileSync(ca) };
  await learnProtocol(() => exchange(url, "rpc.discover", undefined, own));

  let stopped;
  const stop = async (signal) => {
    child.kill(signal);
    const result = await finish(launched);
    assert.equal(result.status, 0, `livelink exited with ${result.status}\n${result.stderr}`);
    return result;
  };
  return {
    url,
    port: Number(new URL(url).port),
    pid: child.pid,
    folder,
    output,
    /** What follows "LABEL:" in its output. */
    printed,
    token,
    connect: (options) => Client.connect(url, { ...own, ...options }),
    call: (method, params) => call(url, method, params, own),
    post: (message, headers = own.headers) => post(url, message, { ...own, headers }),
    request: (target, options) => request(url, target, { ...own, ...options }),
    /** Ends it as a crash would. */
    kill: () => {
      child.kill("SIGKILL");
      stopped ??= within(launched.ended, "livelink to be killed");
      return stopped;
    },
    /** Fails unless the server exits cleanly. It may be called again. */
    stop: (signal = "SIGTERM") => (stopped ??= stop(signal)),
  };
}

/** As `startServer`, and stops the server when the test `t` ends. */
export async function serve(t, options) {
  const server = await startServer(options);
  t.after(() => server.stop());
  return server;
}
