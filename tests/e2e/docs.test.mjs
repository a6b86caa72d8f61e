// Runs the examples in the docs against the real binary. A code block joins by a word after its
// language, and a page's blocks run in order, in a folder of their own:
//
//   ```json file=NAME   is written to that file
//   ```sh serve         is one `livelink serve …`, which then stands for 127.0.0.1:7420
//   ```sh test          must succeed; so must ```js test and ```python test
//   ```text output      is what the block before it prints, with … for any text within a line
//   ```console test     is `$ commands`, each followed by what it prints; four spaces continue one
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import test from "node:test";
import { promisify } from "node:util";
import { BINARY, serve } from "./support/livelink.mjs";
import { installClient } from "./support/package.mjs";
import { makeProject, REPOSITORY } from "./support/project.mjs";
import { DEADLINE_MS } from "./support/wait.mjs";

const DEFAULT_ADDRESS = "127.0.0.1:7420";

const INTERPRETERS = {
  sh: ["bash", "-e", "-o", "pipefail", "-c"],
  js: [process.execPath, "--input-type=module", "-e"],
  python: [process.env.PYTHON ?? "python3", "-B", "-c"],
};

// Keeps the examples off the default port, where the reader's own server may be.
const WRAPPER = `#!/bin/sh
case $1 in
call | watch) set -- "$@" --url "\${PAGE_URL:?the page has started no server}" ;;
serve) set -- "$@" --port 0 ;;
esac
exec "$PAGE_BINARY" "$@"
`;

function markedBlocks(page) {
  const text = readFileSync(join(REPOSITORY, page), "utf8");
  return [...text.matchAll(/^```(\w*) ?(.*)\n([\s\S]*?)^```$/gm)]
    .map(({ 1: language, 2: mark, 3: code, index }) => ({
      language,
      mark,
      code,
      place: `${page}:${text.slice(0, index).split("\n").length}`,
    }))
    .filter(({ mark }) => mark);
}

function assertPrinted(printed, expected) {
  const pattern = expected
    .trimEnd()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replaceAll("…", ".*");
  assert.ok(new RegExp(`^${pattern}$`).test(printed.trimEnd()), `it printed:\n${printed}`);
}

class Reader {
  folder = makeProject({ ".bin/livelink": WRAPPER });
  #server;
  #printed = "";

  constructor(t) {
    this.t = t;
    chmodSync(join(this.folder, ".bin/livelink"), 0o755);
    installClient(this.folder);
  }

  async follow({ language, mark, code }) {
    if (mark.startsWith("file=")) {
      const path = join(this.folder, mark.slice("file=".length));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, code);
    } else if (mark === "serve") {
      const [path, ...args] = /^livelink serve ([^#\n]+)/.exec(code)[1].trim().split(/ +/);
      await this.#server?.stop();
      this.#server = await serve(this.t, { folder: this.folder, path, args });
    } else if (mark === "output") {
      assertPrinted(this.#printed, code);
    } else if (mark === "test" && language === "console") {
      for (const [, command, expected] of code.matchAll(
        /^\$ (.*(?:\n {4}.*)*)\n((?:(?!\$ ).*\n)*)/gm,
      )) {
        assertPrinted(await this.#run("sh", command), expected);
      }
    } else {
      assert.ok(mark === "test" && INTERPRETERS[language], `unknown mark "${language} ${mark}"`);
      this.#printed = await this.#run(language, code);
    }
  }

  async #run(language, code) {
    const url = this.#server?.url ?? "";
    assert.ok(url || !code.includes(DEFAULT_ADDRESS), "the page has started no server");
    const [program, ...flags] = INTERPRETERS[language];
    const env = {
      ...process.env,
      PATH: join(this.folder, ".bin") + delimiter + process.env.PATH,
      PYTHONPATH: join(REPOSITORY, "protocol/clients/python"),
      PAGE_BINARY: BINARY,
      PAGE_URL: url,
      no_proxy: "127.0.0.1",
    };
    const local = code.replaceAll(DEFAULT_ADDRESS, `127.0.0.1:${this.#server?.port}`);
    const options = { cwd: this.folder, env, timeout: DEADLINE_MS };
    return (await promisify(execFile)(program, [...flags, local], options)).stdout;
  }
}

const manual = readdirSync(join(REPOSITORY, "docs")).filter((name) => name.endsWith(".md"));
for (const page of ["README.md", ...manual.map((name) => `docs/${name}`)]) {
  const blocks = markedBlocks(page);
  if (!blocks.length) continue;
  test(`the examples in ${page} work`, async (t) => {
    const reader = new Reader(t);
    for (const block of blocks) {
      await reader.follow(block).catch((error) => assert.fail(`${block.place}: ${error.message}`));
    }
  });
}
