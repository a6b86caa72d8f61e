// The product as users get it: built once from the source archive and once from a clone, installed,
// and used with the sources gone.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { call, request } from "../e2e/support/client.mjs";
import { makeProject, REPOSITORY } from "../e2e/support/project.mjs";
import { until } from "../e2e/support/wait.mjs";
import { lines, pathWithoutNode, sh, start } from "./support/machine.mjs";

const home = makeProject();
const MAKE = "make -s CFLAGS=-O0 AUTO_INSTALL=0";
const prefix = join(home, "prefix");
const staged = join(home, "stage/opt/livelink");
const env = {
  PATH: `${prefix}/bin:${process.env.PATH}`,
  PKG_CONFIG_PATH: `${prefix}/lib/pkgconfig`,
};

await sh(
  `mkdir origin
  (cd "$SOURCES" && .scripts/sources.sh | tar -cf - -T -) | tar -xf - -C origin
  git -C origin init -q && git -C origin add -A
  git -C origin -c user.name=test -c user.email=test@example.com commit -qm Sources
  git clone -q "file://$PWD/origin" clone
  npm_config_prefer_offline=true make -s -C clone dist
  tar -xzf clone/build/livelink-*.tar.gz && mv livelink-* archive`,
  { cwd: home, env: { SOURCES: REPOSITORY } },
);
await Promise.all([
  sh(`${MAKE} -C archive install PREFIX="${prefix}"`, {
    cwd: home,
    env: { PATH: pathWithoutNode() },
  }),
  sh(`${MAKE} -C clone install DESTDIR="${home}/stage" PREFIX=/opt/livelink`, { cwd: home }),
]);
for (const name of ["origin", "clone", "archive"]) rmSync(join(home, name), { recursive: true });

function copyExample(name) {
  const cwd = makeProject();
  cpSync(join(prefix, "share/livelink/examples", name), cwd, { recursive: true });
  return { cwd, env };
}

async function buildExample(name) {
  const example = copyExample(name);
  await sh('make -s CFLAGS="-O0 -Wall -Wextra -Werror"', example);
  return example;
}

const set = (url, id, path, value) =>
  call(url, "scene.edit", { ops: [{ op: "set", id, path, value }] });

for (const [source, root] of [
  ["the archive, without Node", prefix],
  ["a clone", staged],
]) {
  test(`installed from ${source}, it serves a scene and the inspector`, async (t) => {
    const cwd = makeProject();
    cpSync(join(root, "share/livelink/examples/playground"), cwd, { recursive: true });
    const line = `"${root}/bin/livelink" serve playground.scene.json --port 0`;
    const { url } = await start(t, line, { cwd });
    assert.equal((await call(url, "play.step", { ticks: 3 })).tick, 3);
    assert.ok((await call(url, "world.query", {})).entities.length > 5);
    assert.match(String((await request(url, "/app.js")).body), /world\.subscribe/);
  });
}

// --- The libraries ---

