// Runs cmocka binaries and Node and Python tests, prints what failed, and ends with the totals.
// A program that crashes, times out, stops early or runs no test counts as a failure.
// TEST_TIMES=1 prints how long each took.
import { spawn } from "node:child_process";
import { cpus } from "node:os";
import { resolve } from "node:path";

const TIMEOUT_SECONDS = Number(process.env.TEST_TIMEOUT ?? 300);
const REPORTER = new URL("test-reporter.mjs", import.meta.url).href;
const RESULT = /^(not )?ok \d+/;
const PLAN = /^1\.\.(\d+)/;

const totals = { passed: 0, failed: 0, skipped: 0 };
/** @type {Set<number>} */
const running = new Set();

/**
 * Each program leads a process group, so that the servers it started end with it.
 * @param {number} pid
 */
function endGroup(pid) {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // Nothing was left of it.
  }
}

/** @param {string} file */
function commandFor(file) {
  if (file.endsWith(".mjs")) return [process.execPath, `--test-reporter=${REPORTER}`, file];
  return file.endsWith(".py") ? [process.env.PYTHON ?? "python3", "-B", file] : [resolve(file)];
}

/**
 * @param {string} file
 * @returns {Promise<{output: string, fault: string}>} `fault` is empty after a clean exit.
 */
function execute(file) {
  const [command, ...args] = commandFor(file);
  const child = spawn(command, args, {
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
    env: { UBSAN_OPTIONS: "print_stacktrace=1", ...process.env, CMOCKA_MESSAGE_OUTPUT: "TAP" },
  });
  const streams = { stdout: "", stderr: "" };
  for (const name of Object.keys(streams)) {
    child[name].setEncoding("utf8").on("data", (text) => {
      streams[name] += text;
    });
  }
  let fault = "";
  const timer = setTimeout(() => {
    fault = `timed out after ${TIMEOUT_SECONDS} s`;
    endGroup(child.pid);
  }, TIMEOUT_SECONDS * 1000);
  running.add(child.pid);
  child.on("error", (error) => {
    fault = error.message;
  });
  child.on("exit", () => endGroup(child.pid));
  return new Promise((done) => {
    child.on("close", (status, signal) => {
      clearTimeout(timer);
      running.delete(child.pid);
      if (!fault && status !== 0) fault = signal ? `ended by ${signal}` : `exit status ${status}`;
      done({ output: `${streams.stdout}\n${streams.stderr}`, fault });
    });
  });
}

/** @param {string} file */
async function run(file) {
  const started = performance.now();
  const { output, fault } = await execute(file);
  if (process.env.TEST_TIMES) {
    console.log(`${((performance.now() - started) / 1000).toFixed(1).padStart(6)} s  ${file}`);
  }
  const lines = output.split("\n").filter(Boolean);
  const results = lines.filter((line) => RESULT.test(line));
  const planned = lines.reduce((sum, line) => sum + Number(PLAN.exec(line)?.[1] ?? 0), 0);
  const counted = results.filter((line) => !line.includes("# SKIP"));
  const failed = counted.filter((line) => line.startsWith("not ")).length;
  const incomplete = planned === 0 || results.length < planned;

  totals.passed += counted.length - failed;
  totals.skipped += results.length - counted.length;
  if (!failed && !fault && !incomplete) return;
  totals.failed += Math.max(failed, 1);
  console.log(
    `FAILED ${file}: ${fault || (failed ? `${failed} failed` : "did not run its tests")}`,
  );
  for (const line of lines) {
    if (!/^ok \d/.test(line) && !PLAN.test(line)) console.log(`    ${line}`);
  }
}

/**
 * @param {string[]} files
 * @param {number} width How many run at once.
 */
async function runAll(files, width) {
  const worker = async () => {
    while (files.length) await run(files.shift());
  };
  await Promise.all(Array.from({ length: width }, worker));
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    running.forEach(endGroup);
    process.exit(1);
  });
}

const files = process.argv.slice(2);
// A browser that draws in software takes every core by itself.
const inBrowser = files.filter((file) => file.includes("browser/"));
const others = files.filter((file) => !inBrowser.includes(file));
await runAll(others, Math.max(1, Math.min(cpus().length, 8)));
await runAll(inBrowser, 1);

const { passed, failed, skipped } = totals;
console.log(`${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}`);
process.exitCode = failed || !passed ? 1 : 0;
