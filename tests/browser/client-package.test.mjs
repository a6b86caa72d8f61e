// The TypeScript client's package in a page, with no bundler.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import { join } from "node:path";
import test from "node:test";
import { TOKEN, TOKENS } from "../e2e/support/credentials.mjs";
import { serve } from "../e2e/support/livelink.mjs";
import { installClient } from "../e2e/support/package.mjs";
import { makeProject } from "../e2e/support/project.mjs";
import { launchBrowser } from "./support/browser.mjs";

test("a page at an allowed origin edits and mirrors the world, with a token", async (t) => {
  const home = installClient(makeProject());
  const site = http.createServer(({ url }, response) => {
    const isScript = url.endsWith(".js");
    response.setHeader("Content-Type", isScript ? "text/javascript" : "text/html");
    response.end(isScript ? readFileSync(join(home, url)) : "<title>A game</title>");
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close());
  const { port } = site.address();
  const args = ["--allow-origin", `http://localhost:${port}`];
  const server = await serve(t, { types: { Wide: { id: "u64" } }, args, env: TOKENS });
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://localhost:${port}/`);
  const given = { url: server.url, token: TOKEN };

  const outcome = await page.evaluate(async ({ url, token }) => {
    const { Client, WorldMirror } = await import("/dist/index.js");
    const client = await Client.connect(url, { token });
    const mirror = new WorldMirror(client, { components: ["Wide"] });
    await mirror.ready();
    await client
      .transaction()
      .create({ id: "a", components: { Wide: { id: 2n ** 63n + 1n } } })
      .commit();
    const refusal = await Client.connect(url).catch(({ message }) => message);
    const posted = await fetch(`${url}rpc`, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "scene.info" }),
    });
    return { entities: [...mirror.entities.values()], refusal, info: await posted.json() };
  }, given);
  assert.deepEqual(outcome.entities, [
    { guid: "a", name: "a", components: { Wide: { id: "9223372036854775809" } } },
  ]);
  assert.match(outcome.refusal, /cannot connect/);
  assert.equal(outcome.info.result.objects, 1);

  await page.goto(`http://127.0.0.1:${port}/`);
  const elsewhere = page.evaluate(async ({ url, token }) => {
    const { Client } = await import("/dist/index.js");
    await Client.connect(url, { token });
  }, given);
  await assert.rejects(elsewhere, /cannot connect/);
});
