import assert from "node:assert/strict";
import { test } from "node:test";
import { scene } from "../e2e/support/project.mjs";
import { until } from "../e2e/support/wait.mjs";
import { eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser(["--disable-3d-apis"]);

const Kit = {
  on: { type: "bool" },
  hp: { type: "i32", min: 0, max: 20 },
  big: { type: "u64" },
  turn: { type: "quat" },
  friend: { type: "entity" },
  drop: { type: "prefab" },
  stops: { type: "list", of: { type: "f32" } },
};
const componentsOf = async (server, id) => (await server.call("scene.get", { id })).components;
const set = (server, id, path, value) =>
  server.call("scene.edit", { ops: [{ op: "set", id, path: `/components/${path}`, value }] });
const axes = (tab, label) =>
  Promise.all([..."xyz"].map((axis) => tab.labelled(`${label} ${axis}`).inputValue()));

/** Presses a field and drags it; the button stays down. Shift makes a pixel 2.5 steps. */
async function scrub(tab, label, pixels) {
  await tab.labelled(label).scrollIntoViewIfNeeded();
  const { x, y } = await tab.labelled(label).boundingBox();
  await tab.page.mouse.move(Math.round(x) + 10, y + 10);
  await tab.page.mouse.down();
  await tab.page.keyboard.down("Shift");
  await tab.page.mouse.move(Math.round(x) + 10 + pixels, y + 10, { steps: 4 });
  await tab.page.keyboard.up("Shift");
}

test("numbers scrub and calculate, and angles stay as they are typed", async () => {
  const components = { Transform: { rotation: [0, 20, 30] }, Kit: {} };
  const server = await serve({ types: { Kit }, objects: [{ id: "a", components }] });
  const tab = await open(server);
  const { mouse, keyboard } = tab.page;
  const holds = (component, field, value) =>
    eventually(async () => (await componentsOf(server, "a"))[component][field], value);
  await tab.select("a");

  await scrub(tab, "Transform rotation x", 144);
  await mouse.up();
  await holds("Transform", "rotation", [360, 20, 30]);
  await keyboard.press("Control+z");
  await holds("Transform", "rotation", [0, 20, 30]);
  for (const label of ["Transform rotation", "Kit turn"]) {
    for (const axis of "xyz") await tab.enter(`${label} ${axis}`, "90");
  }
  await holds("Transform", "rotation", [90, 90, 90]);
  await holds(
    "Kit",
    "turn",
    [Math.SQRT1_2, 0, 0, Math.SQRT1_2].map((n) => Number(n.toFixed(8))),
  );

  await scrub(tab, "Kit hp", 40);
  await holds("Kit", "hp", 20);
  await keyboard.press("Escape");
  await mouse.up();
  await holds("Kit", "hp", undefined);
  assert.deepEqual(await axes(tab, "Kit turn"), ["90", "90", "90"]);

  await tab.enter("Transform position x", "-(0,1 + 0.2) * 2");
  await holds("Transform", "position", [-0.6, 0, 0]);
  await eventually(() => tab.labelled("Transform position x").inputValue(), "-0.6");
  await keyboard.press("Control+z");
  await eventually(() => tab.labelled("Transform position x").inputValue(), "0");
  await tab.enter("Kit big", "18446744073709551615 - 2");
  await eventually(() => tab.labelled("Kit big").inputValue(), "18446744073709551613");
  await keyboard.press("ArrowUp");
  await holds("Kit", "big", "18446744073709551614");
  await tab.enter("Kit big", "+= 2");
  await tab.labelled("Kit").getByRole("alert").waitFor();
  await keyboard.press("Escape");

  const types = { Kit: { ...Kit, hp: { type: "vec3" } } };
  await server.call("scene.edit", { ops: [{ op: "declare", types }] });
  await tab.enter("Kit hp y", "4");
  await holds("Kit", "hp", [0, 4, 0]);
});

test("several objects are edited at once, with pickers, and an edit waits for its answer", async () => {
  const unit = (id, x, more) => ({
    id,
    components: { Transform: { position: [x, 1, 0] }, MeshRenderer: {}, ...more },
  });
  const objects = [
    unit("a", 1, { Kit: { on: true, stops: [1, 2] } }),
    unit("b", 2, { Spin: {} }),
    { id: "c", name: "Castle" },
  ];
  const files = { "loot/coin.scene.json": scene([{ id: "coin" }]) };
  const server = await serve({ types: { Kit }, objects, files });
  const tab = await open(server);
  const both = (read, values) =>
    eventually(
      () => Promise.all(["a", "b"].map(async (id) => read(await componentsOf(server, id)))),
      values,
    );
  await tab.page.goto(`${server.url}#select=a,b`);
  await tab.page.getByText("Only some of them have Kit, Spin.").waitFor();
  assert.deepEqual(await axes(tab, "Transform position"), ["", "1", "0"]);
  await tab.enter("Transform position x", "*= 10");
  await both(({ Transform }) => Transform.position[0], [10, 20]);
  await tab.choose("sphere", "Choose MeshRenderer mesh");
  await both(({ MeshRenderer }) => MeshRenderer.mesh, ["sphere", "sphere"]);
  await tab.button("Add component").click();
  await tab.enter("Filter", "kit");
  await eventually(() => tab.labelled("Kit on").evaluate((box) => box.indeterminate), true);
  await tab.choose("Castle", "Choose Kit friend");
  await eventually(() => tab.labelled("Kit friend").inputValue(), "Castle");
  await tab.row("a").dragTo(tab.labelled("Kit friend"));
  await both(({ Kit }) => Kit.friend, ["b", "b"]);
  await tab.choose("loot/coin.scene.json", "Choose Kit drop");
  await both(({ Kit }) => Kit.drop, ["loot/coin.scene.json", "loot/coin.scene.json"]);

  await tab.select("a");
  await tab.choose("Move down", "Item 0 of Kit stops");
  await both(({ Kit }) => Kit.stops, [[2, 1], undefined]);
  const call = await tab.copied(() => tab.choose("Copy as API call", "Actions for Kit stops"));
  const [, url, request] = /^curl '(.*?)' .* -d '(.*)'$/.exec(call);
  await set(server, "a", "Kit/stops", []);
  assert.equal(url, `${server.url}rpc`);
  await server.post(JSON.parse(request));
  await both(({ Kit }) => Kit.stops, [[2, 1], undefined]);
  const link = await tab.copied(() => tab.choose("Copy a link", "Actions for the selection"));
  assert.equal(link, `${server.url}#select=a`);

  // A slow network: edits are held back, while everything else goes through.
  await tab.page.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
      if (!text.includes('"scene.edit"')) return send.call(this, text);
      globalThis.letGo = () => send.call(this, text);
    };
  });
  await tab.labelled("Kit on").click();
  const other = await open(server);
  await other.select("a");
  await other.enter("Kit hp", "7");
  await eventually(() => tab.labelled("Kit hp").inputValue(), "7");
  assert.equal(await tab.labelled("Kit on").isChecked(), false);
  await tab.page.evaluate(() => globalThis.letGo());
  await eventually(() => other.labelled("Kit on").isChecked(), false);
  await other.labelled("Kit on").click();
  await eventually(() => tab.labelled("Kit on").isChecked(), true);
});

