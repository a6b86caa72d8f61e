/* Images to atlases and sprites, and renderers that link to them. */
#include <stdio.h>

#include "diff/divergence.h"
#include "tests/unit/support/studio.h"
#include "world/features/sprites/sheet.h"

#define BYTES(text) text, sizeof(text) - 1
/* Headers of images of 200 by 100 pixels. */
#define PNG "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\xC8\0\0\0\x64"
#define JPEG "\xFF\xD8\xFF\xC4\0\4ab\xFF\xFF\xC2\0\x11\x08\0\x64\0\xC8\3"
#define WEBP_LOSSY "RIFF....WEBPVP8 .......\x9D\1\x2A\xC8\x40\x64\0"
#define WEBP_LOSSLESS "RIFF....WEBPVP8L..../\xC7\xC0\x18\x10....."
#define WEBP_EXTENDED "RIFF....WEBPVP8X........\xC7\0\0\x63\0\0"

#define SHEET                                                                              \
    "{\"pixelsPerUnit\": 50, \"filter\": \"nearest\", \"pivot\": [0.5, 0], \"sprites\": [" \
    "{\"name\": \"idle\", \"rect\": [0, 0, 100, 100]},"                                    \
    "{\"name\": \"run\", \"rect\": [100, 50, 50, 50], \"pivot\": [0, 0]}]}"

static studio *open_hero(void **state, const char *suffix, const char *sheet, const char *part) {
    studio *s = *state;
    char text[256];
    memory_host_put_bytes(s->host, "art/hero.png", BYTES(PNG));
    snprintf(text, sizeof text, "art/hero.png%s", suffix);
    if (sheet) memory_host_put(s->host, text, sheet);
    snprintf(text, sizeof text,
             "{'id': 'a', 'components': {'SpriteRenderer': {'sprite': 'art/hero.png'}}},"
             "{'id': 'b', 'components': {'SpriteRenderer': {'sprite': 'art/hero.png%s'}}}",
             part);
    studio_open(s, text);
    return s;
}

#define assert_atlas(s, path, json) assert_live(s, "art/hero.png:", "SpriteAtlas/" path, json)
#define assert_problem(s, text) assert_non_null(strstr(studio_problems(s), text))

static void an_image_alone_is_one_centred_sprite(void **state) {
    studio *s = open_hero(state, "", NULL, "#21300000");
    assert_live(s, "art/hero.png:", "SpriteAtlas",
                "{'texture': 'art/hero.png', 'filter': 'linear', 'meshes': [{'name': 'hero',"
                "'vertices': [[-1, -0.5], [1, -0.5], [1, 0.5], [-1, 0.5]],"
                "'uvs': [[0, 0], [1, 0], [1, 1], [0, 1]]}]}");
    assert_live(s, "b", "RenderSprite/sprite", "'art/hero.png:#hero'");
    assert_lacks(s, "art/hero.png:", "SpriteIndex");
    assert_string_equal(studio_problems(s), "");
}

static void a_sheet_gives_one_atlas_and_an_entity_for_each_sprite(void **state) {
    studio *s = open_hero(state, ".json", "\xEF\xBB\xBF" SHEET "\r\n", "#run");
    assert_int_equal(studio_count(s, &(ll_query_desc){.all = {"SpriteAtlas"}}), 1);
    assert_live(s, "art/hero.png:#run", "Sprite", "{'atlas': 'art/hero.png:', 'index': 1}");
    assert_live(s, "a", "RenderSprite/sprite", "'art/hero.png:#idle'");
    assert_live(s, "b", "RenderSprite/sprite", "'art/hero.png:#run'");
    assert_atlas(s, "filter", "'nearest'");
    assert_atlas(s, "meshes/0/vertices", "[[-1, 0], [1, 0], [1, 2], [-1, 2]]");
    assert_atlas(s, "meshes/1/vertices", "[[0, 0], [1, 0], [1, 1], [0, 1]]");
    assert_atlas(s, "meshes/1/uvs", "[[0.5, 0.5], [0.75, 0.5], [0.75, 1], [0.5, 1]]");

    author_delete(s, "a");
    assert_alive(s, "art/hero.png:#idle");
    author_set(s, "b", "SpriteRenderer/sprite", "'circle'");
    assert_gone(s, "art/hero.png:");
    assert_gone(s, "art/hero.png:#idle");
    assert_live(s, "circle:", "SpriteAtlas/meshes/0/vertices/12", "[0, 0.5]");
}

