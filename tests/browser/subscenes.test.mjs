import assert from "node:assert/strict";
import { test } from "node:test";
import { scene } from "../e2e/support/project.mjs";
import { CAMERA, eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser();

const cube = (x, more) => ({ Transform: { position: [x, 0, 0] }, MeshRenderer: {}, ...more });
const files = {
  "block.scene.json": scene([
    { id: "house", name: "House", components: cube(-2) },
    { id: "shed", name: "Shed", components: cube(2, { Section: { number: 1 } }) },
  ]),
};
const block = {
  id: "block",
  name: "Block",
  components: { SubScene: { scene: "block.scene.json" } },
};

test("the hierarchy shows a subscene's sections, and opens and closes it in play", async () => {
  const server = await serve({ objects: [CAMERA, block], files, args: ["--play"] });
  const tab = await open(server);
  await eventually(() => tab.drawn("instances"), 2);
  await tab.choose("Keep unloaded", "Section 1: loaded, 1 entity");
  await tab.button("Section 1: unloaded, 1 entity").waitFor();
  await eventually(() => tab.drawn("instances"), 1);

  await tab.button("Open the subscene").click();
  await tab.select("Shed");
  await tab.button("Section 1: unloaded").waitFor();
  await server.call("scene.edit", {
    ops: [{ op: "set", id: "shed", path: "/name", value: "Hut" }],
  });
  await tab.row("Hut").waitFor();
  await tab.button("Close the subscene").click();
  await tab.page.getByText("This subscene has unsaved edits").waitFor();
  await server.call("scene.save");
  await tab.button("Close the subscene").click();
  await tab.row("Hut").waitFor({ state: "detached" });

  await tab.choose("Load as the scene says", "Section 1: unloaded, 1 entity");
  await eventually(() => tab.drawn("instances"), 2);
  assert.equal((await server.call("world.get", { entity: "shed" })).name, "Hut");
});
