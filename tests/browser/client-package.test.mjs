// The TypeScript client's package in a page, with no bundler.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { serve } from "../e2e/support/livelink.mjs";
import { installClient } from "../e2e/support/package.mjs";
import { makeProject } from "../e2e/support/project.mjs";
import { launchBrowser } from "./support/browser.mjs";

test("a page edits and mirrors the world, and is told that it cannot send a token", async (t) => {
  const server = await serve(t, { types: { Wide: { id: "u64" } } });
  const home = installClient(makeProject());
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  // A document that really comes from the server, since only that origin may connect.
  await page.route("**/dist/*.js", (route) =>
    route.fulfill({ path: join(home, new URL(route.request().url()).pathname) }),
  );
  await page.goto(`${server.url}icon.svg`);

  const outcome = await page.evaluate(async (url) => {
    const { Client, WorldMirror } = await import("/dist/index.js");
    const client = await Client.connect(url);
    const mirror = new WorldMirror(client, { components: ["Wide"] });
    await mirror.ready();
    await client
      .transaction()
      .create({ id: "a", components: { Wide: { id: 2n ** 63n + 1n } } })
      .commit();
    const refusal = await Client.connect(url, { token: "t" }).catch(({ message }) => message);
    return { entities: [...mirror.entities.values()], refusal };
  }, server.url);
  assert.deepEqual(outcome.entities, [
    { guid: "a", name: "a", components: { Wide: { id: "9223372036854775809" } } },
  ]);
  assert.match(outcome.refusal, /takes no token/);
});
