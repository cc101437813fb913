# attached: keeps the box up while `tui-test` holds our standard input, so that the box ends even
# if `tui-test` is killed. Each line asks us to kill everything else. Built-ins only: this has to
# work when the process cap has been reached.
trap 'exit 0' TERM
echo up
while read -r _; do
    kill -s KILL -- -1 2>/dev/null
    echo cleared
done