static void the_renderer_carries_over_and_sorts_by_shorts(void **state) {
    studio *s = open_hero(state, "", NULL, "");
    author_set(s, "a", "SpriteRenderer",
               "{'color': [1, 0.5, 0, 0.25], 'flipY': true, 'maskInteraction': 'visibleOutside',"
               "'sortingLayer': -32768, 'sortingOrder': 32767}");
    assert_live(s, "a", "RenderSprite",
                "{'sprite': 'square:#square', 'color': [1, 0.5, 0, 0.25], 'flipX': false,"
                "'flipY': true, 'maskInteraction': 'visibleOutside', 'sortingLayer': -32768,"
                "'sortingOrder': 32767}");
    author_refused(s, "{'op': 'set', 'id': 'a', 'path': '/components/SpriteRenderer/sortingOrder',"
                      "'value': 32768}");
    author_set(s, "a", "SpriteRenderer/sprite", "null");
    assert_live(s, "a", "RenderSprite/sprite", "null");
    assert_string_equal(studio_problems(s), "");
}

static void a_changed_sheet_reconverts_renderers_only_if_its_names_change(void **state) {
    studio *s = open_hero(state, "", NULL, "#run fast");
    assert_problem(s, "warning on b: \"art/hero.png\" has no sprite \"run fast\"");
    author_write_asset(s, "art/hero.png.json", "{\"pixelsPerUnit\": 10}");
    assert_int_equal(s->result.converted, 1); /* The image. */
    assert_atlas(s, "meshes/0/vertices/2", "[10, 5]");

    author_write_asset(s, "art/hero.png.json",
                       "{\"sprites\": [{\"name\": \"run fast\", \"rect\": [0, 0, 1, 1]},"
                       "{\"name\": \"run slow\", \"rect\": [1, 0, 1, 1]}]}");
    assert_int_equal(s->result.converted, 3);
    assert_int_equal(studio_count(s, &(ll_query_desc){.all = {"Sprite"}}), 2);
    assert_non_null(strstr(studio_live(s, "b", "RenderSprite/sprite"), "art/hero.png:#run-"));
    assert_string_equal(studio_problems(s), "");
}

static void a_bad_sheet_is_reported_and_the_last_good_one_stays(void **state) {
    static const char *const cases[][2] = {
        {"{\n\"sprites\": [}", "line 2 is not valid JSON"},
        {"[]", "must be an object"},
        {"{\"pixelPerUnit\": 1}", "unknown key \"pixelPerUnit\""},
        {"{\"pixelsPerUnit\": 0}", "/pixelsPerUnit must be"},
        {"{\"pixelsPerUnit\": 1e-44}", "too large"},
        {"{\"filter\": 1}", "/filter must be"},
        {"{\"pivot\": [1e99, 0]}", "/pivot must be"},
        {"{\"sprites\": [{\"name\": \"a\", \"rect\": [0, 0, 1]}]}", "/sprites/0/rect must be"},
        {"{\"sprites\": [{\"rect\": [0, 0, 1, 1]}]}", "sprite 0 needs a name"},
        {"{\"sprites\": [{\"name\": \"a\", \"rect\": [0, 0, 0, 1]}]}", "no width"},
        {"{\"sprites\": [{\"name\": \"a\", \"rect\": [0, 0, 1, 1]},"
         "{\"name\": \"a\", \"rect\": [0, 0, 1, 1]}]}",
         "two sprites are named \"a\""},
    };
    studio *s = open_hero(state, ".json", SHEET, "#run");
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        author_write_asset(s, "art/hero.png.json", cases[i][0]);
        assert_problem(s, cases[i][1]);
        assert_live(s, "b", "RenderSprite/sprite", "'art/hero.png:#run'");
    }
}

static void what_is_no_image_is_reported(void **state) {
    studio *s = open_hero(state, "", NULL, "");
    author_write_asset(s, "art/hero.png", "version https://git-lfs.github.com/spec/v1");
    assert_problem(s, "\"art/hero.png\" is not a PNG, JPEG or WebP file");
    author_write_asset(s, "art/hero.png", NULL);
    assert_problem(s, "\"art/hero.png\" is missing");
    assert_atlas(s, "texture", "null");
    assert_atlas(s, "meshes/0/vertices/2", "[0.5, 0.5]");
    author_set(s, "a", "SpriteRenderer/sprite", "'hero.wav'");
    assert_problem(s, "error on a: cannot convert SpriteRenderer: the sprite \"hero.wav\"");
}

