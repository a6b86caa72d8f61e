import assert from "node:assert/strict";
import { test } from "node:test";
import { scene } from "../e2e/support/project.mjs";
import { until } from "../e2e/support/wait.mjs";
import { CAMERA, eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser();

const RED = [1, 0, 0, 1];
const placed = (position, more) => ({ Transform: { position }, ...more });
const files = {
  "art/tank.scene.json": scene(
    [
      { id: "tank", name: "Tank", components: { MeshRenderer: {}, Armour: {} } },
      {
        id: "gun",
        name: "Gun",
        parent: "tank",
        components: placed([0, 2, 0], { MeshRenderer: { color: RED } }),
      },
    ],
    { types: { Armour: { plates: { type: "i32", default: 3 } } } },
  ),
  "ball.scene.json": scene([
    { id: "ball", name: "Ball", components: { MeshRenderer: { mesh: "sphere", color: RED } } },
  ]),
};
const tank = (id, x) => ({
  id,
  name: id,
  prefab: "art/tank.scene.json",
  components: placed([x, 0, 0]),
});
const shower = (Spawner) => ({
  id: "shower",
  components: placed([0, 1, 0], { Spawner: { prefab: "ball.scene.json", ...Spawner } }),
});
const live = async (server, entity) => (await server.call("world.get", { entity })).components;

test("a member is picked, marked and dragged, in its own instance only", async () => {
  const server = await serve({ objects: [CAMERA, tank("e1", -2), tank("e2", 2)], files });
  const tab = await open(server);
  await eventually(() => tab.drawn("instances"), 4);
  await tab.clickAt([-2, 2, 0]);
  await tab.showing("Gun");
  await eventually(() => tab.outline(), ["camera", "e1", " Gun", "e2"]);
  assert.equal(await tab.row("e1").getAttribute("title"), "An instance of art/tank.scene.json");
  assert.equal(await tab.row("Gun").getAttribute("title"), "Part of art/tank.scene.json");

  const drag = await tab.grab("X", [-2, 2, 0], [70, 0]);
  await drag.moveBy(await tab.across([-2, 2, 0], [0, 2, 0]), 0);
  await drag.release();
  await until(async () => (await live(server, "e1/gun")).Translation.value[0] > 1.9, "a move");
  const { overrides } = await server.call("scene.get", { id: "e1" });
  assert.deepEqual(Object.keys(overrides.gun), ["/components/Transform/position/0"]);
  assert.deepEqual((await live(server, "e2/gun")).Translation.value, [0, 2, 0]);

  await tab.page.keyboard.press("Control+d");
  await tab.page.getByText("a member of a prefab instance cannot be duplicated").waitFor();
  await tab.row("Gun").dragTo(tab.row("e2"));
  await tab.page.getByText("a member of a prefab instance cannot be moved").waitFor();
});

test("Edit prefab leads from an instance or a member to what all copies follow", async () => {
  const server = await serve({ objects: [CAMERA], files });
  const tab = await open(server);
  await tab.select("camera");
  const ops = [tank("e1", -2), tank("e2", 2)].map((object) => ({ op: "create", ...object }));
  await server.call("scene.edit", { ops });
  await tab.select("e1");
  await tab.button("Edit prefab").click();
  await tab.showing("Tank");
  await tab.enter("Armour plates", "7");
  await eventually(async () => (await live(server, "e2")).Armour.plates, 7);

  await eventually(() => tab.outline(), ["Tank", " Gun"]);
  await tab.select("Gun");
  await tab.button("Back to the scene").click();
  await tab.showing("e1");

  await tab.clickAt([2, 2, 0]);
  await tab.showing("Gun");
  await tab.button("Edit prefab").click();
  await tab.labelled("Prefab").waitFor();
  await tab.labelled("MeshRenderer color").fill("#00ff00");
  await tab.sees("green", [-2, 2, 0]);
  await tab.sees("green", [2, 2, 0]);
});

test("a spawner and its copies lead to the prefab, whose edits move no copy", async () => {
  const objects = [CAMERA, shower({ count: 1, burst: 2 })];
  const server = await serve({ objects, files, args: ["--play"] });
  const tab = await open(server);
  await tab.sees("red", [0, 1, 0]);
  await tab.canvas.hover({ position: { x: 20, y: 100 } });
  await tab.page.keyboard.press("b");
  await eventually(() => tab.drawn("instances"), 3);

  await tab.clickAt([0, 1, 0]);
  await tab.page.getByText("A copy of ball.scene.json").waitFor();
  await tab.button("Edit prefab").click();
  await tab.showing("Ball");
  await tab.labelled("MeshRenderer color").fill("#00ff00");
  await tab.sees("green", [0, 1, 0]);

  await tab.button("Back to the scene").click();
  await tab.select("shower");
  await tab.button("Edit prefab").click();
  await tab.showing("Ball");
  await tab.enter("Transform scale x", "5");
  await tab.sees("green", [2, 1, 0]);
  const { entities } = await server.call("world.query", { all: ["RenderMesh"] });
  const places = entities.map(({ components }) => components.Translation.value);
  assert.deepEqual(places, Array(3).fill([0, 1, 0]));
});

test("a crowd of spheres takes one draw call and no triangles, and can be picked", async () => {
  const objects = [CAMERA, shower({ count: 2100, radius: 1 })];
  const server = await serve({ objects, files });
  const edit = (path, value) =>
    server.call("scene.edit", { ops: [{ op: "set", id: "ball.scene.json:ball", path, value }] });
  await edit("/components/Transform/scale", [0.2, 0.2, 0.2]);
  await server.call("play.step");
  const tab = await open(server);
  await eventually(() => tab.drawn("instances"), 2100);
  assert.deepEqual([await tab.drawn("calls"), await tab.drawn("triangles")], [2, 0]);
  await tab.sees("red", [0, 1, 0]);
  await edit("/components/MeshRenderer/color", [0, 0, 1, 1]);
  await tab.sees("blue", [0, 1, 0]);
  await tab.sees("nothing", [0, 1.9, 0]);
  await edit("/components/Transform/scale/1", 2);
  await tab.sees("blue", [0, 1.9, 0]);
  await tab.sees("nothing", [1.6, 1, 0]);
  assert.equal(await tab.drawn("triangles"), 0);
  await tab.clickAt([0, 1, 0]);
  await tab.page.getByText("A copy of ball.scene.json").waitFor();
});

test("what is created or placed from a menu goes to the middle of the view", async () => {
  const files = { "post.scene.json": scene([{ id: "post" }]) };
  const mark = {
    id: "mark",
    components: { Transform: { position: [3, 0, 0] }, MeshRenderer: { color: [1, 0, 0, 1] } },
  };
  const tab = await open(await serve({ objects: [CAMERA, mark], files }));
  const position = () => tab.labelled("Live Transform position").locator("span").allTextContents();
  await tab.sees("red", [3, 0, 0]);
  await tab.choose("Light", "Create");
  await eventually(position, ["0", "3", "-2"]);
  await tab.page.getByRole("tab", { name: "Project" }).click();
  await tab.button("post.scene.json").dblclick();
  await eventually(position, ["0", "0", "-2"]);
});
