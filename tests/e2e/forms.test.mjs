// Each text format, in the forms that people and their tools save it in. A form gives the result of
// the clean file, or else a message with the cause and the place.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { SQUARE, square } from "./support/gltf.mjs";
import { run } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, REPOSITORY, scene } from "./support/project.mjs";
import { file, object } from "./support/unity.mjs";

const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;
const placed = { Transform: { position: [7.25, 0, 0] } };
const model = (uri) => ({
  ...square(uri),
  scenes: [{ nodes: [0] }],
  nodes: [{ name: "船", translation: [7.25, 0, 0] }],
});

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed);
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value).map(([key, each]) => [key, reversed(each)]);
  return Object.fromEntries(entries.reverse());
}

const eachLine = (change) => (text) => text.replace(/.+/g, change);
const JSON_FILE = {
  command: "convert",
  number: "7.25",
  reorder: (text) => pretty(reversed(JSON.parse(text))),
  minify: (text) => JSON.stringify(JSON.parse(text)),
};

/** `number` and `key` each occur in `text`, where they matter. `reads` lists faults that are none. */
const FORMATS = {
  scene: {
    ...JSON_FILE,
    extension: ".scene.json",
    text: pretty(scene([{ id: "ship", name: "船", components: placed }])),
    key: "position",
    newer: (text) => text.replace('"livelink": 1', '"livelink": 2'),
  },
  glTF: {
    ...JSON_FILE,
    extension: ".gltf",
    text: pretty(model(`data:;base64,${SQUARE.toString("base64")}`)),
    key: "translation",
    newer: (text) => text.replace('"2.0"', '"3.0"'),
  },
  Unity: {
    command: "convert",
    extension: ".unity",
    text: file(object(10, "船", { position: [7.25, 0, 0] })),
    number: "7.25",
    key: "m_LocalPosition",
    reorder: (text) => text.replace(/\{x: (.*), y: (.*), z: (.*)\}/, "{z: $3, y: $2, x: $1}"),
    minify: (text) => text.replaceAll(", ", ",").trimEnd(),
    newer: (text) => text.replace("  m_LocalPosition", "  serializedVersion: 99\n$&"),
    comment: "# note\n",
    reads: [
      "a comment",
      "a trailing comma",
      "a number in quotes",
      "a key in capitals",
      "a newer version",
    ],
  },
  recording: {
    command: "replay",
    extension: ".jsonl",
    text: readFileSync(join(REPOSITORY, "tests/fixtures/recording-1.jsonl"), "utf8"),
    number: /(?<="position":)30/,
    key: "ops",
    reorder: eachLine((line) => JSON.stringify(reversed(JSON.parse(line)))),
    minify: (text) => text.trimEnd(),
    newer: (text) => text.replace(/(?<="format":)1/, "2"),
  },
};

const HARMLESS = {
  "a BOM": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "another key order": (text, { reorder }) => reorder(text),
  "minified text": (text, { minify }) => minify(text),
};