test("live values are kept and reset, overrides reverted and applied", async () => {
  const PREFAB = "tank.scene.json";
  const files = {
    [PREFAB]: scene([
      { id: "tank", components: { Spin: { speed: 5 }, Light: {} } },
      { id: "gun", parent: "tank" },
    ]),
  };
  const objects = [
    { id: "e1", name: "e1", prefab: PREFAB, overrides: { gun: null } },
    { id: "e2", name: "e2", prefab: PREFAB },
    { id: "guard", components: { Kit: { friend: "e1" } } },
  ];
  const server = await serve({ types: { Kit }, objects, files });
  const tab = await open(server);
  const live = async (entity) => (await server.call("world.get", { entity })).components;
  const disturb = (value) =>
    server.call("world.edit", {
      ops: [{ op: "set", id: "e1", path: "/components/Translation/value/1", value }],
    });
  await tab.select("e1");
  await disturb(3);
  await tab.choose("Keep this value", "Actions for Transform position");
  await eventually(() => axes(tab, "Transform position"), ["0", "3", "0"]);
  await tab.button("Reset all live values").waitFor({ state: "detached" });
  await disturb(8);
  await tab.choose("Reset", "Actions for Transform position");
  await eventually(async () => (await live("e1")).Translation.value, [0, 3, 0]);

  await server.call("world.edit", { ops: [{ op: "delete", id: "e1" }] });
  await tab.button("Bring it back").click();
  await eventually(() => tab.labelled("Live Transform position").textContent(), "030");

  const marked = () => tab.page.locator(".field[data-overridden] > .field-name").allTextContents();
  await tab.enter("Spin speed", "9");
  await tab.enter("Transform scale x", "2");
  await eventually(marked, ["Scale", "Speed"]);
  await tab.row("e1").getByTitle("Differs from its prefab").waitFor();
  const [{ because }] = (await server.call("scene.explain", { id: "e1" })).converters.filter(
    ({ component }) => component === "Transform",
  );
  const why = await tab.labelled("Why it last converted").textContent();
  assert.ok(why.includes(`${because}You, at `) && why.includes("Set Transform.scale of e1"), why);
  await tab.choose("Apply to the prefab", "Actions for Spin speed");
  await eventually(async () => (await live("e2")).Spin.speed, 9);
  await tab.choose("Revert to the prefab", "Actions for Transform scale");
  await eventually(marked, []);

  await tab.button("Remove Light").click();
  await tab.page.getByText("Light is removed").waitFor();
  await tab.button("Revert the removal of gun").click();
  await tab.row("e1").getByLabel("Expand").waitFor();
  await tab.button("Revert all").click();
  await until(async () => (await live("e1")).Light, "the light to return");
  assert.equal((await live("guard")).Kit.friend, "e1");
  assert.deepEqual((await live("e1")).Translation.value, [0, 3, 0]);
});

test("a link is followed even if the page rewrites its address at that moment", async () => {
  const tab = await open(await serve({ objects: [{ id: "c", name: "Castle" }] }));
  await tab.page.evaluate(() => {
    location.hash = "#select=c";
    history.replaceState(null, "", location.pathname);
  });
  await tab.showing("Castle");
});
