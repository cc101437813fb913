# shell: the play-test shell.
export PATH="$CARGO_TARGET_DIR/debug:$PATH" PS1='(box) $PWD $ '
if command -v bash >/dev/null; then
    SHELL=$(command -v bash) exec bash --norc
fi
SHELL=/bin/sh exec sh