const beforeLine2 = (text, line) => text.replace("\n", `\n${line}`);
const beforeLineOf = (text, key, line) => text.replace(new RegExp(`^.*${key}`, "m"), `${line}$&`);
const FAULTS = {
  "UTF-16": [(text) => Buffer.from(`\ufeff${text}`, "utf16le"), /UTF-16/],
  "UTF-16 without a BOM": [(text) => Buffer.from(text, "utf16le").swap16(), /UTF-16/],
  "a comment": [(text, { comment = "// note\n" }) => beforeLine2(text, comment), /no comments/],
  "a trailing comma": [(text) => text.replace(/(?<=[\d"\]])\s*\}/, ",$&"), /trailing comma/],
  NaN: [(text, { number }) => text.replace(number, "NaN"), /NaN|not a number/],
  "a number in quotes": [(text, { number }) => text.replace(number, '"$&"'), /number/],
  "a conflict marker": [(text, { key }) => beforeLineOf(text, key, "<<<<<<< a\n"), /conflict/],
  "no content": [() => "", /empty/],
  "a key in capitals": [
    (text, { key }) => text.replace(new RegExp(`\\b${key}\\b`), key.toUpperCase()),
    /did you mean|lower case/,
  ],
  "a newer version": [(text, { newer }) => newer(text), /newer|glTF 3/],
};

for (const [name, format] of Object.entries(FORMATS)) {
  const { command, extension, text, reads = [] } = format;
  const read = (content, path = `a${extension}`, given = path) =>
    run([command, given], { cwd: makeProject({ [path]: content }) });
  const clean = await read(text);
  // Without a .meta file, a Unity object's id ends in a hash of its file's path.
  const plain = (stdout) => stdout.replace(/(?<="guid":"10)-\w+/, "");
  const assertAsClean = ({ status, stdout, stderr }) =>
    assert.deepEqual([status, plain(stdout), stderr], [0, plain(clean.stdout), ""]);
  const changed = (change) => {
    const content = change(text, format);
    assert.notEqual(content, text);
    return content;
  };

  for (const [form, change] of Object.entries(HARMLESS)) {
    test(`${name} with ${form} is read alike`, async () =>
      assertAsClean(await read(changed(change))));
  }
  test(`${name} is read alike under any name`, async () => {
    assertAsClean(await read(text, `a${extension.toUpperCase()}`));
    assertAsClean(await read(text, `Уровни и 地図/a${extension}`));
    assertAsClean(await read(text, `my levels/a${extension}`, `my levels\\a${extension}`));
  });
  test(`${name} that is asked for in the wrong letter case is named`, async () => {
    const { status, stderr } = await read(text, `Levels/A${extension}`, `levels/a${extension}`);
    assert.equal(status, 1);
    assert.match(stderr, new RegExp(`Levels/A${extension}.*letter case`));
  });
  for (const [form, [change, cause]] of Object.entries(FAULTS)) {
    test(`${name} with ${form} is ${reads.includes(form) ? "read alike" : "explained"}`, async () => {
      const result = await read(changed(change));
      if (reads.includes(form)) return assertAsClean(result);
      assert.match(result.stderr, new RegExp(`^a${extension}:\\d+:.*(${cause.source})`, "m"));
    });
  }
}

test("one file may name another with spaces, backslashes and other scripts", async () => {
  const hlod = { Hlod: { levels: [{ height: 0, root: "model" }] } };
  const mergedFrom = async (prefab, uri) => {
    const cwd = makeProject({
      [MAIN_SCENE]: scene([
        { id: "all", components: hlod },
        { id: "model", parent: "all", prefab },
      ]),
      "my 模型/Ship.GLTF": { ...model(uri), nodes: [{ mesh: 0 }] },
      "my 模型/дані 1/a.bin": SQUARE,
    });
    const { stdout, stderr } = await run(["convert", MAIN_SCENE], { cwd });
    const merged = JSON.parse(stdout).entities.find(({ components }) => components.MergedMesh);
    return { stderr, positions: merged?.components.MergedMesh.positions };
  };
  const clean = await mergedFrom("my 模型/Ship.GLTF", encodeURI("дані 1/a.bin"));
  assert.ok(clean.positions && !clean.stderr, clean.stderr);
  assert.deepEqual(await mergedFrom(".\\my 模型\\Ship.GLTF", "дані 1\\a.bin"), clean);
  const { stderr } = await mergedFrom("my 模型/Ship.GLTF", "дані 1/A.bin");
  assert.match(stderr, /дані 1\/a\.bin.*letter case/);
});

test("a prefab that is named in the wrong letter case is pointed out", async () => {
  const cwd = makeProject({ "Parts/Gun.scene.json": scene([{ id: "gun" }]) });
  writeFileSync(
    join(cwd, MAIN_SCENE),
    pretty(scene([{ id: "a", prefab: "parts/gun.scene.json" }])),
  );
  const { stdout, stderr } = await run(["check", MAIN_SCENE], { cwd });
  assert.match(
    stdout + stderr,
    /^main\.scene\.json:6:\d+: .*Parts\/Gun\.scene\.json.*letter case/m,
  );
});
