// Makes docs/inspector.png: `make && node tests/browser/screenshot.mjs`.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { startServer } from "../e2e/support/livelink.mjs";
import { makeProject, REPOSITORY } from "../e2e/support/project.mjs";
import { launchBrowser } from "./support/browser.mjs";

const folder = makeProject();
cpSync(join(REPOSITORY, "examples/playground"), folder, { recursive: true });
const server = await startServer({ folder, path: "playground.scene.json" });
const browser = await launchBrowser();
try {
  await server.call("play.step", { ticks: 108 });
  const page = await browser.newPage({ viewport: { width: 1440, height: 810 } });
  await page.goto(server.url);
  const row = (name) => page.getByRole("treeitem", { name });
  for (const name of ["Carousel", "Bouncers"]) await row(name).getByLabel("Expand").click();
  await row("Crate").click();
  await page.getByLabel("BounceState").waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(REPOSITORY, "docs/inspector.png") });
} finally {
  await browser.close();
  await server.stop();
}
