import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../e2e/support/wait.mjs";
import { CAMERA, eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser();

const [RED, BLUE] = [
  [1, 0, 0, 1],
  [0, 0, 1, 1],
];
const emitter = (id, fields, Transform = {}) => ({
  id,
  components: { Transform, ParticleEmitter: { color: RED, endColor: RED, ...fields } },
});
const set = (server, id, path, value) =>
  server.call("scene.edit", { ops: [{ op: "set", id, path: `/components/${path}`, value }] });

test("a plume shows while stopped, follows its emitter, and is picked by its marker", async () => {
  const jet = emitter("jet", { speed: 1.5, spread: 0, size: 0.4, endColor: BLUE });
  const server = await serve({ objects: [CAMERA, jet] });
  const tab = await open(server);
  await eventually(() => tab.drawn("particles"), 40);
  await tab.sees("red", [0, 0.5, 0]);
  await tab.sees("blue", [0, 3, 0]);

  await set(server, "jet", "Transform", { position: [-1, 2, 0], rotation: [0, 0, -90] });
  await tab.sees("blue", [2, 2, 0]);
  await tab.sees("nothing", [0, 3, 0]);
  await set(server, "jet", "ParticleEmitter/gravity", 1);
  await tab.sees("blue", [2, 0.1, 0]);

  await tab.clickAt([-1, 2, 0]);
  await tab.showing("jet");
  await tab.button("Remove ParticleEmitter").click();
  await eventually(() => tab.drawn("particles"), 0);
});

test("particles go by the tick: they step, play, stop, and look the same in two tabs", async () => {
  const spray = emitter("spray", { rate: 50, size: 0.2 });
  const puff = emitter("puff", { rate: 0.25, spread: 0, size: 0.5 }, { position: [-3, 0, 0] });
  const server = await serve({ objects: [CAMERA, spray, puff] });
  const picture = async (tab) => {
    const { x, y } = await tab.pointAt([0, 2, 0]);
    const clip = { x: x - 80, y: y - 100, width: 160, height: 170 };
    return (await tab.page.screenshot({ clip })).toString("base64");
  };
  const tab = await open(server);
  await eventually(() => tab.drawn("particles"), 101);
  const stopped = await picture(tab);

  await server.call("play.step", { ticks: 60 });
  await tab.sees("red", [-3, 2, 0]);
  assert.notEqual(await picture(tab), stopped);

  await server.call("play.start");
  await tab.button("Pause").waitFor();
  const playing = await picture(tab);
  await until(async () => (await picture(tab)) !== playing, "the particles to move");
  await server.call("play.pause");
  const other = await open(server);
  await until(async () => (await picture(other)) === (await picture(tab)), "the same picture");

  await server.call("play.stop");
  await until(async () => (await picture(tab)) === stopped, "the first picture again");
});

test("emitters share one draw call and a bounded number of particles", async () => {
  const heavy = { rate: 10000, lifetime: 4, size: 0.01 };
  const server = await serve({ objects: [CAMERA, emitter("e", heavy)] });
  const tab = await open(server);
  await eventually(() => tab.drawn("particles"), 2000);
  const calls = await tab.drawn("calls");

  const ops = Array.from({ length: 19 }, () => ({ op: "duplicate", id: "e" }));
  await server.call("scene.edit", { ops });
  await eventually(() => tab.drawn("particles"), 20000);
  assert.equal(await tab.drawn("calls"), calls + ops.length); // Each has a marker.
});
