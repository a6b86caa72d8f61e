// Running programs as a user would, apart from the make that runs the tests.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { makeProject } from "../../e2e/support/project.mjs";
import { until, within } from "../../e2e/support/wait.mjs";

const { MAKEFLAGS, MAKELEVEL, MFLAGS, PREFIX, DESTDIR, BUILD, ...inherited } = process.env;

/** Runs a shell line, and gives its stdout. It must succeed. */
export async function sh(line, { cwd, env } = {}) {
  const options = { cwd, env: { ...inherited, ...env }, maxBuffer: 1 << 26 };
  return (await promisify(execFile)("sh", ["-ec", line], options)).stdout;
}

export const lines = (text) => text.split("\n").filter(Boolean);

/** A PATH with every program of this machine but Node's. */
export function pathWithoutNode() {
  const isNode = (name) => ["node", "nodejs", "npm", "npx"].includes(name);
  const withoutNode = (folder) => {
    const names = readdirSync(folder);
    if (!names.some(isNode)) return folder;
    const copy = makeProject();
    for (const name of names) if (!isNode(name)) symlinkSync(join(folder, name), join(copy, name));
    return copy;
  };
  return process.env.PATH.split(":").filter(existsSync).map(withoutNode).join(":");
}

/** Starts a shell line that runs until the test ends, and waits for `ready` in its output. */
export async function start(t, line, { cwd, env, ready = /http:\/\/127\.0\.0\.1:\d+\// }) {
  const child = spawn("sh", ["-c", `exec ${line}`], { cwd, env: { ...inherited, ...env } });
  const program = { output: "" };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      program.output += text;
    });
  }
  const ended = once(child, "close");
  program.stop = async () => {
    child.kill();
    return (await within(ended, `${line} to end`))[0];
  };
  t.after(program.stop);
  program.url = await until(() => {
    assert.equal(child.exitCode, null, program.output);
    return !ready || ready.exec(program.output)?.[0];
  }, `${line} to start`);
  return program;
}
