// Undo and redo from the keyboard.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser(["--disable-3d-apis"]);

test("the keys take back this tab's edits alone, and say what is in the way", async () => {
  const objects = [{ id: "ship" }, { id: "rock" }, { id: "post" }];
  const server = await serve({ objects });
  const tab = await open(server);
  const press = (key) => tab.page.keyboard.press(key);
  const outline = (expected) => eventually(() => tab.outline(), expected);
  const asBob = (op) => server.call("scene.edit", { author: "bob", ops: [op] });

  await tab.select("rock");
  await press("Delete");
  await outline(["ship", "post"]);
  await asBob({ op: "set", id: "ship", path: "/name", value: "Ark" });
  for (const redo of ["Control+Shift+Z", "Control+y"]) {
    await press("Control+z");
    await outline(["Ark", "rock", "post"]);
    await press(redo);
    await outline(["Ark", "post"]);
  }
  await press("Control+y");
  await tab.page.getByText("Nothing to redo").waitFor();

  await asBob({ op: "create", id: "rock" });
  await press("Control+z");
  const notice = await tab.page.getByText("Could not undo").textContent();
  assert.match(notice, /"bob" created another "rock"/);
  await press("Control+z");
  await tab.page.getByText("Left that edit as it is").waitFor();
  await press("Control+z");
  await tab.page.getByText("Nothing to undo").waitFor();
});
