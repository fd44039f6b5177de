/* What the test applications share. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) do { int code = (call); if (code) printf("%s: error %d\n", #call, code), exit(1); } while (0)

static char content[1 << 22];

/* Reads a file into `content`, and returns its size. */
static size_t read_content(const char *path) {
    FILE *file = fopen(path, "rb");
    CHECK(!file);
    return fread(content, 1, sizeof content - 1, file);
}
