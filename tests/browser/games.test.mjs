// The SDL2 example, edited from the inspector as it runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildCoins, startCoins } from "../e2e/support/games.mjs";
import { eventually, useBrowser } from "./support/tab.mjs";

const { serve, open } = useBrowser(["--disable-3d-apis"]);

test("a game's answers and values are shown beside what was authored", async (t) => {
  const folder = await buildCoins();
  const server = await serve({ folder, path: "coins.scene.json" });
  await server.call("scene.edit", {
    ops: [{ op: "declare", types: { Player: { lives: "i32" } } }],
  });
  const tab = await open(server);
  const { page } = tab;
  await page.getByRole("tab", { name: "Games" }).click();
  await page.getByText("No game is attached").waitFor();
  await tab.select("Player");

  const game = startCoins(t, folder, server.url);
  const card = page.getByRole("listitem", { name: "Coins" });
  const values = page.getByRole("region", { name: "In Coins" });
  const row = (name) => () => values.getByRole("row", { name }).getByRole("cell").allTextContents();
  await card.getByText("15 entities").waitFor();
  await eventually(row("Transform.position[0]"), ["-8", "-8"]);
  await eventually(row("Player.score"), ["", "0"]);

  await tab.enter("Player speed", "50"); // A field that only the game's declaration has.
  await values.getByText("Rejected: Player.speed: over 20 m/s").waitFor();
  await tab.select("Coin 1");
  await eventually(row("Coin.state"), ["", "there"]);
  await tab.enter("Transform position x", "-8");
  await tab.enter("Transform position z", "4");
  await eventually(row("Coin.state"), ["", "taken"]);

  await card.getByRole("button", { name: /passes through walls/ }).click();
  await tab.showing("Player");
  await eventually(row("Player.score"), ["", "1"]);
  game.child.kill("SIGSTOP");
  await tab.enter("Player speed", "6");
  await card.getByText("Not answering; 1 change waiting").waitFor();
  game.child.kill("SIGCONT");
  await card.getByText("Every edit answered").waitFor();
  assert.equal(await page.getByText("passes through walls").count(), 0);

  await game.stop();
  await page.getByText("No game is attached").waitFor();
});
