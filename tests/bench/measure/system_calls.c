#include "system_calls.h"

#include "alloc.h"
#include "usage.h"

#include <glob.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

enum { CALL_TRAP = SIGTRAP | 0x80 };

typedef ARRAY(pid_t) thread_list;

static thread_list seize_threads(pid_t pid) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*", pid);
    thread_list seized = {0};
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return seized;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        pid_t thread = (pid_t)strtol(strrchr(found.gl_pathv[i], '/') + 1, NULL, 10);
        if (ptrace(PTRACE_SEIZE, thread, NULL, (long)PTRACE_O_TRACESYSGOOD) == 0)
            *ARRAY_PUSH(&seized) = thread;
    }
    globfree(&found);
    return seized;
}

static void interrupt(const thread_list *threads) {
    for (size_t i = 0; i < threads->count; i++)
        ptrace(PTRACE_INTERRUPT, threads->items[i], NULL, NULL);
}

// The signal that a stopped thread was about to take, or 0.
static long pending_signal(int status) {
    return WSTOPSIG(status) == CALL_TRAP || status >> 16 ? 0 : WSTOPSIG(status);
}

static void set_processors(const thread_list *threads, const cpu_set_t *processors) {
    sched_setaffinity(0, sizeof *processors, processors);
    for (size_t i = 0; i < threads->count; i++)
        sched_setaffinity(threads->items[i], sizeof *processors, processors);
}

// A thread stops as it enters a call, and again as it leaves. Each stop is far quicker if it need not wake
// another processor.
double system_calls_count(pid_t pid, double seconds) {
    thread_list threads = seize_threads(pid);
    cpu_set_t usual, one = {0};
    sched_getaffinity(0, sizeof usual, &usual);
    CPU_SET((size_t)sched_getcpu(), &one);
    set_processors(&threads, &one);
    interrupt(&threads);
    double stops = threads.count ? 0 : NAN;
    int status;
    for (double end = usage_now() + seconds; threads.count && usage_now() < end;) {
        pid_t thread = waitpid(-1, &status, __WALL);
        if (thread < 0 || !WIFSTOPPED(status)) {
            stops = NAN;
            break;
        }
        stops += WSTOPSIG(status) == CALL_TRAP;
        ptrace(PTRACE_SYSCALL, thread, NULL, pending_signal(status));
    }
    interrupt(&threads);
    for (size_t i = 0; i < threads.count; i++) {
        if (waitpid(threads.items[i], &status, __WALL) > 0)
            ptrace(PTRACE_DETACH, threads.items[i], NULL, pending_signal(status));
    }
    set_processors(&threads, &usual);
    free(threads.items);
    return stops / 2;
}
