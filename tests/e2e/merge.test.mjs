// `livelink diff`, and `livelink merge` alone and as git's merge driver.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BINARY, run } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, scene } from "./support/project.mjs";

const ship = (position) => ({ id: "ship", components: { Transform: { position } } });
const enemy = { id: "e", prefab: "nowhere.scene.json" };
const pretty = (objects) => `${JSON.stringify(scene(objects), null, 2)}\n`;

test("diff lists objects and fields, and ignores layout", async () => {
  const before = [ship([0, 0, 0]), enemy];
  const cwd = makeProject({
    a: scene(before),
    same: `\uFEFF${JSON.stringify(scene(before))}\r\n`,
    b: scene([ship([0, 2, 0]), { id: "new", name: "门\u001b" }]),
  });
  const same = await run(["diff", "a", "same", "--exit-code"], { cwd });
  assert.deepEqual([same.status, same.stdout], [0, ""]);
  const { status, stdout } = await run(["diff", "a", "b"], { cwd });
  assert.equal(status, 0);
  assert.deepEqual(stdout.trimEnd().split("\n"), [
    '- e: {"id": "e", "prefab": "nowhere.scene.json"}',
    "~ ship /components/Transform/position/1: 0 -> 2",
    '+ new: {"id": "new", "name": "门\\u001b"}',
  ]);
  const json = await run(["diff", "a", "b", "--json", "--exit-code"], { cwd });
  assert.equal(json.status, 1);
  assert.deepEqual(JSON.parse(json.stdout.split("\n")[1]), {
    id: "ship",
    path: "/components/Transform/position/1",
    old: 0,
    new: 2,
  });
});

test("merge leaves OURS alone if a side is broken", async () => {
  const cwd = makeProject({ base: "", ours: pretty([enemy]), theirs: '{"livelink": 1,\n<<<' });
  const { status, stderr } = await run(["merge", "base", "ours", "theirs"], { cwd });
  assert.equal(status, 1);
  assert.match(stderr, /^theirs:2:1: .*THEIRS/);
  assert.equal(readFileSync(join(cwd, "ours"), "utf8"), pretty([enemy]));
});

/** Has git merge two branches. Without `base`, each adds the file. */
function gitMerge(base, ours, theirs) {
  const cwd = makeProject({ ".gitattributes": "*.scene.json merge=livelink\n" });
  const git = (...args) => spawnSync("git", args, { cwd, encoding: "utf8" });
  const commit = (objects) => {
    if (objects) writeFileSync(join(cwd, MAIN_SCENE), pretty(objects));
    git("add", ".");
    assert.equal(git("commit", "-m", "Edit").status, 0);
  };
  git("init", "-b", "ours");
  git("config", "user.name", "test");
  git("config", "user.email", "test@localhost");
  git("config", "merge.livelink.driver", `"${BINARY}" merge %O %A %B`);
  commit(base);
  git("checkout", "-b", "theirs");
  commit(theirs);
  git("checkout", "ours");
  commit(ours);
  const { status, stdout } = git("merge", "--no-edit", "theirs");
  return { status, stdout, text: readFileSync(join(cwd, MAIN_SCENE), "utf8") };
}

test("git merges axes of one vector, and objects added at one place", () => {
  const { status, text } = gitMerge(
    [ship([0, 0, 0]), enemy],
    [ship([1, 0, 0]), enemy, { id: "x" }],
    [ship([0, 2, 0]), enemy, { id: "y" }],
  );
  assert.equal(status, 0);
  assert.equal(text, pretty([ship([1, 2, 0]), enemy, { id: "x" }, { id: "y" }]));
});

test("git merges a scene that both branches added", () => {
  const { status, text } = gitMerge(undefined, [enemy, { id: "x" }], [enemy, { id: "y" }]);
  assert.equal(status, 0);
  assert.equal(text, pretty([enemy, { id: "x" }, { id: "y" }]));
});

test("git stops at a clash, which is listed, in a file that is still a scene", () => {
  const { status, stdout, text } = gitMerge(
    [ship([0, 0, 0])],
    [ship([1, 0, 0])],
    [ship([2, 3, 0])],
  );
  assert.equal(status, 1);
  assert.match(stdout, /conflict: ship \/components\/Transform\/position\/0: kept 1, not 2/);
  assert.equal(text, pretty([ship([1, 3, 0])]));
});