async function declaredFunctions(headers) {
  const text = await sh(`for h in ${headers}; do echo "#include <livelink/$h>"; done |
    cc -I"${prefix}/include" -x c -fsyntax-only -aux-info "${home}/declared" -
    cat "${home}/declared"`);
  return [...text.matchAll(/\*\/ extern [^(]*?\b(ll_\w+) \(/g)].map((match) => match[1]).sort();
}

const headers = lines(await sh("ls", { cwd: join(prefix, "include/livelink") }));
const symbols = async (options) =>
  lines(await sh(`nm --format=just-symbols ${options}`, { cwd: join(prefix, "lib") }))
    .filter((line) => !line.endsWith(":"))
    .sort();

for (const name of ["livelink", "livelink-core"]) {
  test(`lib${name} exports what its headers declare, and nothing else`, async () => {
    const own = headers.filter((header) => name === "livelink" || header !== "server.h");
    const declared = await declaredFunctions(own.join(" "));
    assert.ok(declared.includes("ll_game_tick"));
    assert.deepEqual(await symbols(`-g --defined-only lib${name}.a`), declared);
    assert.deepEqual(await symbols(`-D --defined-only lib${name}.so`), declared);
    const [, abi] = /LL_ABI_VERSION (\d+)/.exec(
      readFileSync(`${prefix}/include/livelink/base.h`, "utf8"),
    );
    const dynamic = await sh(`readelf -d "${prefix}/lib/lib${name}.so"`);
    assert.ok(dynamic.includes(`soname: [lib${name}.so.${abi}]`), dynamic);
  });
}

test("the library has no writable globals, and cannot print results, exit or take signals", async () => {
  const table = lines(await sh(`objdump -t "${prefix}/lib/liblivelink.a"`));
  assert.ok(table.some((line) => / O \.rodata/.test(line)));
  const writable = / (\.t?data(?!\.rel\.ro)|\.t?bss|\*COM\*)\S*\t0*[1-9a-f]/;
  // llhttp only reads these, though it does not declare them const.
  const constant = / lookup_table\.\d+$/;
  assert.deepEqual(
    table.filter((line) => writable.test(line) && !constant.test(line)),
    [],
  );
  const forbidden =
    /^(_?exit|stdout|printf|puts|putchar|signal|sigaction|uv_signal_start|setlocale|chdir|cJSON_InitHooks)$/;
  assert.deepEqual(
    (await symbols("-u liblivelink.a")).filter((name) => forbidden.test(name)),
    [],
  );
});

test("liblivelink-core has no server in it, and needs none of its libraries", async () => {
  const server = /^(uv_|wslay_|llhttp|mbedtls_|ll_service_|ll_server_|ll_inspector|socket$)/;
  const serving = async (file) => (await symbols(file)).filter((name) => server.test(name));
  assert.ok((await serving("liblivelink.a")).length > 0);
  assert.deepEqual(await serving("liblivelink-core.a"), []);
  const loaded = await sh(`ldd "${prefix}/lib/liblivelink-core.so"`);
  assert.doesNotMatch(loaded, /libuv|wslay|mbed|llhttp/);
});

test("each header stands alone in C and C++, and its descs have room to grow", async () => {
  const files = `"${prefix}"/include/livelink/*.h`;
  const options = `-Wall -Wextra -pedantic -Werror -fsyntax-only -I"${prefix}/include"`;
  await sh(`cc -std=c11 ${options} -x c ${files}
    for year in 11 20; do g++ -std=c++$year ${options} -x c++ ${files}; done`);
  const descs = [...(await sh(`cat ${files}`)).matchAll(/^(.*)\n\} (ll_\w+_desc);/gm)];
  assert.ok(descs.length > 5);
  for (const [, last, name] of descs) assert.match(last, /LL_RESERVED/, name);
});

test("the guide's game links as C++, with each static library", async () => {
  const guide = readFileSync(join(prefix, "share/livelink/docs/embedding.md"), "utf8");
  const cwd = makeProject({
    "game.cpp": /```c\n(.*?)```/s.exec(guide)[1].replace("LL_PORT_DEFAULT", "0"),
    "engine.h": `#include <stdio.h>
      static int frames;
      static bool window_is_open() { return frames++ < 1; }
      static int ticks_due() { return 1; }
      static bool space_is_down() { return false; }
      static void draw_at(const float *m) { printf("%g %g %g\\n", m[12], m[13], m[14]); }`,
    "main.scene.json": {
      livelink: 1,
      objects: [{ id: "a", components: { Transform: { position: [1, 2, 3] }, MeshRenderer: {} } }],
    },
  });
  for (const [name, option] of [
    ["livelink", ""],
    ["livelink-core", "-DSHIPPING"],
  ]) {
    const output = await sh(
      `g++ -std=c++20 -include engine.h ${option} game.cpp $(pkg-config --cflags ${name}) \
        $(pkg-config --variable=static_libs ${name}) -o game && ./game`,
      { cwd, env },
    );
    assert.equal(output, "1 2 3\n");
  }
});

// --- The examples ---

const MODULE_HOST = `#include <livelink/game.h>
#include <stdio.h>
int main(void) {
    const char *files[] = {"hover.so", NULL};
    ll_game *game = ll_game_open(&(ll_game_desc){.scene = "hover.scene.json", .module_files = files}, NULL);
    for (int i = 0; i < 30; i++) ll_game_tick(game);
    ll_world *world = ll_game_world(game);
    ll_entity balloon = ll_world_find(world, ll_guid_parse("balloon"));
    printf("%.9g", ((const ll_vec3 *)ll_entity_field(world, balloon, "Translation", "value", LL_VEC3))->y);
}`;

test("examples/embed is edited as it runs, and ships without the server", async (t) => {
  const example = await buildExample("embed");
  assert.match(await sh("./game-shipping pond.scene.json 0 15", example), /^\.{10}F\.{30}$/m);
  assert.doesNotMatch(await sh("ldd game-shipping", example), /livelink|libuv|wslay|mbed/);

  const game = await start(t, "./game pond.scene.json 0", example);
  await set(game.url, "rock", "/components/Transform/position", [0, 0, -4]);
  await set(game.url, "rock", "/components/Glyph/text", "@");
  assert.equal(await game.stop(), 0);
  assert.match(game.output, /^\.{20}@\.{20}$/m);
});

test("examples/module runs in the installed server, and in a game with the shared library", async (t) => {
  const example = copyExample("module");
  writeFileSync(join(example.cwd, "game.c"), MODULE_HOST);
  await sh(
    `cc -shared -fPIC -Wall -Wextra -Werror $(pkg-config --cflags livelink) hover.c -o hover.so
    cc game.c $(pkg-config --cflags --libs livelink-core) -Wl,-rpath,"${prefix}/lib" -o game`,
    example,
  );
  const line = "livelink serve hover.scene.json --module hover.so --port 0";
  const { url } = await start(t, line, example);
  await call(url, "play.step", { ticks: 30 });
  const { components } = await call(url, "world.get", { entity: "balloon" });
  const height = components.Translation.value[1];
  assert.ok(height > 2);
  assert.equal(Math.fround(await sh("./game", example)), Math.fround(height));
});

test("examples/attached attaches to the installed server", async (t) => {
  const example = await buildExample("attached");
  const { url } = await start(t, "livelink serve coins.scene.json --port 0", example);
  const headless = { ...example, env: { ...env, SDL_VIDEODRIVER: "dummy" }, ready: null };
  await start(t, `./coins ${url}`, headless);
  await until(async () => (await call(url, "game.list", {})).games[0]?.state === "live");
});

test("a starter project builds, plays and reloads its module", async (t) => {
  const parent = makeProject();
  const written = lines(await sh("livelink init 'new/my game'", { cwd: parent, env }));
  assert.ok(written.includes("new/my game/game.c"));
  // Only the program need be found, not livelink.pc.
  const project = { cwd: join(parent, "new/my game"), env: { PATH: env.PATH } };
  const make = 'make -s CFLAGS="-O0 -Wall -Wextra -Werror"';
  const { url } = await start(t, `${make} run PORT=0`, project);
  const guard = async () => (await call(url, "world.get", { entity: "guard" })).components;
  await until(async () => (await guard()).Translation.value[0] !== 0);

  await sh(`sed -i 's/initial = "3"/initial = "7"/' game.c && ${make}`, project);
  await until(async () => (await guard()).Patrol.range === 7);
  await assert.rejects(sh("livelink init .", project), /already has a .*nothing was written/);
  assert.match(readFileSync(join(project.cwd, "game.c"), "utf8"), /initial = "7"/);
});

// --- The rest ---

test("the man page says all that --help does", async () => {
  const words = (text) => text.trim().replace(/\s+/g, " ");
  const page = `"${prefix}/share/man/man1/livelink.1"`;
  assert.equal(await sh(`groff -man -ww -z ${page} 2>&1`), "");
  const shown = words(await sh(`groff -man -Tascii -P-cbou -rLL=500n ${page}`));
  const help = await sh("livelink --help", { env });
  const commands = [...help.matchAll(/^ {2}([a-z]+) /gm)].map((match) => match[1]);
  assert.ok(commands.includes("serve") && commands.includes("init"));
  for (const command of commands) {
    for (const line of lines(await sh(`livelink ${command} --help`, { env }))) {
      if (!/^Options:|--help/.test(line))
        assert.ok(shown.includes(words(line.replace("Usage:", ""))), line);
    }
  }
});

test("the licence and the notices are installed, from the archive and from a clone", () => {
  for (const root of [prefix, staged]) {
    for (const name of ["LICENSE", "docs/notices.txt"]) {
      const installed = readFileSync(join(root, "share/livelink", name), "utf8");
      assert.equal(installed, readFileSync(join(REPOSITORY, name), "utf8"));
    }
  }
});

test("DESTDIR leaves no trace, and uninstall removes only what was installed", async () => {
  const described = readFileSync(join(staged, "lib/pkgconfig/livelink.pc"), "utf8");
  assert.match(described, /^libdir=\/opt\/livelink\/lib$/m);
  assert.ok(!described.includes(home));
  assert.ok(existsSync(join(staged, "share/livelink/clients/c/livelink_client.h")));
  writeFileSync(join(staged, "lib/libother.so"), "");
  await sh(`make -s uninstall DESTDIR="${home}/stage" PREFIX=/opt/livelink`, { cwd: REPOSITORY });
  assert.deepEqual(lines(await sh("find . ! -type d", { cwd: staged })), ["./lib/libother.so"]);
});
