// The timeline, recordings, plots, and what Stop offers to keep.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../e2e/support/wait.mjs";
import { eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser(["--disable-3d-apis"]);

const objects = [
  { id: "top", name: "Top", components: { Spin: { speed: 10 } } },
  { id: "rock", name: "Rock" },
];
const rename = (value) => [{ op: "set", id: "rock", path: "/name", value }];
const tickOf = async (server) => (await server.call("play.status")).tick;

test("edits are marked by author, and the past is scrubbed, stepped and branched", async () => {
  const server = await serve({ objects });
  const [tab, other] = [await open(server), await open(server)];
  await tab.select("Rock");
  await server.call("play.step", { ticks: 120 });
  await server.call("scene.edit", { ops: rename("Stone"), author: "<b>ann", label: "Rename" });
  await server.call("play.step", { ticks: 120 });
  await tab.showing("Stone");
  await tab.enter("Name", "Boulder");
  await tab.row("Boulder").waitFor();
  await server.call("play.step", { ticks: 60 });
  const live = await server.call("world.hash");

  const marks = [
    tab.button("<b>ann: Rename at 0:02.00"),
    tab.page.getByLabel(/^You: .* 0:04\.00$/),
  ];
  const colors = await Promise.all(marks.map((mark) => mark.evaluate((e) => e.style.background)));
  assert.notEqual(colors[0], colors[1]);
  await marks[0].click();
  await eventually(() => other.outline(), ["Top", "Stone"]);
  await other.page.getByText("Looking back").waitFor();
  await tab.showing("Stone");

  // The track stands for ten seconds, so a tenth of it is 60 ticks.
  const slider = tab.page.getByRole("slider", { name: "Moment" });
  const { x, y, width } = await slider.boundingBox();
  await tab.page.mouse.move(x + width * 0.45, y + 4);
  await tab.page.mouse.down();
  await tab.showing("Boulder");
  await tab.page.mouse.move(x + width * 0.1, y + 4, { steps: 5 });
  await tab.page.mouse.up();
  await until(async () => Math.abs((await tickOf(server)) - 60) <= 3, "the drag to arrive");
  await tab.showing("Rock");
  await slider.press("PageDown");
  await eventually(() => tickOf(server), 120);
  await tab.button("Step back").click();
  await eventually(() => tickOf(server), 119);
  await tab.button("Step").click();
  await tab.showing("Stone");

  await other.button("Back to live").click();
  await tab.showing("Boulder");
  assert.deepEqual(await server.call("world.hash"), live);

  await marks[0].click();
  await tab.button("Branch from here").click();
  await tab.labelled("Playback").waitFor({ state: "detached" });
  assert.equal(await tickOf(server), 120);
  await tab.showing("Stone");
  await tab.button("Undo “Rewind”").click();
  await tab.showing("Boulder");

  await tab.labelled("Speed of time").selectOption("0.25");
  await eventually(() => other.labelled("Speed of time").inputValue(), "0.25");
});

test("a recording is made, downloaded, and opened from the list or the computer", async () => {
  const server = await serve({ objects });
  const tab = await open(server);
  await tab.button("Record").click();
  await tab.page.getByText(/^Recording to recordings\/main-/).waitFor();
  await server.call("play.step", { ticks: 30 });
  await server.call("scene.edit", { ops: rename("Stone") });
  await tab.button("Stop recording").click();
  await tab.button("Record").waitFor();

  await tab.button("Recordings").click();
  const downloading = tab.page.waitForEvent("download");
  await tab.button("Download").click();
  const file = await (await downloading).path();
  const [{ path }] = (await server.call("record.list")).recordings;
  assert.deepEqual(readFileSync(file), readFileSync(join(server.folder, path)));

  await tab.button("Open").click();
  await eventually(() => tab.outline(), ["Top", "Rock"]);
  await tab.button("Play").click();
  await eventually(() => tab.outline(), ["Top", "Stone"]);
  await tab.button("Back to live").click();
  await tab.page.getByText("Unsaved changes").waitFor();

  await tab.button("Recordings").click();
  const picker = tab.page.locator("dialog input[type=file]");
  await picker.setInputFiles({
    name: "a.jsonl",
    mimeType: "text/plain",
    buffer: Buffer.from("{}"),
  });
  await tab.page.getByRole("alert").getByText("Could not open it").waitFor();
  await picker.setInputFiles(file);
  await tab.button("Branch from here").click();
  await tab.select("Rock");
  await tab.enter("Name", "Pebble");
  await tab.row("Pebble").waitFor();
  await tab.button("Discard the branch").click();
  await eventually(() => tab.outline(), ["Top", "Stone"]);
});

test("a field is plotted as it changes, and Stop offers to keep it", async () => {
  const server = await serve({ objects });
  const tab = await open(server);
  const path = "/components/Translation/value/1";
  const lift = (value) =>
    server.call("world.edit", { ops: [{ op: "set", id: "rock", path, value }] });
  await tab.select("Rock");
  await tab.page.getByRole("tab", { name: "Plots" }).click();
  await tab.button("Plot a field").click();
  await tab.page.getByRole("menuitem", { name: "Translation.value[1]" }).click();
  const plot = tab.labelled("Plot of Translation.value[1]");
  const shows = (value) => eventually(() => plot.locator("output").innerText(), String(value));
  const points = () => plot.locator(".plot-area").getAttribute("data-points");
  await shows(0);
  for (const value of [2, 5, 3.5]) {
    await server.call("play.step", { ticks: 10 });
    await lift(value);
    await shows(value);
  }
  await eventually(points, "4");

  await tab.page.getByRole("slider", { name: "Moment" }).press("Shift+ArrowLeft");
  await shows(0);
  await tab.button("Back to live").click();
  await shows(3.5);
  await eventually(points, "4");

  await tab.button("Stop").click();
  await shows(0);
  await tab.page.getByText("Play had changed 2 values").waitFor();
  await tab.button("Keep some…").click();
  assert.equal(await tab.labelled("Top Transform.rotation").isChecked(), false);
  await tab.button("Keep 1 value").click();
  await shows(3.5);
  const transformOf = async (id) => (await server.call("scene.get", { id })).components.Transform;
  assert.deepEqual(await transformOf("rock"), { position: [0, 3.5, 0] });
  assert.equal((await transformOf("top"))?.rotation, undefined);
});
