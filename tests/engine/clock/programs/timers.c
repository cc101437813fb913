// timers timer|ticker|NAME: one timer of a minute, a tick each second, or one way to use time.
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define IS(name) (!strcmp(argv[1], name))

static const struct timespec MINUTE = {60, 0};
static sem_t done;

static struct timespec in_a_minute(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_sec += 60;
    return time;
}

static double seconds(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void ignore(int signal) { (void)signal; }
static void post(union sigval value) { sem_post(value.sival_ptr); }

// A child that ends half-way, with a signal that is ignored or handled.
static void interrupt_later(void) {
    if (!fork()) _exit(sleep(30));
}

static int epoll_on_terminal(void) {
    int epoll = epoll_create1(0);
    epoll_ctl(epoll, EPOLL_CTL_ADD, 0, &(struct epoll_event){EPOLLIN, {0}});
    return epoll;
}

static int ticker(void) {
    int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(timer, 0, &(struct itimerspec){{1, 0}, {1, 0}}, NULL);
    for (uint64_t ticks = 0, wakes = 1, more; read(timer, &more, 8) == 8; wakes++)
        printf("\rticks %lu. wakes %lu.", ticks += more, wakes);
    return 0;
}

// For the benchmark: counts keys, and waits for each as most programs do.
static int count_keys(void) {
    struct termios mode;
    tcgetattr(0, &mode);
    cfmakeraw(&mode);
    tcsetattr(0, TCSANOW, &mode);
    char key;
    for (int count = 0;; count++) {
        printf("\rcount %d.", count);
        while (!poll(&(struct pollfd){0, POLLIN, 0}, 1, 250)) {}
        if (read(0, &key, 1) != 1) return 0;
    }
}

// Each takes a minute, and is true if it has ended as the kernel would have ended it.
static int wait_a_minute(char **argv) {
    struct pollfd terminal = {0, POLLIN, 0};
    struct timespec steady = in_a_minute(CLOCK_MONOTONIC), wall = in_a_minute(CLOCK_REALTIME), left;
    struct timeval minute = {60, 0};
    struct itimerspec once = {{0, 0}, MINUTE};
    struct epoll_event event;
    fd_set set;
    sigset_t signals;
    timer_t timer;
    uint64_t count;
    char byte;
    FD_ZERO(&set);
    FD_SET(0, &set);
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGALRM, ignore);
    sem_init(&done, 0, 0);

    if (IS("timer")) return poll(&terminal, 1, 60000) == 0 && !terminal.revents;
    if (IS("ppoll")) return ppoll(&terminal, 1, &MINUTE, &signals) == 0;
    if (IS("select")) return select(1, &set, NULL, NULL, &minute) == 0 && !FD_ISSET(0, &set) && !minute.tv_sec;
    if (IS("old-select")) return syscall(SYS_select, 1, &set, NULL, NULL, &minute) == 0 && !FD_ISSET(0, &set);
    if (IS("epoll")) return epoll_wait(epoll_on_terminal(), &event, 1, 60000) == 0;
    if (IS("sleep")) return sleep(60) == 0;
    if (IS("nanosleep")) return syscall(SYS_nanosleep, &MINUTE, NULL) == 0;
    if (IS("sleep-until")) return clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &wall, NULL) == 0;
    if (IS("semaphore")) return sem_timedwait(&done, &wall) == -1 && errno == ETIMEDOUT;
    if (IS("steady-semaphore")) return sem_clockwait(&done, CLOCK_MONOTONIC, &steady) == -1 && errno == ETIMEDOUT;
    if (IS("past-deadline")) return sem_timedwait(&done, &(struct timespec){1, 0}) == -1 && sleep(60) == 0;
    if (IS("sigtimedwait")) return sigtimedwait(&signals, NULL, &MINUTE) == -1 && errno == EAGAIN;
    if (IS("alarm")) return alarm(5) == 0 && alarm(60) == 5 && pause();
    if (IS("setitimer")) {
        struct itimerval setting = {{0, 0}, minute};
        setitimer(ITIMER_REAL, &setting, NULL);
        return !sleep(20) && !getitimer(ITIMER_REAL, &setting) && setting.it_value.tv_sec == 40 && pause();
    }
    if (IS("posix-timer")) {
        siginfo_t info;
        timer_create(CLOCK_REALTIME, &(struct sigevent){{.sival_int = 7}, SIGUSR1, SIGEV_SIGNAL, {{0}}}, &timer);
        timer_settime(timer, TIMER_ABSTIME, &(struct itimerspec){{0, 0}, wall}, NULL);
        return sigwaitinfo(&signals, &info) == SIGUSR1 && info.si_code == SI_TIMER && info.si_int == 7;
    }
    if (IS("timer-thread")) {
        struct sigevent how = {.sigev_value.sival_ptr = &done, .sigev_notify = SIGEV_THREAD, .sigev_notify_function = post};
        timer_create(CLOCK_MONOTONIC, &how, &timer);
        return !timer_settime(timer, 0, &once, NULL) && !sem_wait(&done);
    }
    if (IS("timerfd")) {
        // The first is closed while it is set, and the second moves to another descriptor.
        int first = timerfd_create(CLOCK_MONOTONIC, 0);
        timerfd_settime(first, 0, &(struct itimerspec){{0, 0}, {1, 0}}, NULL);
        close(first);
        int second = timerfd_create(CLOCK_MONOTONIC, 0), copy = dup(second);
        timerfd_settime(second, TFD_TIMER_ABSTIME, &(struct itimerspec){{0, 0}, steady}, NULL);
        close(second);
        return !timerfd_gettime(copy, &once) && once.it_value.tv_sec == 60 && read(copy, &count, 8) == 8 && count == 1;
    }
    if (IS("socket")) {
        int pair[2];
        socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
        setsockopt(pair[0], SOL_SOCKET, SO_RCVTIMEO, &minute, sizeof minute);
        return read(pair[0], &byte, 1) == -1 && errno == EAGAIN;
    }
    if (IS("vtime")) {
        struct termios mode;
        tcgetattr(0, &mode);
        mode.c_lflag &= ~ICANON, mode.c_cc[VMIN] = 0, mode.c_cc[VTIME] = 200;
        tcsetattr(0, TCSANOW, &mode);
        return !read(0, &byte, 1) && !read(0, &byte, 1) && !read(0, &byte, 1);
    }
    if (IS("ignored-signal")) return interrupt_later(), poll(&terminal, 1, 60000) == 0;
    if (IS("endless-epoll")) {
        int epoll = epoll_create1(0), alarm = timerfd_create(CLOCK_MONOTONIC, 0);
        timerfd_settime(alarm, 0, &once, NULL);
        epoll_ctl(epoll, EPOLL_CTL_ADD, alarm, &(struct epoll_event){EPOLLIN, {0}});
        return interrupt_later(), epoll_wait(epoll, &event, 1, -1) == 1;
    }
    if (IS("handled-signal")) {
        signal(SIGCHLD, ignore);
        interrupt_later();
        return nanosleep(&MINUTE, &left) == -1 && errno == EINTR && left.tv_sec == 30 && !nanosleep(&left, NULL);
    }
    if (IS("spin")) {
        while (seconds(CLOCK_MONOTONIC) < steady.tv_sec) {}
        return 1;
    }
    return 0;
}

