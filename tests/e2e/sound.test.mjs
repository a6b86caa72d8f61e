// Sessions are recorded, rendered by `livelink sound`, and the signal is measured.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeClips } from "../../examples/city/sounds/synthesise.mjs";
import { run, serve } from "./support/livelink.mjs";
import { MAIN_SCENE, makeProject, REPOSITORY, scene } from "./support/project.mjs";
import { amplitude, assertNear, frequency, lag, readWav, tone, wav } from "./support/signal.mjs";
import { until } from "./support/wait.mjs";

const RATE = 16000;

const object = (id, position, components) => ({
  id,
  components: { Transform: { position }, ...components },
});
const ears = (components) => object("ears", [0, 0, 0], { Viewer: {}, ...components });
const emitter = (id, position, clip) => object(id, position, { SoundEmitter: { clips: [clip] } });
/** It falls at an even speed, which is as good as driving. */
const car = (position, speed) =>
  object("car", position, {
    VehicleSound: {},
    Gravity: { mass: 0, velocity: -speed },
    GravitySettings: { floor: -9999 },
  });

async function render(folder, ...args) {
  const words = ["sound", "take.jsonl", "-o", "out/take.wav", "--rate", `${RATE}`, ...args];
  const { status, stdout, stderr } = await run(words, { cwd: folder });
  assert.equal(status, 0, stderr);
  const file = readFileSync(join(folder, "out/take.wav"));
  return { ...readWav(file), file, stderr, printed: JSON.parse(stdout) };
}

/** Records while `act` runs, or for that many seconds. */
async function record(t, objects, files, act) {
  const server = await serve(t, { objects, files });
  const wait = (seconds) => server.call("play.step", { ticks: Math.round(seconds * 60) });
  await server.call("record.start", { path: "take.jsonl" });
  await (typeof act === "number" ? wait(act) : act(server, wait));
  await server.call("record.stop");
  return { server, ...(await render(server.folder)) };
}

async function mixOf(server) {
  const { entities } = await server.call("world.query", { all: ["SoundMix"] });
  return entities[0]?.components.SoundMix;
}

test("a field is panned to its side, and muffled from behind", async (t) => {
  const both = (seconds) => tone(100, 0.2)(seconds) + tone(4000, 0.2)(seconds);
  const files = { "a.wav": wav([both], { rate: 44100, bits: 24, seconds: 0.1 }) };
  const objects = [ears(), emitter("fan", [4, 0, 0], "a.wav")];
  const take = await record(t, objects, files, async (server, wait) => {
    for (const turn of [0, 180, -90, 90]) {
      const path = "/components/Transform/rotation";
      await server.call("scene.edit", {
        ops: [{ op: "set", id: "ears", path, value: [0, turn, 0] }],
      });
      await wait(0.25);
    }
  });
  assert.equal(take.frames, RATE);
  assert.deepEqual([take.printed.ticks, take.printed.frames], [60, RATE]);
  const heard = (quarter, hertz) =>
    take
      .between(quarter / 4 + 0.05, quarter / 4 + 0.25)
      .map((ear) => amplitude(ear, hertz, RATE) / (0.2 * 0.5));
  const expected = [
    [0.2, 1.1],
    [1.1, 0.2],
    [0.7625, 0.7625],
    [0.5375, 0.5375],
  ];
  for (const [quarter, gains] of expected.entries())
    for (const ear of [0, 1]) assertNear(heard(quarter, 100)[ear], gains[ear], 0.01);
  assertNear(heard(2, 4000)[0], 0.7625, 0.01);
  assertNear(heard(3, 4000)[0], 0.2 * 0.5375, 0.2);
});

