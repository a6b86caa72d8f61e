// Runs the examples in the docs against the real binary. A code block joins by a word after its
// language, and a page's blocks run in order, in a folder of their own with a copy of examples/:
//
//   ```json file=NAME   is written to that file
//   ```json objects     is some of a scene's objects, with no problem but files that are missing
//   ```sh serve         is one `livelink serve …`, which then stands for 127.0.0.1:7420; until
//                       there is one, the playground does
//   ```sh test          must succeed; so must ```js test and ```python test
//   ```text output      is what the block before it prints, with … for any text within a line
//   ```console test     is `$ commands`, each followed by what it prints; four spaces continue one
//   ```console soon     is the same, but is tried again until it holds
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import test from "node:test";
import { promisify } from "node:util";
import { BINARY, run, serve } from "./support/livelink.mjs";
import { PAGES } from "./support/manual.mjs";
import { installClient } from "./support/package.mjs";
import { makeProject, REPOSITORY } from "./support/project.mjs";
import { DEADLINE_MS, until } from "./support/wait.mjs";

const DEFAULT_ADDRESS = "127.0.0.1:7420";
const PLAYGROUND = "examples/playground/playground.scene.json";

const INTERPRETERS = {
  sh: ["bash", "-e", "-o", "pipefail", "-c"],
  js: [process.execPath, "--input-type=module", "-e"],
  python: [process.env.PYTHON ?? "python3", "-B", "-c"],
};

// Stands for an installed livelink. It keeps the examples off the default port, where the reader's
// own server may be.
const INSTALLED = {
  ".bin/livelink": `#!/bin/sh
case $1 in
call | watch) set -- "$@" --url "\${PAGE_URL:?the page has started no server}" ;;
serve) set -- "$@" --port 0 ;;
esac
exec "$PAGE_BINARY" "$@"
`,
  ".bin/livelink.pc": `Name: livelink
Description: The checkout's headers
Version: 0
Cflags: -I${join(REPOSITORY, "world/include")} -Wall -Werror
`,
};

function fits(printed, expected) {
  const pattern = expected
    .trimEnd()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replaceAll("…", ".*");
  return new RegExp(`^${pattern}$`).test(printed.trimEnd());
}

function assertPrinted(printed, expected) {
  assert.ok(fits(printed, expected), `it printed:\n${printed}`);
}

class Reader {
  folder = makeProject(INSTALLED);
  #server;
  #printed = "";

  constructor(t) {
    this.t = t;
    chmodSync(join(this.folder, ".bin/livelink"), 0o755);
    installClient(this.folder);
    cpSync(join(REPOSITORY, "examples"), join(this.folder, "examples"), {
      recursive: true,
      filter: (path) => basename(path) !== ".livelink",
    });
  }

  async follow({ language, mark, code }) {
    if (mark.startsWith("file=")) this.#write(mark.slice("file=".length), code);
    else if (mark === "objects") await this.#check(code);
    else if (mark === "serve") await this.#serve(/^livelink serve ([^#\n]+)/.exec(code)[1]);
    else if (mark === "output") assertPrinted(this.#printed, code);
    else if (language === "console" && ["test", "soon"].includes(mark)) {
      await this.#converse(code, mark === "soon");
    } else {
      assert.ok(mark === "test" && INTERPRETERS[language], `unknown mark "${language} ${mark}"`);
      this.#printed = await this.#run(language, code);
    }
  }

  #write(name, text) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  async #check(objects) {
    this.#write("objects.scene.json", `{"livelink": 1, "objects": [${objects}]}`);
    const { stdout } = await run(["check", "objects.scene.json"], { cwd: this.folder });
    assert.equal(
      stdout.replace(/.*warning: .*(is missing|does not exist|no such file).*\n/gi, ""),
      "",
    );
  }

  async #serve(line) {
    const [path, ...args] = line.trim().split(/ +/);
    await this.#server?.stop();
    this.#server = await serve(this.t, { folder: this.folder, path, args });
  }

  async #converse(code, isPatient) {
    for (const [, command, expected] of code.matchAll(
      /^\$ (.*(?:\n {4}.*)*)\n((?:(?!\$ ).*\n)*)/gm,
    )) {
      let printed;
      const holds = async () => {
        printed = await this.#run("sh", command);
        return fits(printed, expected);
      };
      await (isPatient ? until(holds).catch(() => {}) : holds());
      assertPrinted(printed ?? "", expected);
    }
  }

  async #run(language, code) {
    const needsServer = code.includes(DEFAULT_ADDRESS) || /livelink (call|watch)/.test(code);
    if (needsServer && !this.#server) await this.#serve(PLAYGROUND);
    const [program, ...flags] = INTERPRETERS[language];
    const env = {
      ...process.env,
      PATH: join(this.folder, ".bin") + delimiter + process.env.PATH,
      PKG_CONFIG_PATH: join(this.folder, ".bin"),
      PYTHONPATH: join(REPOSITORY, "protocol/clients/python"),
      PAGE_BINARY: BINARY,
      PAGE_URL: this.#server?.url ?? "",
      no_proxy: "127.0.0.1",
    };
    const local = code.replaceAll(DEFAULT_ADDRESS, `127.0.0.1:${this.#server?.port}`);
    const options = { cwd: this.folder, env, timeout: DEADLINE_MS, maxBuffer: 1 << 26 };
    return (await promisify(execFile)(program, [...flags, local], options)).stdout;
  }
}

for (const page of PAGES) {
  const blocks = page.blocks.filter(({ mark }) => mark);
  if (!blocks.length) continue;
  test(`the examples in ${page.path} work`, async (t) => {
    const reader = new Reader(t);
    for (const block of blocks) {
      await reader.follow(block).catch((error) => assert.fail(`${block.place}: ${error.message}`));
    }
  });
}
