// The manual against the repository and the real binary: its links lead somewhere, and it leaves
// out no command, option, method or component.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import test, { after } from "node:test";
import { run, startServer } from "./support/livelink.mjs";
import { PAGES } from "./support/manual.mjs";
import { REPOSITORY } from "./support/project.mjs";

const server = await startServer();
after(() => server.stop());
const protocol = await server.call("rpc.discover");

const pageAt = (path) => PAGES.find((page) => page.path === path);
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const exists = (path) => existsSync(join(REPOSITORY, path));

/** Whether some inline code of the page holds that word. */
function names(page, word) {
  const whole = new RegExp(`(?<![\\w-])${word.replaceAll(".", "\\.")}(?![\\w-])`);
  return found(page.prose, /`([^`]+)`/g).some((code) => whole.test(code));
}

/** As GitHub makes them from headings. */
function anchors(page) {
  return found(page.prose, /^#+ (.+)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function links(page) {
  return found(page.prose, /\]\(([^)\s]+)\)/g)
    .filter((target) => !target.includes("://"))
    .map((target) => {
      const [file, anchor] = target.split("#");
      return { target, anchor, path: file ? join(dirname(page.path), file) : page.path };
    });
}

/** What the first column names, in the tables that are headed "Method". */
function listedMethods(page) {
  return found(page.prose, /^\| Method \|.*\n((?:\|.*\n)+)/gm)
    .flatMap((rows) => found(rows, /^\|([^|]+)\|/gm))
    .flatMap((cell) => found(cell, /`([^`]+)`/g));
}

test("every link leads to a file, and to a heading in it", () => {
  const leads = ({ path, anchor }) =>
    exists(path) && (!anchor || anchors(pageAt(path)).includes(anchor));
  const broken = PAGES.flatMap((page) =>
    links(page).flatMap((link) => (leads(link) ? [] : `${page.path}: ${link.target}`)),
  );
  assert.deepEqual(broken, []);
});

test("every path of the repository that a page gives is there", () => {
  const path = /[`\s=]((?:diff|docs|examples|protocol|server|tests|web|world)\/[\w./-]*\w)/g;
  const given = PAGES.flatMap(({ prose }) => found(prose, path));
  assert.ok(given.includes("examples/embed"));
  assert.deepEqual(
    given.filter((each) => !exists(each)),
    [],
  );
});

test("the README leads to every page", () => {
  const listed = links(pageAt("README.md")).map(({ path }) => path);
  const missing = PAGES.map(({ path }) => path).filter((path) => !listed.includes(path));
  assert.deepEqual(missing, ["README.md"]);
});

test("every command has its section, and every option is named there or where that leads", async () => {
  const page = pageAt("docs/command-line.md");
  const commands = found((await run(["--help"])).stdout, /^ {2}([a-z]+) /gm);
  assert.deepEqual(found(page.prose, /^## ([a-z]+)$/gm).sort(), commands.sort());
  const near = [page, ...links(page).flatMap(({ path }) => pageAt(path) ?? [])];
  for (const command of commands) {
    for (const option of found((await run([command, "--help"])).stdout, /(--[a-z-]+)/g)) {
      assert.ok(
        near.some((each) => names(each, option)),
        `${command} ${option}`,
      );
    }
  }
});

test("every method is listed once, on a page that names its parameters", () => {
  const methods = protocol.methods.map(({ name }) => name);
  assert.deepEqual(PAGES.flatMap(listedMethods).sort(), methods.sort());
  // The options of an edit, which protocol.md gives for all the methods that make one.
  const shared = protocol.methods.find(({ name }) => name === "scene.edit").params;
  const missing = protocol.methods.flatMap(({ name, params }) => {
    const page = PAGES.find((each) => listedMethods(each).includes(name));
    return params
      .filter((param) => name === "scene.edit" || !shared.some((each) => each.name === param.name))
      .flatMap((param) => (names(page, param.name) ? [] : `${name}: ${param.name}`));
  });
  assert.deepEqual(missing, []);
});

test("every notification is named", () => {
  const isNamed = (name) => PAGES.some((page) => names(page, name));
  assert.deepEqual(
    Object.keys(protocol["x-notifications"]).filter((name) => !isNamed(name)),
    [],
  );
});

test("every component that an author can write has a page that names all its fields", async () => {
  const { types } = await server.call("schema.list");
  const covers = (page, { name, fields }) =>
    (names(page, name) || anchors(page).includes(name.toLowerCase())) &&
    Object.keys(fields).every((field) => names(page, field));
  const missing = types.filter((type) => type.authoring && !PAGES.some((p) => covers(p, type)));
  assert.deepEqual(
    missing.map(({ name }) => name),
    [],
  );
});
