// Temporary projects for tests.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
export const MAIN_SCENE = "main.scene.json";

const projects = [];
process.on("exit", () => {
  for (const folder of projects) rmSync(folder, { recursive: true, force: true });
});

/** A scene file's content. `rest` adds top-level keys, such as `types`. */
export function scene(objects = [], rest = {}) {
  return { livelink: 1, ...rest, objects };
}

/** A scene that refers to these files, so that they are served. */
export function referringTo(paths, objects = []) {
  const types = { Files: { paths: { type: "list", of: "asset" } } };
  return scene([...objects, { id: "files", components: { Files: { paths } } }], { types });
}

/**
 * Makes a folder that lasts until the process ends, and returns its path. `files` maps paths to
 * text, to bytes, or to anything else, which is written as JSON.
 */
export function makeProject(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "livelink-test-")));
  projects.push(folder);
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
  return folder;
}
