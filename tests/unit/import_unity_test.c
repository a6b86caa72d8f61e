/* What a Unity import does that cannot be seen from outside without a clock. */
#include "diff/link.h"
#include "tests/unit/support/memory_host.h"
#include "tests/unit/support/test.h"

typedef struct listener {
    ll_progress progress;
    ll_text heard;
} listener;

static void hear(ll_progress *progress, const char *doing) {
    ll_text_printf(&((listener *)progress)->heard, "%s\n", doing);
}

static void a_large_file_reports_its_reading_and_converting(void **state) {
    (void)state;
    ll_text scene = {0};
    for (int id = 2; id <= 3000; id += 2)
        ll_text_printf(&scene,
                       "--- !u!1 &%d\nGameObject:\n  m_Name: %0900d\n"
                       "--- !u!4 &%d\nTransform:\n  m_GameObject: {fileID: %d}\n",
                       id, id, id + 1, id);
    listener listener = {{hear}, {0}};
    ll_host *host = memory_host_create();
    host->progress = &listener.progress;
    memory_host_put(host, "big.unity", scene.data);
    ll_diagnostics problems = {0};
    ll_link *link = ll_link_open(&(ll_link_desc){.host = host, .path = "big.unity"}, &problems);

    assert_non_null(link);
    assert_int_equal(ll_scene_object_count(ll_link_scene(link)), 1500);
    assert_non_null(strstr(listener.heard.data, "reading big.unity: 7"));
    assert_non_null(strstr(listener.heard.data, "%\nconverting big.unity: 1024 of 1500 objects\n"));
    ll_link_close(link);
    memory_host_destroy(host);
    ll_text_free(&listener.heard);
    ll_text_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_file_reports_its_reading_and_converting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