#define META(ids, run_id)                                                       \
    "fileFormatVersion: 2\r\nTextureImporter:\r\n" ids "  textureSettings:\r\n" \
    "    filterMode: 0\r\n  spriteMode: 2\r\n  spritePixelsToUnits: 50\r\n"     \
    "  spriteSheet:\r\n    sprites:\r\n"                                        \
    "    - name: idle\r\n      rect: {x: 0, y: 0, width: 100, height: 100}\r\n" \
    "      alignment: 1\r\n      pivot: {x: 0.5, y: 0.5}\r\n"                   \
    "    - name: run\r\n      rect: {x: 100, y: 50, width: 50, height: 50}\r\n" \
    "      alignment: 9\r\n      pivot: {x: 0.25, y: 0}\r\n" run_id

static void unitys_sheets_are_read_in_each_layout(void **state) {
    static const char *const layouts[] = {
        META("  fileIDToRecycleName:\r\n    -9223372036854775807: run\r\n", ""),
        META("  internalIDToNameTable:\r\n  - first:\r\n      213: -9223372036854775807\r\n"
             "    second: run\r\n",
             "      internalID: 0\r\n"),
        META("", "      internalID: -9223372036854775807\r\n"),
    };
    for (size_t i = 0; i < LL_COUNT(layouts); i++) {
        studio *s = open_hero(state, ".meta", layouts[i], "#-9223372036854775807");
        assert_live(s, "b", "RenderSprite/sprite", "'art/hero.png:#run'");
        assert_atlas(s, "filter", "'nearest'");
        assert_atlas(s, "meshes/0/vertices/0", "[0, -2]");
        assert_atlas(s, "meshes/1/vertices/0", "[-0.25, 0]");
    }
    author_write_asset(*state, "art/hero.png.meta", "a: b\n c: [");
    assert_problem(*state, "in art/hero.png.meta, line 2 is not valid YAML");
}

static void a_sprite_that_the_game_chose_cannot_be_kept_but_its_colour_can(void **state) {
    studio *s = open_hero(state, ".json", SHEET, "#run");
    game_set(s, "a", "RenderSprite/sprite", "'art/hero.png:#run'");
    game_set(s, "a", "RenderSprite/color/0", "0");
    ll_text ops = {0}, skipped = {0};
    ll_divergence_keep(s->link, studio_entity(s, "a"), NULL, &ops, &skipped);
    assert_json(studio_items(s, &ops),
                "[{'op': 'set', 'id': 'a', 'path': '/components/SpriteRenderer/color/0',"
                "'value': 0}]");
    assert_non_null(strstr(ll_text_string(&skipped), "/components/RenderSprite/sprite"));
    ll_text_free(&ops);
    ll_text_free(&skipped);
}

static void image_headers_give_the_size_unless_they_are_cut_short(void **state) {
    static const ll_span images[] = {{BYTES(PNG)},
                                     {BYTES(JPEG)},
                                     {BYTES(WEBP_LOSSY)},
                                     {BYTES(WEBP_LOSSLESS)},
                                     {BYTES(WEBP_EXTENDED)}};
    ll_pool *pool = ll_world_pool(open_hero(state, "", NULL, "")->world);
    for (const ll_span *image = images; image < images + LL_COUNT(images); image++) {
        for (size_t bytes = 1; bytes <= image->size; bytes++) {
            const ll_blob *blob = ll_blob_make(pool, image->data, bytes);
            ll_vec2 size = {0};
            bool known = ll__image_size(blob, &size);
            ll_blob_release(blob);
            assert_true(known ? size.x == 200 && size.y == 100 : bytes < image->size);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(an_image_alone_is_one_centred_sprite),
        studio_test(a_sheet_gives_one_atlas_and_an_entity_for_each_sprite),
        studio_test(the_renderer_carries_over_and_sorts_by_shorts),
        studio_test(a_changed_sheet_reconverts_renderers_only_if_its_names_change),
        studio_test(a_bad_sheet_is_reported_and_the_last_good_one_stays),
        studio_test(what_is_no_image_is_reported),
        studio_test(unitys_sheets_are_read_in_each_layout),
        studio_test(a_sprite_that_the_game_chose_cannot_be_kept_but_its_colour_can),
        studio_test(image_headers_give_the_size_unless_they_are_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
