import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../e2e/support/wait.mjs";
import { CAMERA, eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser();

const cube = (Transform, more) => ({
  id: "cube",
  components: { Transform, MeshRenderer: { color: [1, 0, 0, 1] }, ...more },
});
const authored = async (server) =>
  (await server.call("scene.get", { id: "cube" })).components.Transform;
const live = async (server, entity = "cube") =>
  (await server.call("world.get", { entity })).components;
const near = (value, wanted, margin) => Math.abs(value - wanted) < margin;

test("a drag during play moves the object for everyone, and its bounce and spin carry on", async () => {
  const moving = { Spin: { speed: 45 }, Bounce: { height: 0.3, speed: 0.1 } };
  const objects = [CAMERA, cube({ position: [-1, 0.5, 0] }, moving)];
  const server = await serve({ objects, args: ["--play"] });
  const [tab, other] = [await open(server), await open(server)];
  const watcher = await server.connect();
  await watcher.call("scene.subscribe", {});
  await tab.select("cube");
  await other.select("cube");

  const drag = await tab.grab("X", [-1, 0.65, 0], [70, 0]);
  await drag.moveBy(await tab.across([-1, 0.65, 0], [1, 0.65, 0]), 0);
  await until(async () => near((await live(server)).Translation.value[0], 1, 0.1), "a move");
  await drag.moveBy(await tab.across([-1, 0.65, 0], [2, 0.65, 0]), 0);
  await drag.release();
  await until(async () => near((await authored(server)).position[0], 2, 0.1), "the last move");

  const { position, rotation } = await authored(server);
  assert.deepEqual([position[1], position[2], rotation], [0.5, 0, undefined]);
  await eventually(() => other.labelled("Transform position x").inputValue(), `${position[0]}`);
  await other.sees("red", [2.3, 0.4, 0.5]);
  await other.sees("nothing", [-1, 0.65, 0]);

  const edits = watcher.notifications.map(({ params }) => params);
  const paths = new Set(edits.flatMap(({ ops }) => ops.map(({ path }) => path)));
  assert.deepEqual([...paths], ["/components/Transform/position/0"]);
  assert.ok(edits.length >= 2 && edits[0].gesture);
  assert.ok(edits.every(({ gesture }) => gesture === edits[0].gesture));

  // Had the drag reset anything, this would differ from a run in which it stood there all along.
  const { state } = await server.call("play.status");
  assert.equal(state, "playing");
  const { tick } = await server.call("play.pause");
  const dragged = await live(server);
  await server.call("play.stop");
  await server.call("play.step", { ticks: tick });
  assert.deepEqual(dragged, await live(server));
});

test("a move is made in the parent's space, and Escape takes it back", async () => {
  const parent = {
    id: "arm",
    components: { Transform: { rotation: [0, 90, 0], scale: [2, 2, 2] } },
  };
  const server = await serve({ objects: [CAMERA, parent, { ...cube({}), parent: "arm" }] });
  const tab = await open(server);
  await eventually(() => tab.drawn("instances"), 1);
  await tab.clickAt([0, 0, 0]);
  await tab.showing("cube");
  const position = async () => (await authored(server))?.position ?? [0, 0, 0];

  const drag = await tab.grab("X", [0, 0, 0], [70, 0]);
  await drag.moveBy(await tab.across([0, 0, 0], [2, 0, 0]), 0);
  await until(async () => near((await position())[2], 1, 0.05), "a move along the parent's z");
  assert.deepEqual((await position()).slice(0, 2), [0, 0]);
  await tab.page.keyboard.press("Escape");
  await drag.release();
  await eventually(position, [0, 0, 0]);
  await tab.showing("cube");
});

test("rotating keeps Euler angles as written, and scaling changes one axis", async () => {
  const server = await serve({
    objects: [CAMERA, cube({ rotation: [0, 720, 0], scale: [1, 0.5, 1] })],
  });
  const tab = await open(server);
  await tab.select("cube");

  await tab.page.keyboard.press("r");
  const stretch = await tab.grab("X", [0, 0, 0], [70, 0]);
  await stretch.moveBy(70, 0);
  await stretch.release();
  await eventually(async () => (await authored(server)).scale, [2, 0.5, 1]);

  await tab.page.keyboard.press("e");
  const turn = await tab.grab("Y", [0, 0, 0], [45, 34]);
  await turn.moveBy(30, 0);
  await turn.release();
  await until(async () => (await authored(server)).rotation[1] > 760, "a turn about y");
  const [x, y, z] = (await authored(server)).rotation;
  assert.deepEqual([x, z], [0, 0]);
  assert.match(`${y}`, /^[78]\d\d(\.\d)?$/);
});

test("dragging a spawned entity edits the live world, not the scene", async () => {
  const server = await serve({ objects: [CAMERA], args: ["--play"] });
  const components = {
    Translation: { value: [0, 1, 0] },
    RenderMesh: {},
  };
  const { created } = await server.call("world.edit", {
    ops: [{ op: "create", name: "Spark", components }],
  });
  const tab = await open(server);
  await eventually(() => tab.drawn("instances"), 1);
  await tab.clickAt([0, 1, 0]);
  await tab.page.getByText("Made at run time").waitFor();

  const drag = await tab.grab("X", [0, 1, 0], [70, 0]);
  await drag.moveBy(await tab.across([0, 1, 0], [-2, 1, 0]), 0);
  await drag.release();
  await until(async () => near((await live(server, created[0])).Translation.value[0], -2, 0.1));
  assert.equal((await server.call("scene.info")).unsaved, false);
});
