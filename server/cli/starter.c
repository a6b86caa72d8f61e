#include "server/cli/starter.h"

/* clang-format off */
static const char scene[] =
    "{\n"
    "  \"livelink\": 1,\n"
    "  \"objects\": [\n"
    "    {\"id\": \"ground\", \"name\": \"Ground\", \"components\": {\n"
    "      \"Transform\": {\"position\": [0, -0.1, 0], \"scale\": [10, 0.2, 10]},\n"
    "      \"MeshRenderer\": {\"mesh\": \"cube\", \"color\": [0.2, 0.25, 0.3, 1]}\n"
    "    }},\n"
    "    {\"id\": \"guard\", \"name\": \"Guard\", \"components\": {\n"
    "      \"Transform\": {\"position\": [0, 0.5, 0]},\n"
    "      \"MeshRenderer\": {\"mesh\": \"cube\", \"color\": [1, 0.5, 0.1, 1]},\n"
    "      \"Patrol\": {\"speed\": 2}\n"
    "    }}\n"
    "  ]\n"
    "}\n";

static const char module[] =
    "/* Change this and run `make` while the scene plays: it reloads, and the world goes on. */\n"
    "#include <livelink/module.h>\n"
    "\n"
    "typedef struct patrol {\n"
    "    float speed, range;\n"
    "    bool returning;\n"
    "} patrol;\n"
    "\n"
    "static const ll_field_desc patrol_fields[] = {\n"
    "    {LL_FIELD(patrol, speed, LL_F32), .initial = \"1\", .min = \"0\"},\n"
    "    {LL_FIELD(patrol, range, LL_F32), .initial = \"3\", .min = \"0\"},\n"
    "    {LL_FIELD(patrol, returning, LL_BOOL)},\n"
    "    {0},\n"
    "};\n"
    "\n"
    "/* Gets the matching entities a chunk at a time, with a column for each type of the query. */\n"
    "static void walk(const ll_tick *tick, ll_view *view) {\n"
    "    patrol *patrols = ll_view_write(view, 0);\n"
    "    ll_vec3 *positions = ll_view_write(view, 1);\n"
    "    for (uint32_t i = 0; i < ll_view_count(view); i++) {\n"
    "        patrol *it = &patrols[i];\n"
    "        if (positions[i].x > it->range) it->returning = true;\n"
    "        if (positions[i].x < -it->range) it->returning = false;\n"
    "        positions[i].x += (it->returning ? -it->speed : it->speed) * tick->dt;\n"
    "    }\n"
    "}\n"
    "\n"
    "LL_MODULE(game) {\n"
    "    ll_module_add_type(module, &(ll_type_desc){.name = \"Patrol\",\n"
    "                                               .size = sizeof(patrol),\n"
    "                                               .fields = patrol_fields,\n"
    "                                               .description = \"Walks to and fro.\"});\n"
    "    ll_module_add_system(module, &(ll_system_desc){.name = \"Patrol\",\n"
    "                                                   .query.all = {\"Patrol\", \"Translation\"},\n"
    "                                                   .each = walk});\n"
    "}\n";

static const char makefile[] =
    "# make       builds the module; a running server then reloads it\n"
    "# make run   plays the scene, and prints a URL to open\n"
    "\n"
    "LIVELINK ?= livelink\n"
    "PORT ?= 7420\n"
    "CFLAGS ?= -O2 -g -Wall -Wextra\n"
    "\n"
    "# pkg-config does not look under every prefix, so tell it where the program is.\n"
    "SEARCH := $(dir $(realpath $(shell command -v $(LIVELINK))))../lib/pkgconfig\n"
    "HEADERS := $(shell PKG_CONFIG_PATH=\"$(SEARCH):$$PKG_CONFIG_PATH\" \\\n"
    "\tpkg-config --cflags livelink)\n"
    "\n"
    "game.so: $(wildcard *.c *.h)\n"
    "\t$(CC) -std=c11 -shared -fPIC $(CFLAGS) $(HEADERS) $(filter %.c,$^) -o $@\n"
    "\n"
    ".PHONY: run\n"
    "run: game.so\n"
    "\texec $(LIVELINK) serve main.scene.json --module ./game.so --port $(PORT) --play\n";
/* clang-format on */

const ll_starter_file ll_starter_files[] = {
    {"main.scene.json", scene},
    {"game.c", module},
    {"Makefile", makefile},
    {".gitignore", "/game.so\n.livelink/\n"},
    {0},
};
