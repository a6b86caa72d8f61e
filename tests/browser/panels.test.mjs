// These run without WebGL, which shows that the rest of the page does not need it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MAIN_SCENE } from "../e2e/support/project.mjs";
import { until } from "../e2e/support/wait.mjs";
import { eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser(["--disable-3d-apis"]);

const BALL = { id: "ball", components: { Bounce: {} } };
const componentsOf = async (server, id) => (await server.call("scene.get", { id })).components;
const revisionOf = async (server) => (await server.call("play.status")).revision;

test("typing in a moving entity's field is undisturbed; Enter edits once, Escape never", async () => {
  const server = await serve({ objects: [BALL], args: ["--play"] });
  const tab = await open(server);
  await tab.page.getByText("no WebGL").waitFor();
  await tab.select("ball");
  const field = tab.labelled("Transform position y");
  const liveText = () => tab.labelled("Live Transform position").textContent();
  const typeSlowly = async (text) => {
    for (const key of text) {
      const before = await liveText();
      await tab.page.keyboard.type(key);
      await until(async () => (await liveText()) !== before, "the live value to move");
    }
  };

  await field.click();
  await typeSlowly("-1");
  const path = "/components/Transform/position/1";
  const { revision } = await server.call("scene.edit", {
    ops: [{ op: "set", id: "ball", path, value: 3 }],
  });
  await typeSlowly("2.5");
  assert.deepEqual(await field.evaluate((i) => [i.value, i.selectionStart]), ["-12.5", 5]);
  await field.press("Enter");
  await eventually(
    async () => (await componentsOf(server, "ball")).Transform.position,
    [0, -12.5, 0],
  );

  await field.fill("");
  await typeSlowly("77");
  await field.press("Escape");
  assert.equal(await field.inputValue(), "-12.5");
  await tab.enter("Name", "last");
  await tab.row("last").waitFor();
  assert.equal(await revisionOf(server), revision + 2);
});

test("every type of field can be edited, and a refusal shows in place", async () => {
  const Kit = {
    on: { type: "bool" },
    hp: { type: "i32", min: 0 },
    big: { type: "u64" },
    size: { type: "vec2" },
    turn: { type: "quat" },
    tint: { type: "color" },
    note: { type: "string" },
    friend: { type: "entity" },
    mood: { type: "enum", values: ["calm", "cross"] },
    stops: { type: "list", of: { type: "struct", fields: { wait: { type: "f32", default: 2 } } } },
  };
  const server = await serve({ types: { Kit }, objects: [{ id: "a" }, { id: "b" }] });
  const tab = await open(server);
  await tab.select("a");
  await tab.button("Add component").click();
  await tab.page.getByRole("menuitem", { name: "Kit" }).click();

  const refusal = tab.labelled("Kit").getByRole("alert");
  await tab.enter("Kit hp", "lots");
  await refusal.getByText("not a number").waitFor();
  await tab.enter("Kit hp", "-5");
  await refusal.getByText(/\b0\b/).waitFor();
  assert.equal(await tab.labelled("Kit hp").inputValue(), "-5");
  await tab.enter("Kit hp", "5");
  await refusal.waitFor({ state: "detached" });

  await tab.labelled("Kit on").click();
  await tab.enter("Kit big", "18446744073709551615");
  await tab.enter("Kit size y", "0,5");
  await tab.enter("Kit turn y", "180");
  await tab.labelled("Kit tint").fill("#ff0000");
  await tab.enter("Kit note", "héllo");
  await tab.enter("Kit friend", "b");
  await tab.labelled("Kit mood").selectOption("cross");
  await tab.button("Add to Kit stops").click();
  await tab.enter("Kit stops 0 wait", "4");
  await eventually(async () => (await componentsOf(server, "a")).Kit, {
    on: true,
    hp: 5,
    big: "18446744073709551615",
    size: [0, 0.5],
    turn: [0, 1, 0, 0],
    tint: [1, 0, 0, 1],
    note: "héllo",
    friend: "b",
    mood: "cross",
    stops: [{ wait: 4 }],
  });

  await tab.labelled("Kit enabled").click();
  await eventually(async () => (await componentsOf(server, "a")).Kit.$enabled, false);
  await tab.button("Remove Kit").click();
  await eventually(async () => (await componentsOf(server, "a"))?.Kit, undefined);
});

test("a misspelled component is listed as a problem, and shown as unknown", async () => {
  const objects = [{ id: "top", components: { Spinn: { speed: 5 } } }];
  const tab = await open(await serve({ objects }));
  await tab.page.getByRole("button", { name: /^1 (warning|error)$/ }).click();
  await tab.labelled("Problems").getByRole("button", { name: /Spinn/ }).click();
  await tab.labelled("Spinn").getByText("unknown component").waitFor();
  await tab.button("Remove Spinn").click();
  await tab.page.getByText("No problems").waitFor();
});

test("Space over the viewport reaches the game, and not the focused button", async () => {
  const ball = { id: "ball", components: { Bounce: { speed: 0.01, boost: 10 } } };
  const server = await serve({ objects: [ball] });
  const tab = await open(server);
  const phase = async () =>
    (await server.call("world.get", { entity: "ball" })).components.BounceState.phase;
  const pace = async () => {
    await server.call("play.pause");
    const before = await phase();
    await server.call("play.step");
    const after = await phase();
    await server.call("play.start");
    return after - before;
  };
  const usual = await pace();
  const boost = async () => Math.round((await pace()) / usual);
  await server.call("play.stop");

  await tab.button("Play").click();
  await tab.button("Pause").waitFor();
  await tab.canvas.hover({ force: true, position: { x: 20, y: 100 } });
  await tab.page.evaluate(() => addEventListener("click", () => console.error("a click"), true));
  await tab.page.keyboard.down("Space");
  await eventually(boost, 10);
  await tab.page.keyboard.up("Space");
  await eventually(boost, 1);

  await tab.page.keyboard.down("Space");
  await eventually(boost, 10);
  await tab.page.evaluate(() => dispatchEvent(new Event("blur")));
  await eventually(boost, 1);
});

test("step, play, pause, stop and save", async () => {
  const server = await serve({ objects: [BALL] });
  const tab = await open(server);
  for (const [button, shown] of [
    ["Step", /^Paused tick 1$/],
    ["Play", /^Playing tick \d\d/],
    ["Pause", /^Paused tick \d\d/],
    ["Stop", /^Stopped tick 0$/],
  ]) {
    await tab.button(button).click();
    await tab.page.getByText(shown).waitFor();
  }

  await tab.select("ball");
  await tab.enter("Bounce height", "3");
  await eventually(() => tab.labelled("File").textContent(), "Unsaved changes");
  await tab.labelled("Bounce speed").fill("2");
  await tab.page.keyboard.press("Control+s");
  await eventually(() => tab.labelled("File").textContent(), "Saved");
  const saved = JSON.parse(readFileSync(join(server.folder, MAIN_SCENE), "utf8"));
  assert.deepEqual(saved.objects[0].components.Bounce, { height: 3, speed: 2 });
});

test("after a restart the page reconnects, keeps the selection and shows no ghosts", async () => {
  const first = await serve({ objects: [BALL, { id: "ghost" }] });
  const tab = await open(first, {
    allowed: /^WebSocket connection to .* failed|net::ERR_CONNECTION_/,
  });
  await tab.select("ball");
  await first.stop();
  await eventually(() => tab.labelled("Server").textContent(), "Disconnected");
  await tab.enter("Bounce height", "9");
  await tab.page.getByRole("alert").getByText("not connected").waitFor();
  await tab.page.keyboard.press("Escape");

  await serve({
    objects: [{ id: "ball", components: { Bounce: { height: 2 } } }, { id: "new" }],
    args: ["--port", `${first.port}`],
  });
  await eventually(() => tab.outline(), ["ball", "new"]);
  await eventually(() => tab.labelled("Bounce height").inputValue(), "2");
  await eventually(() => tab.labelled("Live Bounce height").textContent(), "2");
});

test("names in other scripts, and with markup, stay text", async () => {
  const markup = '<img src=x onerror="alert(1)"><b>&amp;';
  const door = "门/Tür 🚪";
  const server = await serve({ objects: [{ id: "a" }] });
  const tab = await open(server);
  await tab.select("a");
  await tab.enter("Name", door);
  await tab.row(door).click({ button: "right" });
  await tab.choose("Create a child…");
  await tab.choose("Cube");
  await tab.row("Cube").dblclick();
  await tab.enter("New name", markup);
  await tab.labelled("Search").fill("门");
  await eventually(() => tab.outline(), [door]);
  await tab.button("Save").click();
  await tab.page.getByText(`Saved ${MAIN_SCENE}`).waitFor();
  assert.ok(readFileSync(join(server.folder, MAIN_SCENE), "utf8").includes(door));

  await until(() => /#select=\w{12}$/.test(tab.page.url()), "the address to name the child");
  await tab.page.reload();
  await eventually(() => tab.outline(), [door, ` ${markup}`]);
  assert.equal(await tab.row(markup).textContent(), markup);
  await tab.showing(markup);
  await tab.enter("Transform position x", "2");
  await eventually(() => tab.labelled("Live Transform position").textContent(), "200");
});

test("panels resize, the theme and the shortcuts are at hand, and all controls are named", async () => {
  const tab = await open(await serve({ objects: [BALL] }));
  const { page } = tab;
  const width = async () => Math.round((await tab.labelled("Hierarchy").boundingBox()).width);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const [before, light] = [await width(), await background()];
  await page.mouse.move(before, 300);
  await page.mouse.down();
  await page.mouse.move(before + 60, 300);
  await page.mouse.up();
  await tab.labelled("Hierarchy width").press("ArrowLeft");
  await tab.choose("Dark", "Theme: light");
  await page.reload();
  await eventually(width, before + 44);
  assert.notEqual(await background(), light);

  await page.keyboard.press("?");
  const listed = await page.getByRole("dialog").locator("kbd").allTextContents();
  for (const key of ["W", "E", "R", "F", "Delete", "Ctrl+Z", "Ctrl+S", "Ctrl+D"]) {
    assert.ok(listed.includes(key), key);
  }
  await page.keyboard.press("Escape");

  await tab.select("ball");
  const unnamed = await page
    .locator("button, input, select")
    .evaluateAll((controls) =>
      controls
        .filter((each) => !(each.ariaLabel || each.textContent.trim() || each.labels?.length))
        .map((each) => each.outerHTML),
    );
  assert.deepEqual(unnamed, []);
});

test("in a narrow window no control is cut off, covered or too small to read", async () => {
  const tab = await open(await serve({ objects: [BALL] }));
  await tab.select("ball");
  await tab.enter("Bounce height", "3");
  await tab.page.getByRole("tab", { name: "Changes" }).click();
  const controls = tab.page.locator(
    ":is(.toolbar, .timeline, .dock-bar, .hierarchy > header) :is(button, input):visible",
  );
  const unreachable = (all) =>
    all
      .filter((control) => {
        const { left, right, top, height } = control.getBoundingClientRect();
        const at = (x) => document.elementFromPoint(x, top + height / 2);
        return ![left + 3, right - 3].every((x) => control.contains(at(x)));
      })
      .map((control) => control.outerHTML);
  for (const width of [1000, 720, 420]) {
    await tab.page.setViewportSize({ width, height: 760 });
    await eventually(() => controls.evaluateAll(unreachable), []);
    assert.ok((await tab.canvas.boundingBox()).width >= 360, `the viewport at ${width}`);
    assert.ok(
      (await tab.labelled("Transform position x").boundingBox()).width >= 40,
      `at ${width}`,
    );
  }
});
