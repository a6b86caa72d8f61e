import assert from "node:assert/strict";
import { test } from "node:test";
import { scene } from "../e2e/support/project.mjs";
import { until } from "../e2e/support/wait.mjs";
import { at, CAMERA, eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser();

const RED = { MeshRenderer: { color: [1, 0, 0, 1] } };
const transform = async (server, id) =>
  (await server.call("scene.get", { id })).components.Transform;

test("the editing state shows what is authored, while the game goes on", async () => {
  const server = await serve({ objects: [CAMERA, at("cube", [0, 2, 0], { ...RED, Gravity: {} })] });
  const tab = await open(server);
  await tab.sees("red", [0, 2, 0]);
  await server.call("play.step", { ticks: 100 });
  await tab.sees("nothing", [0, 2, 0]);
  await tab.button("Editing state").click();
  await tab.sees("red", [0, 2, 0]);
  await tab.button("Live state").click();
  await tab.sees("nothing", [0, 2, 0]);
});

test("a box takes spawned entities too, and a drag of them all is one undo step", async () => {
  const objects = [
    CAMERA,
    at("a", [-2, 1, 0], RED),
    at("b", [0, 1, 0], RED),
    at("c", [3, 1, 0], RED),
  ];
  const server = await serve({ objects });
  const components = { Translation: { value: [-1, 2.5, 0] }, RenderMesh: {} };
  await server.call("world.edit", { ops: [{ op: "create", components }] });
  const tab = await open(server);
  const { mouse, keyboard } = tab.page;
  const selectBox = async (...corners) => {
    const [from, to] = await Promise.all(corners.map((corner) => tab.pointAt(corner)));
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: 2 });
    await mouse.up();
  };
  await eventually(() => tab.drawn("instances"), 4);
  await selectBox([-3.5, 3.2, 0], [1.5, 0, 0]);
  await eventually(() => tab.drawn("outlined"), 3);

  await keyboard.press("Escape");
  await tab.select("a");
  await tab.row("b").click({ modifiers: ["Control"] });
  await tab.button("Snap").click();
  const drag = await tab.grab("X", [0, 1, 0], [70, 0]);
  await drag.moveBy(await tab.across([0, 1, 0], [1.1, 1, 0]), 0);
  await drag.release();
  const xs = () =>
    Promise.all(["a", "b"].map(async (id) => (await transform(server, id)).position[0]));
  await eventually(xs, [-1, 1]);
  await keyboard.press("Control+z");
  await eventually(xs, [-2, 0]);
});

test("a local gizmo lies along the object's own axes", async () => {
  const cube = at("cube", [0, 0, 0], { ...RED, Transform: { rotation: [0, 0, -90] } });
  const server = await serve({ objects: [CAMERA, cube] });
  const tab = await open(server);
  await tab.select("cube");
  await tab.button("Local").click();
  const drag = await tab.grab("Y", [0, 0, 0], [70, 0]);
  await drag.moveBy(await tab.across([0, 0, 0], [2, 0, 0]), 0);
  await drag.release();
  await until(async () => Math.abs((await transform(server, "cube")).position?.[0] - 2) < 0.1);
  assert.deepEqual((await transform(server, "cube")).position.slice(1), [0, 0]);
});

test("a prefab is dropped onto what is under the pointer, and casts a shadow there", async () => {
  const objects = [
    CAMERA,
    at("table", [0, 0.5, 0], { MeshRenderer: {}, Transform: { scale: [8, 1, 4] } }),
    at("sun", [0, 9, -20], {
      Light: { type: "directional", intensity: 3, shadows: true },
      Transform: { rotation: [-90, 0, 0] },
    }),
  ];
  const roof = { ...at("roof", [0, 1.5, 0], RED), parent: "shed" };
  const server = await serve({
    objects,
    files: { "shed.scene.json": scene([{ id: "shed" }, roof]) },
  });
  const tab = await open(server);
  const brightness = async () => (await tab.colorAt([2, 1, 1]))[1];
  await eventually(() => tab.drawn("instances"), 1);
  await tab.page.getByRole("tab", { name: "Project" }).click();
  await until(async () => (await brightness()) > 200, "a sunlit table");

  const [box, spot] = [await tab.canvas.boundingBox(), await tab.pointAt([2, 1, 1])];
  const targetPosition = { x: spot.x - box.x, y: spot.y - box.y };
  await tab.button("shed.scene.json").dragTo(tab.canvas, { targetPosition });
  await eventually(() => tab.drawn("instances"), 2);
  const { id } = (await server.call("scene.list")).objects.at(-1);
  const { position } = await transform(server, id);
  assert.ok(
    [2, 1, 1].every((value, axis) => Math.abs(position[axis] - value) < 0.3),
    `${position}`,
  );

  await until(async () => (await tab.drawn("outlined")) > 0, "the shed to be selected");
  await tab.page.keyboard.press("Escape");
  await eventually(() => tab.drawn("outlined"), 0);
  await until(async () => (await brightness()) < 180, "a shadow");
  await tab.choose("Shadows", "Show");
  await until(async () => (await brightness()) > 200, "no shadow");
});

test("20,000 balls take a handful of draw calls", async () => {
  const ball = { id: "ball", components: { MeshRenderer: { mesh: "sphere" } } };
  const Spawner = { prefab: "ball.scene.json", count: 20000, radius: 20 };
  const objects = [CAMERA, at("shower", [0, -30, -100], { Spawner })];
  const server = await serve({ objects, files: { "ball.scene.json": scene([ball]) } });
  await server.call("play.step");
  const tab = await open(server);
  await eventually(() => tab.drawn("instances"), 20000);
  assert.ok((await tab.drawn("calls")) <= 4);
});
