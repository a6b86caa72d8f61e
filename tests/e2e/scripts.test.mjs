// The project's own scripts: its checks must be able to fail, and its set-up must work.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { makeProject, REPOSITORY } from "./support/project.mjs";

function script(name, args, options) {
  const path = join(REPOSITORY, ".scripts", name);
  return spawnSync(process.execPath, [path, ...args], { encoding: "utf8", ...options });
}

function checkInclude(file, header) {
  return script("check-includes.mjs", [makeProject({ [file]: `\n#include ${header}\n` })]);
}

test("includes that point the right way pass", () => {
  for (const [file, header] of [
    ["server/a.c", "<uv.h>"],
    ["protocol/a.c", '"diff/link.h"'],
    ["world/features/motion/a.c", '"world/features/motion/private.h"'],
    ["world/features/motion/a.c", '"world/features/transform/transform.h"'],
  ]) {
    const { status, stdout } = checkInclude(file, header);
    assert.deepEqual([status, stdout], [0, ""]);
  }
});

test("includes that point the wrong way are named", () => {
  for (const [file, header] of [
    ["protocol/a.c", '"server/server.h"'],
    ["protocol/a.c", "<sys/socket.h>"],
    ["diff/a.h", "<protocol/service.h>"],
    ["diff/a.c", "<uv.h>"],
    ["world/base/a.c", '"world/schema/schema.h"'],
    ["world/base/a.c", '"world/base/../ecs/world.h"'],
    ["world/schema/a.c", '"livelink/world.h"'],
    ["world/ecs/a.c", '"world/scene/scene.h"'],
    ["world/scene/a.c", '"world/ecs/world.h"'],
    ["world/import/a.c", '"livelink/world.h"'],
    ["world/convert/a.c", '"world/ecs/world.h"'],
    ["world/features/motion/a.c", '"world/base/map.h"'],
    ["world/features/motion/a.c", '"world/features/transform/private.h"'],
    ["world/new/a.c", '"livelink/base.h"'],
  ]) {
    const { status, stdout } = checkInclude(file, header);
    assert.equal(status, 1, `${file} ${header}`);
    assert.ok(stdout.startsWith(`${file}:2: must not include`), stdout);
  }
});

test("the test runner counts failures, crashes, hangs and empty files", () => {
  const start = 'import { test } from "node:test";';
  const files = {
    "mixed.mjs": `${start} test("a", () => {}); test.skip("b"); test("c", () => { throw 1; });`,
    "crash.mjs": 'process.kill(process.pid, "SIGKILL");',
    "hang.mjs": "setInterval(() => {}, 1000);",
    "empty.mjs": "",
  };
  const options = { cwd: makeProject(files), env: { TEST_TIMEOUT: "5" } };
  const { status, stdout } = script("run-tests.mjs", Object.keys(files), options);
  assert.equal(status, 1);
  assert.ok(stdout.endsWith("\n1 passed, 4 failed, 1 skipped\n"), stdout);
});

/** Makes llhttp on a pretend machine that lacks it until a pretend apt-get has run. */
function makeWithoutLlhttp(...variables) {
  const tools = {
    id: "echo 1000",
    sudo: 'echo sudo >> "$MACHINE/log"; exec "$@"',
    "pkg-config": "exit 1",
    "apt-cache": "",
    "apt-get": `echo "apt-get $*" >> "$MACHINE/log"
      [ "$1" = update ] || for name in api http llhttp; do echo "int $name;" > "$MACHINE/$name.c"; done`,
  };
  const scripts = Object.entries(tools).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`]);
  const machine = makeProject({ ...Object.fromEntries(scripts), log: "" });
  for (const name of Object.keys(tools)) chmodSync(join(machine, name), 0o755);
  const places = [`BUILD=${machine}`, `LLHTTP_SOURCE_DIR=${machine}`];
  const result = spawnSync("make", ["-j2", ...places, ...variables, `${machine}/llhttp/ready`], {
    cwd: REPOSITORY,
    encoding: "utf8",
    env: {
      ...process.env,
      MAKEFLAGS: "",
      PATH: `${machine}:${process.env.PATH}`,
      MACHINE: machine,
    },
  });
  return { ...result, machine, log: readFileSync(join(machine, "log"), "utf8") };
}

test("make says what it will install, installs it, and goes on to use it", () => {
  const { status, stderr, log, machine } = makeWithoutLlhttp("AUTO_INSTALL=1");
  assert.equal(status, 0, stderr);
  assert.match(stderr, /Installing with sudo apt-get .*llhttp/);
  assert.match(log, /^sudo\napt-get update.*\nsudo\napt-get install .* node-llhttp\n$/);
  assert.ok(existsSync(join(machine, "llhttp/api.o")));
});

test("AUTO_INSTALL=0 only lists what is missing", () => {
  const { status, stderr, log } = makeWithoutLlhttp("AUTO_INSTALL=0");
  assert.notEqual(status, 0);
  assert.match(stderr, /Missing packages.*llhttp/);
  assert.equal(log, "");
});
