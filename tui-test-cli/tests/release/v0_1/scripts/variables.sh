# No pending snapshot of the failure is left in the source.
export INSTA_UPDATE=no
export RUNS=$PWD/runs TUI_TEST_OUTPUT=$PWD/output

# counted STATUS NAME=VALUE...: notes how many times the scenario ran.
counted() {
    status=$1
    shift
    : >$RUNS
    ends $status env "$@" scenarios --ignored --exact scenarios::counted >log 2>&1 || { cat log; exit 1; }
    echo "$*: $(grep -c ran $RUNS)" >>$OUT/runs.txt
}

counted 0 TUI_TEST_RECORD=0 TUI_TEST_CONFINE=0 TUI_TEST_CHAOS=0 TUI_TEST_PORTABLE=1
test ! -e output
counted 0 TUI_TEST_RECORD=1
(cd output/*/*counted; ls run.json events.jsonl summary.html replay.cast steps.txt frames)
test -s output/index.html
counted 0 TUI_TEST_REPEAT=3 TUI_TEST_CHAOS=random
counted 0 TUI_TEST_KEYBOARD=all
for keyboard in legacy modify-other-keys kitty; do
    counted 0 TUI_TEST_KEYBOARD=$keyboard
done
for name in REPEAT CHAOS KEYBOARD CONFINE TIMEOUT_SCALE; do
    counted 101 TUI_TEST_$name=wrong
done
counted 101 TUI_TEST_TMPDIR=/dev/null/nowhere
counted 101 FAIL=1 TUI_TEST_CHAOS=48151623
grep -q TUI_TEST_CHAOS=48151623 log
(cd output/*/*counted; ls run.json summary.html report.txt screen.txt)
test -z "$(ls $TUI_TEST_TMPDIR)"
counted 101 FAIL=1 TUI_TEST_KEEP=1
test -d $TUI_TEST_TMPDIR/tt-*/home

# The pause prints the drive's name when it is ready.
mkfifo printed
FAIL=1 TUI_TEST_PAUSE=failure TUI_TEST_DRIVE_NAME=halted ends 101 scenarios --ignored --exact scenarios::counted >printed 2>&1 &
{
    while read -r line; do case $line in *halted*) break ;; esac; done
    ends 0 tui-test drive list --json >$OUT/paused.json
    ends 0 tui-test drive resume --name halted
    cat
} <printed
wait $!

ends 0 scenarios --ignored --exact scenarios::skipped
CI=1 ends 101 scenarios --ignored --exact scenarios::skipped
TUI_TEST_TIMEOUT_SCALE=1000 ends 0 tui-test run verdicts.yaml --only late
