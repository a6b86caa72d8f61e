// The dock's views of changes and of the world, and the other people.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser(["--disable-3d-apis"]);

const MARKUP = "<img src=x onerror=alert(1)>";

/** The text of each, on one line, without clock times. */
async function lines(locator) {
  const texts = await locator.allInnerTexts();
  return texts.map((text) =>
    text
      .replace(/\s*\d\d:\d\d:\d\d/, "")
      .replace(/\s+/g, " ")
      .trim(),
  );
}

async function show(tab, panel, view) {
  await tab.page.getByRole("tab", { name: panel }).click();
  if (view) await tab.button(view).click();
}

test("two people see each other's names, selections and edits", async () => {
  const objects = [{ id: "top", name: "Top", components: { Spin: { speed: 10 } } }, { id: "rock" }];
  const server = await serve({ objects });
  const [ann, bob] = [await open(server), await open(server)];
  await ann.button("Change your name").click();
  await ann.enter("Your name", MARKUP);
  await ann.select("rock");
  await bob.button(`${MARKUP}: rock`).click();
  await bob.showing("rock");

  await show(bob, "Changes");
  await ann.enter("Name", "门/Tür 🚪");
  await bob.row("门/Tür 🚪").waitFor();
  for (const value of [20, 30]) {
    const ops = [{ op: "set", id: "top", path: "/components/Spin/speed", value }];
    await server.call("scene.edit", { ops, author: "tool", gesture: "drag" });
  }
  const feed = bob.labelled("Transactions");
  await eventually(() => lines(feed.locator(".change")), ["Top Spin.speed 10 → 30"]);
  assert.deepEqual(await lines(feed.locator(".author")), ["tool", MARKUP]);

  await bob.button("Unsaved changes").click();
  const unsaved = () => lines(bob.labelled("Unsaved in main.scene.json").getByRole("listitem"));
  await eventually(unsaved, ["Top Spin.speed 10 → 30", '门/Tür 🚪 name nothing → "门/Tür 🚪"']);

  await show(ann, "Changes", "History");
  await ann.page.locator(":focus").getByText("History").waitFor();
  const authors = () => lines(ann.labelled("Edits").locator(".author"));
  await eventually(authors, ["tool", "You"]);
  await ann.labelled("Whose history").selectOption("My edits");
  await eventually(authors, ["You"]);
  await ann.button("Undo, 1 step").click();
  await eventually(unsaved, ["Top Spin.speed 10 → 30"]);
  await ann
    .labelled("Edits")
    .getByText(/^Undo: /)
    .waitFor();
  await ann.button("Redo, 1 step").click();
  await bob.row("门/Tür 🚪").waitFor();
  await ann.button("Save").click();
  await bob.page.getByText("The scene is as its files have it.").waitFor();

  await ann.enter("Name", "A mistake");
  await bob.button("Discard…").click();
  await bob.button("Discard them").click();
  await eventually(() => ann.outline(), ["Top", "门/Tür 🚪"]);
  await eventually(() => ann.labelled("File").textContent(), "Saved");

  await ann.page.goto("about:blank");
  await eventually(() => bob.labelled("People").getByRole("button").count(), 1);
});

test("archetypes lead to a query, which follows the world; a problem leads to its object", async () => {
  const plain = Array.from({ length: 400 }, (_, i) => ({ id: `p${i}` }));
  const spinning = [
    { id: "a", components: { Spin: { speed: 5 } } },
    { id: "b", components: { Spin: {}, MeshRenderer: {} } },
    { id: "off", active: false, components: { Spin: {} } },
  ];
  const odd = { id: "odd", parent: "p399", components: { Spinn: {} } };
  const server = await serve({ objects: [...plain, ...spinning, odd] });
  const tab = await open(server);

  await show(tab, "World");
  const { archetypes } = await server.call("world.archetypes");
  const { chunks, chunkRows } = archetypes.find(({ entities }) => entities === 400);
  const full = Math.round((400 / (chunks * chunkRows)) * 100);
  const largest = tab.labelled("Archetypes in the world").locator("tbody tr").first();
  const figures = async () => (await lines(largest.getByRole("cell"))).slice(1, 4);
  await eventually(figures, ["400", String(chunks), `${full}%`]);
  await largest.getByRole("button").click();
  const matches = (text) => eventually(() => tab.labelled("Matches").innerText(), text);
  await matches("400 entities");
  const found = tab.labelled("Matching entities").locator("tbody tr");
  assert.equal(await found.count(), 50);

  const terms = tab.page.getByRole("button", { name: /^Remove .* from the query$/ });
  for (let left = await terms.count(); left > 0; left--) await terms.first().click();
  const choose = async (menu, item) => {
    await tab.button(menu).click();
    await tab.page.getByRole("menuitem", { name: item, exact: true }).click();
  };
  await choose("With", "Spin");
  await matches("2 entities");
  await choose("Without", "RenderMesh");
  await eventually(() => lines(found), ["a a speed: 5, axis: [0, 1, 0]"]);
  await choose("More for the query", "Include disabled entities");
  await matches("2 entities");
  await server.call("world.edit", {
    ops: [{ op: "create", name: "new", components: { Spin: {} } }],
  });
  await matches("3 entities");
  await found.getByRole("button", { name: "off" }).click();
  await tab.showing("off");

  await tab.button("1 warning").click();
  await tab.labelled("Problems").getByRole("button", { name: /Spinn/ }).click();
  await tab.showing("odd");
  await tab.row("odd").waitFor();
});

test("systems are timed, switched, tuned, reordered and called", async () => {
  const objects = [{ id: "top", components: { Spin: {}, Gravity: {} } }];
  const server = await serve({ objects });
  const tab = await open(server);
  const read = async (name) =>
    (await server.call("systems.list")).systems.find((system) => system.name === name);
  const table = tab.labelled("Systems in running order");
  await show(tab, "Systems");
  await server.call("play.step", { ticks: 5 });
  const cells = () => lines(table.getByRole("row", { name: /Spin/ }).getByRole("cell"));
  const { mean } = (await read("Spin")).time;
  await eventually(cells, ["", "Spin", "1", `${mean.toFixed(3)} ms`]);

  await tab.labelled("Run Spin").click();
  await eventually(async () => (await read("Spin")).enabled, false);
  await tab.button("Undo “Switch Spin off”").click();
  await eventually(() => tab.labelled("Run Spin").isChecked(), true);
  assert.ok(await tab.labelled("Run LocalToWorld").isDisabled());

  await tab.button("Gravity").click();
  await tab.enter("Gravity acceleration", "1.5");
  await eventually(async () => (await read("Gravity")).settings.value.acceleration, 1.5);
  const before = await server.call("world.hash");
  await tab.button("Gravity.restart").click();
  await tab.labelled("The system Gravity").locator(".system-action output:not(:empty)").waitFor();
  assert.notEqual((await server.call("world.hash")).hash, before.hash);

  const names = () => table.getByRole("button").evaluateAll((all) => all.map((e) => e.ariaLabel));
  const first = (await names()).indexOf("Gravity");
  await tab.button("Run earlier").click();
  await eventually(async () => (await names()).indexOf("Gravity"), first - 1);

  await server.call("systems.edit", { order: ["BounceStop", "Gravity", "BounceStart"] });
  await eventually(async () => (await names()).join().includes("BounceStart,Bounce,"), true);
  await tab.button("Bounce").click();
  await tab.button("Run earlier").click();
  await tab.page.getByText(/^Could not reorder them: .*cycle/).waitFor();
});
