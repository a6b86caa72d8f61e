import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { until } from "../e2e/support/wait.mjs";
import { at, CAMERA, eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser();

/** Longer than the quiet after which a first view is final. */
const STALL_MS = 3000;

const mesh = (color, emission) => ({ MeshRenderer: { color: [...color, 1], emission } });
const query = async (server, type) => (await server.call("world.query", { all: [type] })).entities;
const set = (server, id, path, value) =>
  server.call("scene.edit", { ops: [{ op: "set", id, path: `/components/${path}`, value }] });

test("what is behind the camera is not sent, until it is selected or framed", async () => {
  const behind = Array.from({ length: 30 }, (_, i) =>
    at(`b${i}`, [i * 3, 0, 100], mesh([0, 1, 0])),
  );
  const server = await serve({
    objects: [CAMERA, at("ahead", [0, 0, 0], mesh([1, 0, 0])), ...behind],
  });
  const { hash } = await server.call("world.hash");
  const tab = await open(server);
  await eventually(() => tab.drawn("instances"), 1);
  await tab.select("b0");
  await eventually(() => tab.drawn("instances"), 2);

  await tab.page.keyboard.press("f");
  await tab.sees("green", [0.6, 0.4, 0]);
  await tab.page.keyboard.press("Escape");
  await until(async () => (await tab.drawn("instances")) < 10, "most to be out of sight");
  await tab.page.keyboard.press("f");
  await eventually(() => tab.drawn("instances"), 31);
  assert.equal((await server.call("world.hash")).hash, hash);
});

test("a game with a viewer is played through its camera, and then has the keys", async () => {
  const objects = [
    at("ship", [0, 0, 0], { PlayerShip: {} }),
    { ...at("eye", [0, 2, 8], { Camera: {}, Viewer: {} }), parent: "ship", name: "Chase" },
    at("buoy", [0, 2, -2], mesh([1, 0, 0])),
  ];
  const server = await serve({ objects });
  const tab = await open(server);
  const { keyboard } = tab.page;
  await tab.page.getByText("Through Chase").waitFor();
  await eventually(() => tab.drawn("instances"), 1);
  await keyboard.press("e");
  await server.call("play.start");
  await tab.page.getByText("the game has the keys").waitFor();

  await keyboard.down("w");
  await eventually(() => tab.drawn("instances"), 0); // The buoy has been left behind.
  await keyboard.up("w");
  assert.equal(await tab.button("Rotate (E)").getAttribute("aria-pressed"), "true");
  await keyboard.press("Escape");
  await tab.page.getByText("Right-drag to orbit").waitFor();
  await keyboard.press("w");
  await eventually(() => tab.button("Move (W)").getAttribute("aria-pressed"), "true");
  await tab.choose("Through Chase", "Camera");
  await tab.page.getByText("the game has the keys").waitFor();
});

test("the first view waits for the rest of a picture that stalls halfway", async () => {
  const crowd = Array.from({ length: 6000 }, (_, i) => at(`c${i}`, [i, 0, 100], mesh([0, 1, 0])));
  const eye = { ...at("eye", [0, 2, 8], { Camera: {}, Viewer: {} }), name: "Chase" };
  const server = await serve({ objects: [...crowd, eye] });
  const { page } = await open(server);
  // A slow network: nothing gets through for a while after the first frame.
  let [stall, held] = [undefined, 0];
  await page.routeWebSocket(/./, (socket) => {
    socket.connectToServer().onMessage(async (message) => {
      const binary = typeof message !== "string";
      if (stall && binary && message.includes("eye")) held++;
      if (stall) await stall;
      else if (binary) stall = setTimeout(STALL_MS);
      socket.send(message);
    });
  });
  await page.reload();
  await page.getByText("Through Chase").waitFor();
  assert.ok(held > 0, "the camera came after the stall");
});

test("the page's camera is the viewer only on request, and then chooses the level", async () => {
  const levels = [
    { height: 0.5, root: "fine" },
    { height: 0, root: "coarse" },
  ];
  const objects = [
    CAMERA,
    at("block", [0, 1, 0], { Hlod: { size: 1, levels } }),
    { id: "fine", parent: "block", components: mesh([1, 0, 0]) },
    { id: "coarse", parent: "block", components: mesh([0, 1, 0]) },
  ];
  const server = await serve({ objects });
  const tab = await open(server);
  await tab.sees("red", [0, 1, 0]);
  assert.deepEqual(await query(server, "Viewer"), []);

  await tab.choose("Be the viewer", "Camera");
  await tab.sees("green", [0, 1, 0]);
  assert.deepEqual([await tab.drawn("merged"), await tab.drawn("instances")], [1, 0]);
  await server.call("play.step");
  await tab.page.getByText("Paused").waitFor();
  await server.call("play.stop");
  await until(async () => (await query(server, "Viewer")).length === 1, "the viewer after Stop");
  await tab.choose("Be the viewer", "Camera");
  await tab.sees("red", [0, 1, 0]);
  assert.deepEqual(await query(server, "Viewer"), []);
});

test("at night there are the sky, what glows and the pool's lights, until the fog comes", async () => {
  const Environment = { sky: [0, 0, 0.5, 1], horizon: [0, 0, 0.5, 1], ambient: [0, 0, 0, 1] };
  const Light = { color: [1, 0, 0, 1], intensity: 3, range: 3 };
  const objects = [
    { ...CAMERA, components: { ...CAMERA.components, Viewer: {}, Environment } },
    at("sign", [-2, 1, 0], mesh([0, 1, 0], 1)),
    at("unlit", [0, 1, 0], mesh([0, 1, 0])),
    at("wall", [2, 1, 0], mesh([1, 1, 1])),
    at("lamp", [2, 1, 1.5], { Light, PooledLight: {} }),
  ];
  const server = await serve({ objects });
  const tab = await open(server);
  await tab.sees("red", [2, 1, 0.5]);
  await tab.sees("blue", [0, 3, 0]);
  await tab.sees("green", [-2, 1, 0.5]);
  await tab.sees("nothing", [0, 1, 0.5]);

  // A lamp that comes within the pool's reach fades in.
  const red = async () => (await tab.colorAt([2, 1, 0.5]))[0];
  const full = await red();
  await set(server, "lamp", "Transform/position/2", 500);
  await server.call("play.step", { ticks: 60 });
  await eventually(() => tab.drawn("pooled"), 0);
  await set(server, "lamp", "Transform/position/2", 1.5);
  await server.call("play.step", { ticks: 10 });
  await until(async () => (await red()) > full * 0.3, "the lamp to begin to shine");
  assert.ok((await red()) < full * 0.8);

  await set(server, "camera", "Environment/fogDistance", 5);
  await tab.sees("blue", [0, 1, 0.5]);
});
