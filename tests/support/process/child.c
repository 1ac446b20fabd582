#include "child.h"

#include "alloc.h"
#include "check.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10, READ_END = 0, WRITE_END = 1 };

static void close_once(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void execute(const char *const argv[], const char *const more[]) {
    ARRAY(const char *) all = {0};
    for (; *argv; argv++)
        *ARRAY_PUSH(&all) = *argv;
    for (; more && *more; more++)
        *ARRAY_PUSH(&all) = *more;
    *ARRAY_PUSH(&all) = NULL;

    // By default a report ends a program with status 1, which a test could take for a refusal.
    setenv("ASAN_OPTIONS", "exitcode=99", false);
    setenv("UBSAN_OPTIONS", "exitcode=99", false);
    signal(SIGPIPE, SIG_DFL);
    if (all.items[0])
        execvp(all.items[0], (char *const *)all.items);
    perror(all.items[0]);
    _exit(127);
}

static void start(child *process, const char *const argv[], const char *const more[], const int output[2]) {
    int input[2], lifeline[2], errors = memfd_create("stderr", MFD_CLOEXEC);
    require(errors >= 0 && pipe2(input, O_CLOEXEC) == 0 && pipe2(lifeline, O_CLOEXEC) == 0, "%s",
            strerror(errno));
    signal(SIGPIPE, SIG_IGN);

    pid_t parent = getpid(), pid = fork();
    require(pid >= 0, "fork: %s", strerror(errno));
    if (pid == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
            _exit(127);
        dup2(input[READ_END], STDIN_FILENO);
        dup2(output[WRITE_END], STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        fcntl(lifeline[WRITE_END], F_SETFD, 0);
        execute(argv, more);
    }
    close(input[READ_END]);
    close(output[WRITE_END]);
    close(lifeline[WRITE_END]);
    *process = (child){.pid = pid,
                       .input = input[WRITE_END],
                       .output = output[READ_END],
                       .errors = errors,
                       .lifeline = lifeline[READ_END]};
}

void child_start(child *process, const char *const argv[], const char *const more[]) {
    int output[2];
    require(pipe2(output, O_CLOEXEC) == 0, "pipe: %s", strerror(errno));
    start(process, argv, more, output);
}

void child_start_on_terminal(child *process, const char *const argv[], int rows, int columns) {
    int output[2];
    struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
    require(openpty(&output[READ_END], &output[WRITE_END], NULL, NULL, &size) == 0, "%s", strerror(errno));
    fcntl(output[READ_END], F_SETFD, FD_CLOEXEC);
    start(process, argv, NULL, output);
}

// Returns whether there may be more.
static bool read_some(int fd, buffer *text) {
    ssize_t size = read(fd, buffer_reserve(text, READ_SIZE), READ_SIZE);
    text->size += size > 0 ? (size_t)size : 0;
    return size > 0;
}

static char *take_string(buffer *text) {
    buffer_append(text, "", 1);
    char *string = (char *)text->data;
    *text = (buffer){0};
    return string;
}

// The child writes at the file's offset, so that must not move.
static char *read_errors(const child *process) {
    buffer text = {0};
    for (ssize_t size = 1; size > 0; text.size += size > 0 ? (size_t)size : 0)
        size = pread(process->errors, buffer_reserve(&text, READ_SIZE), READ_SIZE, (off_t)text.size);
    return take_string(&text);
}

static void await(const child *process, int fd) {
    struct pollfd watched = {.fd = fd, .events = POLLIN};
    if (poll(&watched, 1, PATIENCE_MS) == 1)
        return;
    kill(process->pid, SIGKILL);
    fail_msg("the child is stuck. Its standard error:\n%s", read_errors(process));
}

static bool read_output(child *process) {
    await(process, process->output);
    return read_some(process->output, &process->unread);
}

const char *child_read_line(child *process) {
    buffer *text = &process->unread;
    buffer_consume(text, process->line_size);
    uint8_t *end;
    while (!(end = text->size ? memchr(text->data, '\n', text->size) : NULL))
        require(read_output(process), "the child's output ended. Its standard error:\n%s",
                read_errors(process));
    *end = '\0';
    process->line_size = (size_t)(end - text->data) + 1;
    return (const char *)text->data;
}

// A file cannot be polled, so it is read again every so often.
void child_await_error(const child *process, const char *text) {
    enum { INTERVAL_MS = 10 };
    struct pollfd lifeline = {.fd = process->lifeline};
    for (int waited = 0, found = false; !found; waited += INTERVAL_MS) {
        bool over = poll(&lifeline, 1, waited ? INTERVAL_MS : 0) == 1 || waited >= PATIENCE_MS;
        char *errors = read_errors(process);
        found = strstr(errors, text) != NULL;
        require(found || !over, "no \"%s\" in the child's standard error:\n%s", text, errors);
        free(errors);
    }
}

void child_write(child *process, const char *text) {
    assert_int_equal(write(process->input, text, strlen(text)), strlen(text));
}

void child_close_output(child *process) {
    close_once(&process->output);
}

void child_signal(const child *process, int signal) {
    assert_int_equal(kill(process->pid, signal), 0);
}

void child_stall(const child *process, int milliseconds) {
    child_signal(process, SIGSTOP);
    assert_int_equal(waitpid(process->pid, NULL, WUNTRACED), process->pid);
    poll(NULL, 0, milliseconds);
    child_signal(process, SIGCONT);
}

outcome child_finish(child *process) {
    close_once(&process->input);
    buffer_consume(&process->unread, process->line_size);
    while (process->output >= 0 && read_output(process)) {
    }
    await(process, process->lifeline);
    int status = 0;
    assert_int_equal(waitpid(process->pid, &status, 0), process->pid);

    outcome result = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                      .out = take_string(&process->unread),
                      .err = read_errors(process)};
    close_once(&process->output);
    close_once(&process->errors);
    close_once(&process->lifeline);
    return result;
}

outcome child_finish_slow(child *process) {
    poll(&(struct pollfd){.fd = process->lifeline}, 1, -1);
    return child_finish(process);
}

outcome child_run(const char *const argv[], const char *const more[]) {
    child process;
    child_start(&process, argv, more);
    return child_finish(&process);
}

void outcome_expect(const outcome *result, int status) {
    if (result->status == status)
        return;
    fputs(result->err, stderr); // cmocka would cut a sanitizer's report short.
    fail_msg("the exit status is %d, not %d", result->status, status);
}

void outcome_free(outcome *result) {
    free(result->out);
    free(result->err);
    *result = (outcome){0};
}
