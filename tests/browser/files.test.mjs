// What the inspector shows of changes on the disk.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MAIN_SCENE, scene } from "../e2e/support/project.mjs";
import { useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser(["--disable-3d-apis"]);

test("a broken file is shown as an error, and a clash with both its values", async () => {
  const server = await serve({ objects: [{ id: "a" }] });
  const tab = await open(server);
  const write = (text) => writeFileSync(join(server.folder, MAIN_SCENE), text);
  await server.call("scene.edit", { ops: [{ op: "set", id: "a", path: "/name", value: "Mine" }] });
  write("{");
  await tab.page.getByRole("button", { name: "1 error" }).waitFor();

  write(JSON.stringify(scene([{ id: "a", name: "Theirs" }])));
  await tab.page.getByText("No problems").waitFor();
  await tab.button('Keep the file’s "Theirs"').waitFor();
  await tab.button('Restore "Mine"').click();
  await tab.button("1 conflict").waitFor({ state: "detached" });
  assert.equal((await server.call("scene.get", { id: "a" })).name, "Mine");
});