test("a fly-by is sharp as it comes and flat as it goes", async (t) => {
  const settings = { flyBys: ["a.wav"], flyByRange: 50, smoothing: 0, haas: 0 };
  const objects = [ears({ TrafficSoundSettings: settings }), car([1, 64, 0], 64)];
  const files = { "a.wav": wav([tone(1000)], { seconds: 1.5 }) };
  const { between, server, file } = await record(t, objects, files, 2.5);
  const pitch = 0.5 + (0.5 * (64 - 28)) / (100 - 28);
  assertNear(frequency(between(0.4, 0.7)[1], RATE), 1000 * pitch * (1 + 64 / 340), 0.002);
  assertNear(frequency(between(1.3, 1.6)[1], RATE), 1000 * pitch * (1 - 64 / 340), 0.002);
  const loudest = (from, to) => Math.max(...between(from, to)[1]);
  assert.equal(loudest(0, 0.2), 0);
  assert.ok(loudest(0.95, 1.05) > 2 * loudest(0.4, 0.5));
  assert.equal(loudest(2.4, 2.5), 0);

  // A click would be a step larger than the tone's own steepest.
  const [, right] = between(0, 2.5);
  const steps = right.map((value, at) => Math.abs(value - (right[at - 1] ?? 0)));
  const steepest = (loudest(0, 2.5) * 2 * Math.PI * 900) / RATE;
  assert.ok(steps.every((step) => step <= steepest));

  rmSync(join(server.folder, "a.wav")); // The recording has it.
  assert.deepEqual((await render(server.folder, "--threads", "2")).file, file);
});

test("the far ear hears a fly-by later", async (t) => {
  let seed = 1;
  const noise = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647 - 0.5;
  };
  const files = { "a.wav": wav([noise], { seconds: 2, rate: 8000 }) };
  for (const side of [-1, 1]) {
    const objects = [
      ears({ TrafficSoundSettings: { flyBys: ["a.wav"] } }),
      car([9 * side, 15, 0], 60),
    ];
    const { between } = await record(t, objects, files, async (server, wait) => {
      await wait(0.25); // It is now level with the listener, and stays there.
      const op = { op: "set", id: "car", path: "/components/Gravity/velocity", value: 0 };
      await server.call("world.edit", { ops: [op] });
      await wait(1);
    });
    assertNear(lag(between(0.9, 1.2), RATE), (-side * 2 * 0.045 * 1.55) / (1 + 9), 0.01);
  }
});

test("music crossfades at an even power, and a seek finds the same mix", async (t) => {
  const layers = [{ clip: "low.wav" }, { clip: "wide.wav" }];
  const objects = [ears({ MusicSettings: { layers, fade: 0.5, volume: 1 } })];
  const files = { "low.wav": wav([tone(400)]), "wide.wav": wav([tone(1000), tone(2000)]) };
  let halfway;
  const { between, server } = await record(t, objects, files, async (server, wait) => {
    await assert.rejects(server.call("Music.play", { layer: 1 }), /no music has started/);
    await wait(1);
    await server.call("Music.play", { layer: 1 });
    await wait(0.25);
    halfway = await mixOf(server);
    await wait(0.5);
  });
  const levels = (from, ear) =>
    [400, 1000, 2000].map((hertz) =>
      Math.round(100 * amplitude(between(from, from + 0.05)[ear], hertz, RATE)),
    );
  assert.deepEqual(levels(0.9, 0), [50, 0, 0]);
  assert.deepEqual(levels(1.225, 0), [35, 35, 0]);
  assert.deepEqual(levels(1.6, 0), [0, 50, 0]);
  assert.deepEqual(levels(1.6, 1), [0, 0, 50]);

  await server.call("playback.open", { path: "take.jsonl" });
  await server.call("playback.seek", { position: 100 });
  await server.call("playback.seek", { position: 75 });
  assert.deepEqual(await mixOf(server), halfway);
});

