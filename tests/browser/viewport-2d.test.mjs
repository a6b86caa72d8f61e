import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../e2e/support/wait.mjs";
import { png } from "./support/png.mjs";
import { at, eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser();

const HALF_HEIGHT = 4;
const FLAT_CAMERA = at("camera", [0, 0, 10], {
  Camera: { projection: "orthographic", size: HALF_HEIGHT },
});
const [RED, GREEN, BLUE] = [0, 1, 2].map((part) => [0, 0, 0, 255].with(part, 255));

async function openFlat(server) {
  const tab = await open(server);
  await eventually(() => tab.button("2D").getAttribute("aria-pressed"), "true");
  tab.pointAt = async ([x, y]) => {
    const box = await tab.canvas.boundingBox();
    const scale = box.height / 2 / HALF_HEIGHT;
    return { x: box.x + box.width / 2 + x * scale, y: box.y + box.height / 2 - y * scale };
  };
  return tab;
}

const set = (server, id, path, value) =>
  server.call("scene.edit", { ops: [{ op: "set", id, path: `/components/${path}`, value }] });

test("sprites are textured and in order, and follow their image", async () => {
  const files = {
    "flag.png": png([
      [RED, GREEN],
      [BLUE, [0, 0, 0, 0]],
    ]),
    "flag.png.json": { pixelsPerUnit: 0.5, filter: "nearest" },
  };
  const objects = [
    FLAT_CAMERA,
    at("flag", [0, 0, 0], { SpriteRenderer: { sprite: "flag.png", sortingOrder: 1 } }),
    at("bar", [1, 0, 5], {
      SpriteRenderer: { color: [1, 0, 0, 1] },
      Transform: { scale: [1, 4, 1] },
    }),
  ];
  const server = await serve({ objects, files });
  const tab = await openFlat(server);
  await tab.sees("red", [-1, 1]);
  await tab.sees("blue", [-1, -1]);
  await tab.sees("green", [1, 1]); // Over the bar, though that is nearer,
  await tab.sees("red", [1, -1]); // which shows through the clear corner.

  await set(server, "bar", "SpriteRenderer/sortingLayer", 1);
  await tab.sees("red", [1, 1]);
  writeFileSync(
    join(server.folder, "flag.png"),
    png([
      [GREEN, GREEN],
      [GREEN, GREEN],
    ]),
  );
  await tab.sees("green", [-1, -1]);
  await tab.clickAt([1, 1]);
  await tab.showing("bar");
});

test("a collider is outlined where it collides, until that is switched off", async () => {
  const wall = at("wall", [0, 0, 0], {
    BoxCollider2D: { offset: [1, 0] },
    Transform: { rotation: [0, 0, 90], scale: [2, 6, 1] },
  });
  const server = await serve({ objects: [FLAT_CAMERA, wall] });
  const tab = await openFlat(server);
  await eventually(() => tab.drawn("overlaid"), 1);
  await tab.clickAt([-3, 1.5]);
  await tab.showing("wall");

  await tab.page.keyboard.press("Escape");
  await tab.page.getByText("Select an object").waitFor();
  await set(server, "wall", "BoxCollider2D/size", [1, 0.5]);
  await until(async () => {
    await tab.clickAt([-1.5, 1.5]);
    return (await tab.row("wall").getAttribute("aria-selected")) === "true";
  }, "the outline to be at the new size");

  await tab.choose("Colliders", "Show");
  await eventually(() => tab.drawn("overlaid"), 0);
});
