// The files that are written from the binary's descriptions of itself.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { generatedFiles } from "../../.scripts/generate/index.mjs";
import { REPOSITORY } from "./support/project.mjs";

test("the scene schema and the clients' types are current", async () => {
  const stale = Object.entries(await generatedFiles())
    .filter(([path, text]) => readFileSync(join(REPOSITORY, path), "utf8") !== text)
    .map(([path]) => path);
  assert.ok(!stale.length, `Run \`make generated\`, and commit ${stale.join(", ")}`);
});