test("a changed clip is heard from then on, and a damaged one is pointed out", async (t) => {
  const objects = [ears(), emitter("fan", [0, 0, -1], "音 1.wav")];
  const files = { "音 1.wav": wav([tone(300)]) };
  const { between } = await record(t, objects, files, async (server, wait) => {
    const path = join(server.folder, "音 1.wav");
    const clip = async () =>
      (await server.call("world.query", { all: ["AudioClip"] })).entities[0].components.AudioClip;
    const served = await server.request(`/assets/${encodeURIComponent("音 1.wav")}`);
    assert.deepEqual([served.status, served.headers["content-type"]], [200, "audio/wav"]);
    await wait(0.25);
    writeFileSync(path, wav([tone(700)], { rate: 22050 }));
    await until(async () => (await clip()).rate === 22050);
    await wait(0.25);
    writeFileSync(path, wav([tone(900)]).subarray(0, 100));
    const { message } = await until(async () => (await server.call("scene.problems")).problems[0]);
    assert.match(message, /"音 1.wav" cannot be played: it is cut off/);
    await wait(0.25);
  });
  for (const [quarter, hertz] of [300, 700, 700].entries())
    assertNear(frequency(between(quarter / 4 + 0.05, quarter / 4 + 0.2)[0], RATE), hertz, 0.001);
});

test("emitters come and go with their sections", async (t) => {
  const block = (id, x) => {
    const fan = emitter(`${id}-fan`, [x, 0, 0], "../a.wav");
    fan.components.Static = {};
    return scene([fan]);
  };
  const files = {
    "a.wav": wav([tone(100)]),
    "blocks/west.scene.json": block("west", -4),
    "blocks/east.scene.json": block("east", 4),
  };
  const subscene = (id) => ({
    id,
    components: { SubScene: { scene: `blocks/${id}.scene.json`, load: "request" } },
  });
  const objects = [ears(), subscene("west"), subscene("east")];
  const moments = [];
  const { between } = await record(t, objects, files, async (server, wait) => {
    for (const [id, loaded, sources] of [
      ["west", true, 1],
      ["east", true, 2],
      ["west", false, 1],
    ]) {
      const op = { op: "set", id, path: "/components/LoadRequest", value: { loaded } };
      await server.call("scene.edit", { ops: [op] });
      await until(async () => {
        await wait(1 / 60);
        return (await mixOf(server))?.voices[0]?.sources === sources;
      });
      moments.push((await wait(0.25)).tick / 60);
    }
    assert.equal((await server.request("/assets/a.wav")).status, 200);
  });
  for (const [index, gains] of [
    [0.55, 0.1],
    [0.65, 0.65],
    [0.1, 0.55],
  ].entries()) {
    const heard = between(moments[index] - 0.15, moments[index] - 0.05);
    for (const ear of [0, 1]) assertNear(amplitude(heard[ear], 100, RATE), gains[ear] / 2, 0.01);
  }
});

test("loud sound is limited, and a missing clip is left out", async (t) => {
  const objects = [
    ears({ SoundSettings: { volume: 10 } }),
    emitter("loud", [0, 0, -1], "a.wav"),
    emitter("lost", [0, 0, -1], "lost.wav"),
  ];
  const { printed, stderr, between } = await record(t, objects, { "a.wav": wav([tone(100)]) }, 0.2);
  assert.ok(printed.peak > 0.9 && printed.peak < 1, `${printed.peak}`);
  assertNear(frequency(between(0.05, 0.2)[0], RATE), 100, 0.001);
  assert.equal(stderr.match(/the clip "lost.wav" is left out/g).length, 1);
});

test("the command refuses what is no recording, and writes nothing", async () => {
  const cwd = makeProject({ [MAIN_SCENE]: scene() });
  assert.equal((await run(["sound", MAIN_SCENE, "-o", MAIN_SCENE], { cwd })).status, 2);
  assert.equal((await run(["sound", MAIN_SCENE, "-o", "a.wav"], { cwd })).status, 1);
  assert.ok(!existsSync(join(cwd, "a.wav")));
});

test("the city's clips are what the synthesiser makes", () => {
  const folder = makeProject();
  writeClips(folder);
  for (const name of readdirSync(folder)) {
    const [made, kept] = [folder, join(REPOSITORY, "examples/city/sounds")].map((from) =>
      readFileSync(join(from, name)),
    );
    assert.deepEqual(made.subarray(0, 44), kept.subarray(0, 44), name);
    // Versions of Node may round a sine differently.
    for (let at = 44; at < made.length; at += 2)
      assert.ok(Math.abs(made.readInt16LE(at) - kept.readInt16LE(at)) <= 1, name);
  }
});
