import assert from "node:assert/strict";
import { test } from "node:test";
import { scene } from "../e2e/support/project.mjs";
import { eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser(["--disable-3d-apis"]);

const TANK = "tank.scene.json";
const files = { [TANK]: scene([{ id: "tank" }, { id: "gun", parent: "tank" }]) };
const selectedRows = (tab) =>
  tab.page
    .getByRole("treeitem", { selected: true })
    .evaluateAll((rows) => rows.map((row) => row.ariaLabel));

test("several objects are picked, moved, switched, copied and deleted together", async () => {
  const objects = ["a", "b", "c", "d"].map((id) => ({ id }));
  const server = await serve({ objects });
  const [tab, other] = [await open(server), await open(server)];
  const { keyboard } = tab.page;
  const outline = (...rows) => eventually(() => tab.outline(), rows);

  await tab.row("d").click();
  await tab.row("b").click({ modifiers: ["Shift"] });
  await tab.row("c").click({ modifiers: ["Control"] });
  await eventually(() => selectedRows(tab), ["b", "d"]);
  await other
    .row("d")
    .getByTitle(/^Selected by/)
    .waitFor();
  await tab.row("d").dragTo(tab.row("a"));
  await outline("a", " b", " d", "c");
  await tab.row("c").dragTo(tab.row("d"), { targetPosition: { x: 60, y: 2 } });
  await outline("a", " b", " c", " d");
  await tab.row("b").getByLabel("Deactivate").click();
  await tab.row("d").getByLabel("Activate").waitFor();

  await tab.page.getByRole("tree").press("Home");
  await keyboard.press("Shift+ArrowDown");
  await eventually(() => selectedRows(tab), ["a", "b"]);
  await tab.copied(() => keyboard.press("Control+c"));
  await keyboard.press("Control+d");
  await outline("a", " b", " c", " d", "a 2");
  await eventually(() => selectedRows(tab), ["a 2"]);
  await keyboard.press("F2");
  await tab.enter("New name", "twin");
  await outline("a", " b", " c", " d", "twin");
  await tab.select("c");
  await keyboard.press("Control+v");
  await outline("a", " b", " c", " d", " a", "twin");
  assert.equal((await server.call("scene.info")).objects, 12);

  await keyboard.press("Control+a");
  await tab.labelled("Properties").getByText("6 objects").waitFor();
  await keyboard.press("Delete");
  await tab.page.getByText("The scene is empty").waitFor();
  await keyboard.press("Control+z");
  await eventually(() => other.outline(), ["a", "twin"]);
});

test("new objects are numbered after their siblings, in one step of undo", async () => {
  const long = "ü".repeat(510);
  const objects = [
    { id: "first", name: "Rock_01" },
    { id: "second", name: "Rock_09" },
    { id: "third", name: long },
    { id: "inner", name: "Cube", parent: "third" },
  ];
  const tab = await open(await serve({ objects }));
  const { keyboard } = tab.page;
  for (const name of ["Cube", "Cube 2"]) {
    await tab.choose("Cube", "Create");
    await tab.showing(name);
  }
  await tab.select(long);
  await tab.enter("Transform position x", "1");
  await tab.page.getByText("You, at").first().waitFor();
  await keyboard.press("Control+d");
  await tab.showing(`${long} 2`);
  await keyboard.press("Control+z");
  await tab.select("Rock_01");
  await keyboard.press("Control+d");
  await eventually(() => tab.outline(), ["Rock_01", "Rock_10", "Rock_09", long, "Cube", "Cube 2"]);
  await tab.row("Cube 2").hover();
  await tab.page.mouse.down();
  await tab.row(long).hover();
  await tab.row(long).hover();
  await eventually(async () => (await tab.outline())[4], " Cube");
  await tab.page.mouse.up();
  await tab.labelled("Search").fill("second");
  await eventually(() => tab.outline(), ["Rock_09"]);
});

test("a drag keeps the world pose, undoes exactly, warns of shear and refuses a cycle", async () => {
  const posed = (id, Transform) => ({ id, components: { Transform } });
  const child = posed("child", { position: [1, 2, 3], rotation: [10, 20, 30] });
  const objects = [
    posed("parent", { position: [5, 0, 1], rotation: [0, 90, 15], scale: [2, 2, 2] }),
    posed("squashed", { scale: [1, 3, 1] }),
    child,
  ];
  const server = await serve({ objects });
  const tab = await open(server);
  const pose = async () =>
    (await server.call("world.get", { entity: "child" })).components.LocalToWorld.value;
  const before = await pose();

  await tab.row("child").dragTo(tab.row("parent"));
  await eventually(() => tab.outline(), ["parent", " child", "squashed"]);
  assert.ok((await pose()).every((value, at) => Math.abs(value - before[at]) < 1e-4));
  await tab.row("parent").dragTo(tab.row("child"));
  await tab.page.getByText("Could not move it: that would be a cycle").waitFor();
  await tab.page.keyboard.press("Control+z");
  await eventually(() => server.call("scene.get", { id: "child" }), child);

  await eventually(() => tab.outline(), ["parent", "squashed", "child"]);
  await tab.row("child").dragTo(tab.row("squashed"));
  await tab.page.getByText(/^Moved, but .* shear/).waitFor();
});

test("each kind of row is marked, and prefabs are made and placed", async () => {
  const objects = [
    { id: "fan", components: { Spin: {}, "Spin#more": {} } },
    { id: "odd", components: { Spinn: {} } },
  ];
  const server = await serve({ objects, files });
  const tab = await open(server);
  await tab.page.getByRole("tab", { name: "Project" }).click();
  await tab.button(TANK).dragTo(tab.row("odd"), { targetPosition: { x: 60, y: 2 } });
  await server.call("world.edit", { ops: [{ op: "create", name: "Spark" }] });
  await server.call("play.step");
  for (const name of ["Spawned", "tank", "fan"]) await tab.row(name).getByLabel("Expand").click();
  const kinds = () =>
    tab.page
      .getByRole("treeitem")
      .evaluateAll((rows) => rows.map((row) => `${row.ariaLabel} ${row.dataset.kind}`).join());
  await eventually(
    kinds,
    "fan object,#more additional,tank instance,gun member,odd object,Spawned spawned,Spark spawned",
  );
  await tab.row("odd").getByTitle("Has problems").waitFor();

  await tab.row("#more").click();
  await eventually(() => tab.labelled("Components of fan#more").getByText("Spin").count(), 1);
  await tab.labelled("Search").fill("spin");
  await eventually(() => tab.outline(), ["fan"]);
  await tab.labelled("Search").fill("spark");
  await tab.row("Spark").click();
  await tab.labelled("Search").fill("");
  await tab.button("Delete (Del)").click();
  await tab.row("Spawned").waitFor({ state: "detached" });

  await tab.row("fan").click({ button: "right" });
  await tab.choose("Make a prefab…");
  await tab.enter("Path", "parts/fan");
  await tab.button("parts/fan.scene.json").dblclick();
  await eventually(() => tab.page.getByTitle("An instance of parts/fan.scene.json").count(), 2);
});

test("100,000 objects expand, scroll, search and edit with few rows and few bytes", async () => {
  const objects = Array.from({ length: 100_000 }, (_, i) => ({
    id: `n${i}`,
    parent: i > 0 && i <= 50_000 ? "n0" : undefined,
  }));
  objects[50_000].components = { Spin: {} };
  const server = await serve({ objects, args: ["--play"] });
  const tab = await open(server);
  const devtools = await tab.page.context().newCDPSession(tab.page);
  let bytes = 0;
  devtools.on("Network.webSocketFrameReceived", ({ response }) => {
    bytes += response.payloadData.length;
  });
  await devtools.send("Network.enable");

  await tab.row("n0").getByLabel("Expand").click();
  await tab.select("n1");
  await tab.page.getByRole("tree").evaluate((tree) => tree.scrollTo(0, tree.scrollHeight / 4));
  await tab.row("n25005").click({ modifiers: ["Shift"] });
  await tab.labelled("Properties").getByText("1,000 objects").waitFor();
  await tab.page.keyboard.press("End");
  await tab.showing("n99999");
  await tab.enter("Name", "last");
  await eventually(async () => (await tab.outline()).slice(-2), ["n99998", "last"]);
  assert.ok((await tab.outline()).length < 50);

  await tab.labelled("Search").fill("N7");
  await tab.row("n7").waitFor();
  await tab.page.getByRole("tree").evaluate((tree) => tree.scrollTo(0, tree.scrollHeight));
  await tab.row("n7089").waitFor();
  await tab.choose("Spin", "Search by component");
  await eventually(() => tab.outline(), ["n50000"]);
  await tab.select("n50000");
  await tab.labelled("Search").fill("");
  await tab.row("n50001").waitFor();
  assert.ok(bytes > 0 && bytes < 2 << 20, `${bytes} bytes`);
});