static void show_clocks(void) {
    struct timeval day;
    struct timespec raw;
    gettimeofday(&day, NULL);
    syscall(SYS_clock_gettime, CLOCK_REALTIME, &raw);
    printf("\rwall %ld %ld %ld %.0f %.0f\n", time(NULL), day.tv_sec, raw.tv_sec, seconds(CLOCK_REALTIME), seconds(CLOCK_REALTIME_COARSE));
    printf("steady %.3f %.3f %.3f %ld\n", seconds(CLOCK_MONOTONIC), seconds(CLOCK_MONOTONIC_RAW), seconds(CLOCK_BOOTTIME), times(NULL));
}

// Runs a command that may not use ptrace, as in some containers.
static int without_ptrace(char **command) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ptrace, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, code});
    return execv(command[0], command);
}

int main(int argc, char **argv) {
    setbuf(stdout, NULL);
    if (IS("without-ptrace")) return without_ptrace(argv + 2);
    printf("ready");
    if (IS("keys")) return count_keys();
    if (IS("ticker")) return ticker();
    if (IS("clocks")) {
        do show_clocks(); while (getchar() != EOF);
    }
    if (IS("io-uring")) return syscall(SYS_io_uring_setup, 8, calloc(1, 120)) < 0;
    if (IS("non-dumpable")) return prctl(PR_SET_DUMPABLE, 0) || pause();
    if (IS("debugger")) return ptrace(PTRACE_TRACEME) || pause();
    printf(argc > 1 && wait_a_minute(argv) ? "\rfired" : "\rwrong");
}
