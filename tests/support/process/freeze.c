#include "freeze.h"

#include "check.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

static pid_t find_thread(pid_t process, const char *name) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/comm", process);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    pid_t thread = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char text[32];
        FILE *file = fopen(found.gl_pathv[i], "r");
        require(file, "%s: %s", found.gl_pathv[i], strerror(errno));
        if (fscanf(file, "%31s", text) == 1 && strcmp(text, name) == 0)
            thread = (pid_t)strtol(found.gl_pathv[i] + strcspn(pattern, "*"), NULL, 10);
        fclose(file);
    }
    globfree(&found);
    require(thread, "the child has no thread named %s", name);
    return thread;
}

pid_t freeze_thread(const child *process, const char *name) {
    pid_t thread = find_thread(process->pid, name);
    require(ptrace(PTRACE_SEIZE, thread, NULL, NULL) == 0 &&
                ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) == 0,
            "ptrace: %s", strerror(errno));
    assert_int_equal(waitpid(thread, NULL, __WALL), thread);
    return thread;
}

void freeze_end(pid_t thread) {
    assert_int_equal(ptrace(PTRACE_DETACH, thread, NULL, NULL), 0);
}
