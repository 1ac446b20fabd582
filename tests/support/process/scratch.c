#include "scratch.h"

#include "check.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

scratch scratch_create(const char *name, const char *text) {
    return scratch_create_bytes(name, text, strlen(text));
}

scratch scratch_create_bytes(const char *name, const void *bytes, size_t size) {
    scratch file = scratch_create_folder();
    snprintf(file.path + strlen(file.path), sizeof file.path - strlen(file.path), "/%s", name);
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

scratch scratch_create_folder(void) {
    scratch made = {P_tmpdir "/detent-test-XXXXXX"};
    require(mkdtemp(made.path), "%s: %s", made.path, strerror(errno));
    return made;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

void scratch_remove_folder(const scratch *made) {
    assert_int_equal(nftw(made->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

void scratch_write(const char *path, const char *text) {
    FILE *out = fopen(path, "w");
    require(out && fputs(text, out) >= 0 && fclose(out) == 0, "cannot write %s", path);
}
