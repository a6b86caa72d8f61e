// The TypeScript client as an outsider has it: unpacked from the archive that `make client` makes.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { REPOSITORY } from "./project.mjs";

const ARCHIVE = resolve(
  process.env.LIVELINK_CLIENT ?? join(REPOSITORY, "build/livelink-client.tgz"),
);

/** Puts it and its dependency into a folder's node_modules, and returns where it is. */
export function installClient(folder) {
  const home = join(folder, "node_modules/@livelink/client");
  mkdirSync(home, { recursive: true });
  execFileSync("tar", ["-xzf", ARCHIVE, "--strip-components=1", "-C", home]);
  symlinkSync(join(REPOSITORY, "tests/node_modules/ws"), join(folder, "node_modules/ws"));
  return home;
}
