#include "crash_check.h"

#include "log.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// It must not keep the data folder's lock or the port after the server has gone, nor run the server's
// handlers.
static void detach_from(pid_t server) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    closefrom(STDERR_FILENO + 1);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != server)
        _exit(0);
}

// Returns the status, as wait() gives it.
static int run_in_child(void (*work)(void *context), void *context) {
    pid_t server = getpid(), child = fork();
    if (child == 0) {
        detach_from(server);
        work(context);
        _exit(0);
    }
    int status = 0;
    if (child < 0)
        log_warning("cannot check for a crash: %s", strerror(errno));
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

bool crash_check(void (*work)(void *context), void *context, fault *why) {
    signal(SIGCHLD, SIG_DFL); // If it was inherited as ignored, there would be no status.
    int status = run_in_child(work, context);
    if (status != 0) // Someone may have killed it, and be about to kill the server.
        status = run_in_child(work, context);
    if (WIFSIGNALED(status))
        return fault_invalid(why, "", "%s", strsignal(WTERMSIG(status)));
    return status == 0 || fault_invalid(why, "", "exit status %d", WEXITSTATUS(status));
}
