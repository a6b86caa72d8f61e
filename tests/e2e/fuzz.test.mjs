// The fuzz targets, without the fuzzer. Each file in tests/fuzz/found once broke a promise, and its
// name starts with what is right for it: accepted, or refused.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { promisify } from "node:util";
import { writeSeeds } from "../fuzz/seeds.mjs";
import { BINARY } from "./support/livelink.mjs";
import { makeProject, REPOSITORY } from "./support/project.mjs";

function replayAll(folder, what, verdictOf) {
  for (const target of readdirSync(folder).filter((name) => !name.startsWith("."))) {
    test(`${target}: ${what}`, async () => {
      const cwd = join(folder, target);
      const names = readdirSync(cwd);
      const program = join(dirname(BINARY), "fuzz-replay");
      const { stdout } = await promisify(execFile)(program, [target, ...names], { cwd });
      assert.equal(stdout, names.map((name) => `${name}: ${verdictOf(name)}\n`).join(""));
    });
  }
}

const seeds = makeProject();
await writeSeeds(seeds);
replayAll(seeds, "its seeds get past every check", () => "accepted");
replayAll(
  join(REPOSITORY, "tests/fuzz/found"),
  "what was found stays mended",
  (name) => name.split("-")[0],
);
