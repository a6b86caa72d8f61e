// The project's own checks must be able to fail.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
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
