import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../e2e/support/wait.mjs";
import { at, CAMERA, eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser();

/** One green triangle that faces +Z and has no back. */
const TRIANGLE_FILES = {
  "art/a #1.bin": new Uint8Array(new Float32Array([-1, -1, 0, 1, -1, 0, 0, 1, 0]).buffer),
  "art/tri angle.gltf": {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "Sail", mesh: 0 }],
    meshes: [{ name: "Tri", primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0, 1, 0, 1], metallicFactor: 0 } }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: 3,
        type: "VEC3",
        min: [-1, -1, 0],
        max: [1, 1, 0],
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: "a%20%231.bin", byteLength: 36 }],
  },
};

async function seeGreen(tab, position) {
  await until(async () => {
    const [red, green] = await tab.colorAt(position);
    return green > 120 && green < 255 && red < green / 2;
  }, `green at ${position}`);
}

test("a click picks the nearest mesh or a light's marker, and reveals its row", async () => {
  const objects = [
    CAMERA,
    { id: "group" },
    { ...at("near", [0, 2, 4.5], { MeshRenderer: { mesh: "sphere" } }), parent: "group" },
    at("far", [0, 0, 0], { MeshRenderer: {}, Transform: { scale: [6, 1, 1] } }),
    at("lamp", [-3, 3, 0], { Light: {} }),
  ];
  const tab = await open(await serve({ objects }));
  await eventually(() => tab.drawn("instances"), 2);

  await tab.clickAt([0, 0, 0]);
  await tab.showing("near");
  await eventually(() => tab.row("near").getAttribute("aria-selected"), "true");
  await tab.clickAt([-3, 3, 0]);
  await tab.showing("lamp");
  await tab.clickAt([2.7, 0, 0]);
  await tab.showing("far");
  await tab.clickAt([3, 2.5, 0]);
  await tab.page.getByText("Select an object").waitFor();
});

test("cubes of many colours share a draw call, and a still scene is not redrawn", async () => {
  // All are in sight, or some would be dropped once the server knows of the camera.
  const cubes = Array.from({ length: 100 }, (_, i) =>
    at(`c${i}`, [i / 10 - 5, 0, -20], { MeshRenderer: { color: [i / 100, 0, 0, 1] } }),
  );
  const tab = await open(await serve({ objects: [CAMERA, ...cubes] }));
  await eventually(() => tab.drawn("triangles"), 1200);
  assert.equal(await tab.drawn("calls"), 2); // The grid is the other.

  await eventually(() => tab.canvas.getAttribute("aria-busy"), "false");
  await eventually(() => tab.canvas.getAttribute("data-due"), "false");
  const draws = await tab.drawn("draws");
  await tab.page.evaluate(async () => {
    for (let i = 0; i < 10; i++) await new Promise(requestAnimationFrame);
  });
  assert.equal(await tab.canvas.getAttribute("data-due"), "false");
  assert.equal(await tab.drawn("draws"), draws);
});

test("a glTF mesh is drawn in its material, mirrored or not, under a physical sun", async () => {
  const objects = [
    CAMERA,
    {
      id: "sun",
      components: {
        Transform: { position: [0, 3, 0] },
        Light: { type: "directional", intensity: 100000 },
      },
    },
    at("plain", [-2, 1, 0], { MeshRenderer: { mesh: "art/tri angle.gltf#Tri" } }),
    at("mirrored", [2, 1, 0], {
      MeshRenderer: { mesh: "art/tri angle.gltf" },
      Transform: { scale: [-1, 1, 1] },
    }),
  ];
  const tab = await open(await serve({ objects, files: TRIANGLE_FILES }));
  await seeGreen(tab, [-2, 0.7, 0]);
  await seeGreen(tab, [2, 0.7, 0]);
  await tab.clickAt([2, 0.7, 0]);
  await tab.showing("mirrored");
});

test("a click while a model loads does not keep it from being framed", async () => {
  const objects = [at("far", [500, 0, 0], { MeshRenderer: { mesh: "art/tri angle.gltf" } })];
  const tab = await open(await serve({ objects, files: TRIANGLE_FILES }));
  await eventually(() => tab.drawn("triangles"), 1);
  let request;
  await tab.page.route("**/*.gltf", (held) => {
    request = held;
  });
  await tab.page.reload();
  await until(() => request, "the model to be asked for");
  await tab.canvas.click();
  await request.continue();
  await eventually(() => tab.drawn("triangles"), 1);
  await tab.canvas.click();
  await tab.showing("far");
});

test("an imported file is drawn, and saving it asks for a path", async () => {
  const server = await serve({ files: TRIANGLE_FILES, path: "art/tri angle.gltf" });
  const tab = await open(server);
  await eventually(() => tab.drawn("triangles"), 1);

  await tab.page.keyboard.press("Control+s");
  assert.equal(await tab.labelled("Path").inputValue(), "tri angle.scene.json");
  await tab.enter("Path", "../outside.scene.json");
  await tab.page.getByRole("dialog").getByRole("alert").waitFor();

  const path = join(server.folder, "art/sail.scene.json");
  writeFileSync(path, "someone's work");
  await tab.enter("Path", "sail.scene.json");
  const replace = tab.page.getByRole("button", { name: "Replace" });
  await replace.waitFor();
  assert.equal(readFileSync(path, "utf8"), "someone's work");
  await replace.click();
  await tab.page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal(JSON.parse(readFileSync(path, "utf8")).livelink, 1);
});
