// Takes docs/inspector.png and docs/city.png, for `make screenshot`.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { startServer } from "../e2e/support/livelink.mjs";
import { makeProject, REPOSITORY } from "../e2e/support/project.mjs";
import { launchBrowser } from "./support/browser.mjs";

const EDITS = [
  ["Spin speed", "75"],
  ["Bounce height", "1"],
  ["Transform position x", "1.2"],
];
/** Software drawing takes a while to catch up. */
const SETTLE_MS = 3000;

async function editThePlayground(page, server) {
  const row = (name) => page.getByRole("treeitem", { name });
  for (const name of ["Carousel", "Bouncers"]) await row(name).getByLabel("Expand").click();
  await row("Crate").click();
  await page.getByRole("tab", { name: "Changes" }).click();
  for (const [label, text] of EDITS) {
    await server.call("play.step", { ticks: 132 });
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press("Enter");
    await page
      .getByLabel("Transactions")
      .getByText(label.split(" ", 2).join("."))
      .first()
      .waitFor();
  }
  await server.call("play.step", { ticks: 12 });
  await page.locator("canvas").hover();
  await page.mouse.wheel(0, -400);
  await row("Crate").click();
}

async function flyIntoTheCity(page, server) {
  await server.call("play.step", { ticks: 1800 });
  await server.call("play.input", { key: "KeyW", down: true });
  await server.call("play.step", { ticks: 120 });
  // Playing hides the overlays, and this speed holds the picture still.
  await server.call("play.speed", { speed: 0.001 });
  await server.call("play.start");
  await page.getByRole("treeitem", { name: "Districts" }).getByLabel("Expand").click();
  await page.getByRole("tab", { name: "Sound" }).click();
}

async function take(browser, example, picture, arrange) {
  const folder = makeProject();
  cpSync(join(REPOSITORY, "examples", example), folder, { recursive: true });
  const server = await startServer({ folder, path: `${example}.scene.json` });
  const page = await browser.newPage({
    viewport: { width: 1600, height: 900 },
    colorScheme: "dark",
  });
  await page.goto(server.url);
  await arrange(page, server);
  await page.waitForTimeout(SETTLE_MS);
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(REPOSITORY, "docs", picture) });
  await page.close();
  await server.stop();
}

const browser = await launchBrowser();
try {
  await take(browser, "playground", "inspector.png", editThePlayground);
  await take(browser, "city", "city.png", flyIntoTheCity);
} finally {
  await browser.close();
}
