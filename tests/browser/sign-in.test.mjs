// Signing in from another machine's point of view: beyond loopback, where a namespace can be made.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { serve } from "../e2e/support/livelink.mjs";
import { ADDRESS, enterNamespace } from "../e2e/support/namespace.mjs";
import { DEADLINE_MS, until } from "../e2e/support/wait.mjs";
import { launchBrowser } from "./support/browser.mjs";

const WHERE = enterNamespace().skip ? ["--require-token"] : ["--host", ADDRESS];
const objects = [{ id: "ship", components: { MeshRenderer: {}, Spin: { speed: 5 } } }];

let browser;
before(async () => {
  browser = await launchBrowser(["--no-proxy-server"]);
});
after(() => browser.close());

async function open(t, url) {
  const page = await browser.newPage({
    ignoreHTTPSErrors: true,
    viewport: { width: 1060, height: 520 },
  });
  t.after(() => page.close());
  page.setDefaultTimeout(DEADLINE_MS);
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto(url);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const shows = (text) => page.getByText(text, { exact: true }).waitFor();
  const signIn = async (token) => {
    await page.getByLabel("Token").fill(token);
    await button("Sign in").click();
  };
  return { page, requested, button, shows, signIn };
}

test("the link signs in over TLS, and leaves only a cookie that scripts cannot read", async (t) => {
  const server = await serve(t, { objects, args: [...WHERE, "--tls"] });
  const { page, requested, button, shows } = await open(
    t,
    `${server.printed("to edit")}&select=ship`,
  );
  await shows("Connected");
  await button("Step").click();
  await until(async () => (await server.call("play.status")).tick === 1);

  const [{ httpOnly, sameSite, secure, value }] = await page.context().cookies();
  assert.deepEqual(
    { httpOnly, sameSite, secure },
    { httpOnly: true, sameSite: "Strict", secure: true },
  );
  assert.equal(page.url(), `${server.url}#select=ship`);
  const stored = await page.evaluate(() =>
    JSON.stringify([document.cookie, localStorage, sessionStorage]),
  );
  assert.ok(!`${stored}${requested}${value}`.includes(server.token));
  assert.ok(!stored.includes(value));

  await page.reload();
  await button("Sign out").click();
  await shows("Not signed in");
  assert.deepEqual(await page.context().cookies(), []);
});

test("the page says when it is not signed in, and when it may only read", async (t) => {
  const args = [...WHERE, "--allow-plain-text"];
  const server = await serve(t, { objects, args });
  const { page, button, shows, signIn } = await open(t, `${server.url}#select=ship`);
  await shows("Not signed in");
  await signIn("0123456789abcdef");
  await page.getByRole("alert").getByText("does not accept this token").waitFor();

  await signIn(server.printed("read-only"));
  await shows("Connected");
  await button("Read-only").waitFor();
  for (const name of ["Play", "Step", "Save", "Record", "Create", "Remove Spin"])
    assert.ok(await button(name).isDisabled(), name);
  const speed = page.getByLabel("Spin speed", { exact: true });
  assert.ok(await speed.isDisabled());
  const ops = [{ op: "set", id: "ship", path: "/components/Spin/speed", value: 7 }];
  await server.call("scene.edit", { ops });
  await until(async () => (await speed.inputValue()) === "7");
  assert.equal(await page.locator(".notice").count(), 0);

  await button("Read-only").click();
  await signIn(server.token);
  await button("Step").click();
  await until(async () => (await server.call("play.status")).tick === 1);

  await server.stop();
  const restarted = await serve(t, { objects, args: [...args, "--port", `${server.port}`] });
  await shows("Not signed in");
  await page.goto(restarted.printed("to edit"));
  await shows("Connected");
});
