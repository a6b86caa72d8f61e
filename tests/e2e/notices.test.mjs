// docs/notices.txt against what the build really bundles.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import test from "node:test";
import { BINARY, serve } from "./support/livelink.mjs";
import { REPOSITORY } from "./support/project.mjs";

const WEB = join(REPOSITORY, "web");
const notices = readFileSync(join(REPOSITORY, "docs/notices.txt"), "utf8");
const words = (text) => text.trim().replace(/\s+/g, " ");
const entries = notices
  .split(/^=+\n/m)
  .slice(1)
  .map((entry) => /^(?<name>.+)\n(?<where>.+)\n-+\n(?<licence>[\s\S]+)/.exec(entry).groups);

/** By the bundler's own list of its inputs: the lock file does not say what is imported. */
function bundledPackages() {
  const { metafile } = createRequire(join(WEB, "package.json"))("esbuild").buildSync({
    absWorkingDir: WEB,
    entryPoints: ["src/main.tsx"],
    outdir: "dist",
    bundle: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  return [...new Set(folders)].map((folder) => {
    const file = readdirSync(join(WEB, folder)).find((name) => /^(licen[cs]e|copying)/i.test(name));
    assert.ok(file, `${folder} has no licence file`);
    const licence = words(readFileSync(join(WEB, folder, file), "utf8"));
    return [folder.split("node_modules/").pop(), licence];
  });
}

test("the notices have each package in the inspector, with the licence that it comes with", () => {
  const listed = entries
    .filter(({ where }) => where === "In the inspector.")
    .map(({ name, licence }) => [name, words(licence)]);
  assert.ok(listed.length > 0);
  assert.deepEqual(Object.fromEntries(listed), Object.fromEntries(bundledPackages()));
});

test("the notices have each library whose sources are compiled into the binary", () => {
  const options = { encoding: "utf8", maxBuffer: 1 << 28 };
  const units = execFileSync("readelf", ["--debug-dump=info", "--dwarf-depth=1", BINARY], options);
  const sources = [...units.matchAll(/DW_AT_name .*: (\S+\.c)$/gm)].map((match) => match[1]);
  assert.ok(sources.includes("server/main.c"));
  for (const path of sources.filter((source) => source.startsWith("/"))) {
    assert.ok(
      entries.some(({ name }) => path.includes(name)),
      `${path} is compiled in, and has no notice`,
    );
  }
});

test("the binary carries the notices", async (t) => {
  const { headers, body } = await (await serve(t)).request("/notices.txt");
  assert.match(headers["content-type"], /^text\/plain/);
  assert.equal(String(body), notices);
});
