/* fuzz-replay TARGET FILE...: runs inputs without libFuzzer, and prints how each was taken. */
#include <stdio.h>

#include "tests/fuzz/fuzz.h"

static ll_span read_whole(const char *path) {
    FILE *file = fopen(path, "rb");
    fuzz_require(file && fseek(file, 0, SEEK_END) == 0, "the input can be read", path);
    size_t size = (size_t)ftell(file);
    char *data = ll_alloc(size);
    rewind(file);
    fuzz_require(fread(data, 1, size, file) == size, "the input can be read", path);
    (void)fclose(file);
    return (ll_span){data, size};
}

int main(int count, char **arguments) {
    const fuzz_target *target = fuzz_target_named(arguments[1]);
    for (int i = 2; i < count; i++) {
        ll_span input = read_whole(arguments[i]);
        printf("%s: ", arguments[i]);
        (void)fflush(stdout);
        puts(target->run(input) ? "accepted" : "refused");
        ll_free((void *)input.data);
    }
    return 0;
}
