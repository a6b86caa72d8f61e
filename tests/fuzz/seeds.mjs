// Sound inputs for each fuzz target, made from the examples and fixtures by the real binary.
// Usage: seeds.mjs FOLDER, which gets a folder for each target.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { glb, SQUARE, square } from "../e2e/support/gltf.mjs";
import { run, startServer } from "../e2e/support/livelink.mjs";
import { MAIN_SCENE, makeProject, REPOSITORY } from "../e2e/support/project.mjs";
import { attached, unityProject } from "../e2e/support/unity.mjs";
import { FILES as TANKS } from "../e2e/support/unity-tanks.mjs";
import { CONVERSATIONS, MODEL, PROJECTS, UNITY_COMPONENTS } from "./samples.mjs";

const stored = (path) => readFileSync(join(REPOSITORY, path));
const bytesOf = (content) =>
  Buffer.from(typeof content === "string" || content.buffer ? content : JSON.stringify(content));

/** As bundle.h describes. */
function bundle(first, files = {}) {
  const rest = Object.entries(files).flatMap(([path, content]) => [`\n==> ${path} <==\n`, content]);
  return Buffer.concat([first, ...rest].map(bytesOf));
}

function ledBy(path, { [path]: first, ...files }) {
  return bundle(first, files);
}

function filesIn(folder, prefix = "") {
  const entries = readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    if (name.startsWith(".")) return [];
    if (statSync(path).isFile()) return [[prefix + name, readFileSync(path)]];
    return Object.entries(filesIn(path, `${prefix}${name}/`));
  });
  return Object.fromEntries(entries);
}

function example(name) {
  const { [`${name}.scene.json`]: main, ...files } = filesIn(join(REPOSITORY, "examples", name));
  return { [MAIN_SCENE]: main, ...files };
}

const mapValues = (object, make) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, make(value)]));
const lines = (calls) =>
  calls.map(([method, params], id) => JSON.stringify({ jsonrpc: "2.0", id, method, params }));

/** A short session's recording, and the journal that it leaves. */
async function session(files, calls) {
  const server = await startServer({ files });
  const client = await server.connect();
  await client.call("play.step", { ticks: 8 });
  await client.call("record.start", { path: "session.jsonl" });
  for (const [method, params] of [...calls, ["play.step", { ticks: 4 }], ["record.stop"]]) {
    await client.call(method, params);
  }
  await server.stop();
  const kept = filesIn(join(server.folder, ".livelink"));
  return {
    recording: readFileSync(join(server.folder, "session.jsonl"), "utf8"),
    journal: Object.entries(kept).find(([name]) => name.endsWith(".journal"))?.[1],
  };
}

async function baked(files) {
  const cwd = makeProject(files);
  const { status, stderr } = await run(["bake", MAIN_SCENE], { cwd });
  assert.equal(status, 0, stderr);
  const read = (path) => readFileSync(join(cwd, "baked", path));
  return bundle(read("main.baked"), filesIn(join(cwd, "baked/main.sections")));
}

/** Without a simulation that it knows, a replay checks no hashes, and so goes on after a change. */
const unchecked = (recording) => `${recording}`.replace(/"simulation":\d+/, '"simulation":0');

/** The fuzzer changes values and invents no keys, so each default is spelled out. */
async function spelledOut(projects) {
  const server = await startServer();
  const { types } = await server.call("schema.list");
  await server.stop();
  const defaults = (type) =>
    mapValues(types.find(({ name }) => name === type)?.fields ?? {}, (field) => field.default);
  const spell = ({ components = {}, ...rest }) => {
    const entries = Object.entries(components);
    const full = entries.map(([type, value]) => [type, { ...defaults(type), ...value }]);
    return { ...rest, components: Object.fromEntries(full) };
  };
  return mapValues(projects, (files) =>
    mapValues(files, ({ objects, ...rest }) => ({ ...rest, objects: objects.map(spell) })),
  );
}

async function addSessions(seeds, projects) {
  const { edits, live, prefabs, subscenes } = CONVERSATIONS;
  const calls = { yard: [...edits, ...live, ...prefabs], town: subscenes };
  for (const [name, files] of Object.entries(projects)) {
    const { recording, journal } = await session(files, calls[name] ?? []);
    const { world } = JSON.parse(recording.split("\n").find((line) => line.includes('"keyframe"')));
    seeds.recording[name] = recording;
    seeds.recording[`${name}-unchecked`] = unchecked(recording);
    seeds.keyframe[name] = bundle(Buffer.from(world, "base64"), files);
    if (journal?.length) seeds.journal[name] = bundle(journal, files);
    seeds.section[name] = await baked(files);
  }
}

function unity(files) {
  return ledBy("Assets/Main.unity", filesIn(unityProject(files)));
}

function shortClip(name) {
  const clip = stored(`examples/city/sounds/${name}.wav`).subarray(0, 44 + 64);
  clip.writeUInt32LE(clip.length - 8, 4);
  clip.writeUInt32LE(64, 40);
  return clip;
}

function floatClip() {
  const clip = shortClip("air").fill(0, 44);
  for (const [at, value] of Object.entries({ 20: 3, 22: 2, 32: 8, 34: 32 })) {
    clip.writeUInt16LE(value, Number(at));
  }
  return clip;
}

export async function writeSeeds(folder) {
  const fixture = (name) => filesIn(join(REPOSITORY, "tests/fixtures", name));
  const { journal: typesJournal, [MAIN_SCENE]: typesScene } = fixture("types-1");
  const projects = await spelledOut(PROJECTS);
  projects.streets["a.wav"] = shortClip("neon");
  const examples = ["playground", "physics2d"].map((name) => [name, example(name)]);
  const embedded = `data:application/octet-stream;base64,${SQUARE.toString("base64")}`;
  const components = UNITY_COMPONENTS.map((each, i) => attached(900 + i, 50, each)).join("");
  const seeds = {
    scene: mapValues({ ...projects, ...Object.fromEntries(examples) }, (files) =>
      ledBy(MAIN_SCENE, files),
    ),
    request: mapValues(CONVERSATIONS, (calls) =>
      bundle(
        lines(calls).join("\n"),
        calls === CONVERSATIONS.subscenes ? PROJECTS.town : PROJECTS.yard,
      ),
    ),
    gltf: {
      cars: bundle(stored("examples/city/prefabs/cars.gltf"), {
        "cars.bin": stored("examples/city/prefabs/cars.bin"),
      }),
      embedded: { ...square(embedded), ...MODEL },
      binary: glb({ ...square(), ...MODEL }),
    },
    unity: {
      tanks: unity(TANKS),
      components: unity({
        ...TANKS,
        "hero.png": null,
        "Main.unity": TANKS["Main.unity"] + components,
      }),
    },
    journal: {
      first: bundle(fixture("journal-1").journal, fixture("journal-1/before")),
      types: bundle(typesJournal, { [MAIN_SCENE]: typesScene }),
    },
    recording: { first: stored("tests/fixtures/recording-1.jsonl") },
    keyframe: {},
    section: {},
    wav: { neon: shortClip("neon"), music: shortClip("music-calm"), float: floatClip() },
  };
  await addSessions(seeds, projects);
  for (const [target, inputs] of Object.entries(seeds)) {
    for (const [name, content] of Object.entries(inputs)) {
      const path = join(folder, target, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, bytesOf(content));
    }
  }
}

if (process.argv[1].endsWith("seeds.mjs")) await writeSeeds(process.argv[2]);
