#include "scratch.h"

#include "check.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

scratch scratch_create(const char *name, const char *text) {
    return scratch_create_bytes(name, text, strlen(text));
}

scratch scratch_create_bytes(const char *name, const void *bytes, size_t size) {
    char folder[] = P_tmpdir "/detent-test-XXXXXX";
    require(mkdtemp(folder), "%s: %s", folder, strerror(errno));
    scratch file;
    snprintf(file.path, sizeof file.path, "%s/%s", folder, name);
    FILE *out = fopen(file.path, "wb");
    require(out, "%s: %s", file.path, strerror(errno));
    assert_int_equal(fwrite(bytes, 1, size, out), size);
    assert_int_equal(fclose(out), 0);
    return file;
}

void scratch_remove(const scratch *file) {
    scratch copy = *file; // for dirname to write on
    assert_int_equal(unlink(file->path), 0);
    assert_int_equal(rmdir(dirname(copy.path)), 0);
}
