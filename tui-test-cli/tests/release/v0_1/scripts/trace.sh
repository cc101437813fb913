# No pending snapshot of the failure is left in the source.
export INSTA_UPDATE=no
TUI_TEST_OUTPUT=runs ends 101 scenarios --ignored --exact scenarios::traced
mv runs/*/*traced $OUT/trace
