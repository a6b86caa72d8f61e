import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BINARY, run, serve } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, scene } from "./support/project.mjs";
import { within } from "./support/wait.mjs";

const COMMANDS = ["serve", "convert", "check", "call", "import", "diff", "merge"];
const BROKEN = '{"livelink": 1, "objects": [\n  {"id": "a", "parent": 5}\n]}';
const WARNED = '{"livelink": 1, "objects": [\n  {"id": "a", "components": {"Spinn": {}}}\n]}';
const TRIANGLE = {
  asset: { version: "2.0" },
  scenes: [{ nodes: [0] }],
  nodes: [{ name: "Tree", mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
  bufferViews: [{ buffer: 0, byteLength: 36 }],
  buffers: [{ byteLength: 36, uri: `data:application/octet-stream;base64,${"A".repeat(48)}` }],
};

async function assertFails(args, status, message, options) {
  const result = await run(args, options);
  assert.deepEqual([result.status, result.stdout], [status, ""], args.join(" "));
  assert.match(result.stderr, message);
}

/** A listener of the test's own, which answers each client with `answer`. */
async function listen(t, answer = "") {
  const listener = net.createServer((socket) => socket.once("data", () => socket.end(answer)));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => listener.close());
  return listener;
}

test("--help and --version print on stdout", async () => {
  assert.match((await run(["--version"])).stdout, /^livelink \d+\.\d+\.\d+\n$/);
  const general = await run(["--help"]);
  for (const command of COMMANDS) {
    assert.match(general.stdout, new RegExp(`^  ${command} `, "m"));
    const help = await run([command, "--help"]);
    assert.equal(help.status, 0);
    assert.ok(help.stdout.startsWith(`Usage: livelink ${command} `));
    assert.equal((await run(["help", command])).stdout, help.stdout);
  }
});

test("wrong usage exits with 2 and says what is wrong", async () => {
  for (const [args, message] of [
    [[], /^Usage:/],
    [["chekc"], /unknown command "chekc"; did you mean "check"\?/],
    [["--versoin"], /did you mean "--version"\?/],
    [["serve"], /serve needs SCENE/],
    [["serve", "a", "--prot=1"], /unknown option "--prot"; did you mean "--port"\?/],
    [["serve", "a", "--port"], /--port needs a value/],
    [["serve", "a", "--port", "65536"], /from 0 to 65535, not "65536"/],
    [["serve", "a", "--seed", "-1"], /--seed takes a whole number/],
    [["serve", "a", "--seed", "18446744073709551616"], /--seed takes a whole number/],
    [["serve", "a", "--threads=0"], /from 1 to 64/],
    [["serve", "a", "--play=no"], /--play takes no value/],
    [["check", "a", "b"], /unexpected argument "b"/],
    [["import", "a.gltf"], /needs -o SCENE/],
    [["import", "a.gltf", "-o", "a.gltf"], /ending in .scene.json/],
    [["call", "play.status", "--url", "ftp://127.0.0.1/"], /expected a URL/],
  ]) {
    await assertFails(args, 2, message);
  }
});

test("a missing file, or a folder, gets one clear line", async () => {
  const cwd = makeProject({ "levels/a.txt": "" });
  const missing = /^livelink: cannot read -gone\.scene\.json: no such file or directory\n$/;
  for (const command of [["serve", "--port=0"], ["check"], ["convert"]]) {
    await assertFails([...command, "--", "-gone.scene.json"], 1, missing, { cwd });
  }
  await assertFails(["check", "levels"], 1, /^livelink: .*not a regular file\n$/, { cwd });
});

test("a port in use gets one clear line", async (t) => {
  const { port } = (await listen(t)).address();
  const cwd = makeProject({ [MAIN_SCENE]: scene() });
  const message = new RegExp(`^livelink: cannot listen on 127.0.0.1:${port}: .*in use.*\n$`);
  await assertFails(["serve", MAIN_SCENE, "--port", `${port}`], 1, message, { cwd });
});

test("check prints problems on stdout, naming the file as the user did", async () => {
  const folder = makeProject({ "a b/关卡.scene.json": BROKEN, "c/d.txt": "" });
  for (const [cwd, path, ...flags] of [
    [folder, "a b/关卡.scene.json"],
    [folder, join(folder, "a b/关卡.scene.json")],
    [join(folder, "c"), "../a b/关卡.scene.json", "--root", ".."],
  ]) {
    const { status, stdout, stderr } = await run(["check", path, ...flags], { cwd });
    assert.deepEqual([status, stderr], [1, ""]);
    assert.ok(stdout.startsWith(`${path}:2:25: `), stdout);
  }
});

test("the other commands print problems on stderr", async () => {
  const cwd = makeProject({ [MAIN_SCENE]: BROKEN });
  for (const command of [["serve", "--port=0"], ["convert"]]) {
    await assertFails([...command, MAIN_SCENE], 1, /^main\.scene\.json:2:25: .*\n$/, { cwd });
  }
});

test("warnings are marked, printed once, and do not fail", async (t) => {
  const server = await serve(t, { files: { [MAIN_SCENE]: WARNED } });
  const { status, stdout } = await run(["check", MAIN_SCENE], { cwd: server.folder });
  assert.equal(status, 0);
  assert.match(stdout, /^main\.scene\.json:2:\d+: warning: .*did you mean "Spin".*\n$/);
  assert.equal((await server.stop()).stderr, stdout);
});

test("control characters never reach the terminal", async () => {
  const name = "a\x1b[2J.scene.json";
  const cwd = makeProject({ [name]: scene([{ id: "a", components: { "X\n\x07\x9b": {} } }]) });
  const { stdout } = await run(["check", name], { cwd });
  assert.ok(stdout.startsWith("a\\u001b[2J.scene.json:"), stdout);
  assert.doesNotMatch(stdout.trimEnd(), /\p{Cc}/u);
});

test("convert prints every entity, sorted by the bytes of its GUID", async () => {
  const objects = [{ id: "b" }, { id: "a9", active: false }, { id: "a10" }, { id: "Z" }];
  const cwd = makeProject({ [MAIN_SCENE]: scene(objects), "empty.scene.json": scene() });
  const convert = async (path) => JSON.parse((await run(["convert", path], { cwd })).stdout);
  const { entities } = await convert(MAIN_SCENE);
  assert.equal(entities.map(({ guid }) => guid).join(), "Z,a10,a9,b");
  assert.deepEqual(entities[2].components.Disabled, {});
  assert.deepEqual(await convert("empty.scene.json"), { entities: [] });
});

test("call prints the result, given any form of the URL", async (t) => {
  const { url } = await serve(t, { objects: [{ id: "ship", name: "船" }] });
  const forms = [url, url.slice(0, -1), `${url}rpc`, `${url.replace("http", "ws")}ws`];
  for (const form of forms) {
    const { status, stdout } = await run(["call", "scene.get", '{"id": "ship"}', "--url", form]);
    assert.deepEqual([status, JSON.parse(stdout).name], [0, "船"]);
  }
  const input = '\ufeff{"ticks": 3}\r\n';
  const { stdout } = await run(["call", "--url", url, "play.step", "-"], { input });
  assert.equal(JSON.parse(stdout).tick, 3);
});

test("call prints errors on stderr", async (t) => {
  const { url } = await serve(t, { files: { "bad.scene.json": "{\n  ?" } });
  for (const [args, message] of [
    [["scene.open", '{"path": "bad.scene.json"}'], /-32004 at \/path: bad\.scene\.json:2:3: /],
    [["scene.get", '{"id": "gone"}'], /^livelink: error -32001 at \/id: .*gone/],
    [["nothing"], /error -32601/],
    [["scene.get", "{id}"], /PARAMS is not JSON: line 1, column 2/],
    [["scene.get", "[]"], /PARAMS must be a JSON object/],
  ]) {
    await assertFails(["call", ...args, "--url", url], 1, message);
  }
});

test("call explains a peer that is not a livelink server, or is gone", async (t) => {
  for (const [answer, message] of [
    ["hello\r\n", /no whole HTTP response/],
    ["HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{", /no whole HTTP response/],
    ["HTTP/1.1 200 OK\r\n\r\n<html>", /the reply is not JSON/],
    ["HTTP/1.1 403 Forbidden\r\nContent-Length: 3\r\n\r\nno\n", /answered 403: no\n$/],
  ]) {
    const listener = await listen(t, answer);
    const args = ["call", "play.status", "--url", `127.0.0.1:${listener.address().port}`];
    await assertFails(args, 1, message);
    listener.close();
    await assertFails(args, 1, /cannot connect to .* running\?\n$/);
  }
});

test("import writes a scene whose meshes are found from wherever it is", async () => {
  const cwd = makeProject({ "art/tree.gltf": TRIANGLE });
  for (const [output, mesh, needsRoot] of [
    ["art/a.scene.json", "tree.gltf#", false],
    ["a.scene.json", "art/tree.gltf#", false],
    ["new/deep/a.scene.json", "../../art/tree.gltf#", true],
  ]) {
    const { status, stdout, stderr } = await run(["import", "art/tree.gltf", "-o", output], {
      cwd,
    });
    assert.deepEqual([status, stdout, stderr.includes("--root")], [0, `${output}\n`, needsRoot]);
    const [tree] = JSON.parse(readFileSync(join(cwd, output), "utf8")).objects;
    assert.ok(tree.components.MeshRenderer.mesh.startsWith(mesh));
    const checked = await run(["check", output, "--root", "."], { cwd });
    assert.deepEqual([checked.status, checked.stdout], [0, ""]);
  }
});

test("a failed import writes nothing", async () => {
  const cwd = makeProject({ "bad.gltf": "{", "a.obj": "" });
  await assertFails(["import", "bad.gltf", "-o", "a.scene.json"], 1, /^bad\.gltf:1:/, { cwd });
  await assertFails(["import", "a.obj", "-o", "a.scene.json"], 1, /cannot import/, { cwd });
  assert.equal(existsSync(join(cwd, "a.scene.json")), false);
});

test("--seed changes the simulation, and --threads does not", async (t) => {
  const objects = [{ id: "drop", components: { Gravity: { mass: 50 } } }];
  const hash = async (...args) => {
    const server = await serve(t, { objects, args });
    await server.call("play.step", { ticks: 60 });
    return (await server.call("world.hash")).hash;
  };
  const first = await hash("--seed=1", "--threads=1");
  assert.equal(await hash("--seed=1", "--threads=4"), first);
  assert.notEqual(await hash("--seed=2", "--threads=1"), first);
});

test("stopping says so if there are unsaved edits", async (t) => {
  const server = await serve(t);
  await server.call("scene.edit", { ops: [{ op: "create" }] });
  const { stdout, stderr } = await server.stop();
  assert.equal(stdout, `listening on ${server.url}\n`);
  assert.equal(
    stderr,
    "livelink: unsaved edits to main.scene.json stay in its journal, for the next start\n",
  );
});

test("serve runs with stdin and stderr closed", async (t) => {
  const cwd = makeProject({ [MAIN_SCENE]: scene() });
  const command = `exec "$0" serve ${MAIN_SCENE} --port 0 <&- 2>&-`;
  const child = spawn("sh", ["-c", command, BINARY], { cwd });
  t.after(() => child.kill("SIGKILL"));
  await within(once(child.stdout, "data"), "livelink to listen");
  child.kill("SIGTERM");
  assert.deepEqual(await within(once(child, "close"), "livelink to exit"), [0, null]);
});

test("a stopped world sleeps", { skip: process.platform !== "linux" }, async (t) => {
  const server = await serve(t, { objects: [{ id: "ship", components: { Spin: {} } }] });
  const client = await server.connect();
  await client.call("viewport.subscribe");
  await client.frame();
  await sleep(300);
  // The state of the loop's thread, and how often it has gone to sleep.
  const activity = () =>
    readFileSync(`/proc/${server.pid}/status`, "utf8").match(/^(State|vol).*/gm);
  const before = activity();
  await sleep(500);
  assert.match(before[0], /sleeping/);
  assert.deepEqual(activity(), before);
});
