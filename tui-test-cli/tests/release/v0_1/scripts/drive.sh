drive() {
    status=$1
    shift
    ends $status tui-test drive "$@"
}

drive 0 list --json >$OUT/none.json
drive 1 screen
drive 2 start --size 1x1 -- sh
drive 1 start -- no-such-program
drive 0 start --size 30x4 --copy menu.sh:app/m.sh --cwd app --env A=b --timeout 1m --lifetime 1h -- sh m.sh
drive 1 start -- sh
drive 0 wait 'item 0' --timeout 30s
drive 0 keys '<down>' --until 'item 1'
drive 0 type j --until-gone 'item 1'
drive 0 wait --regex 'item [2]'
drive 0 wait --gone 'item 1'
drive 0 assert 'item 2'
drive 0 refute 'item 9'
drive 0 save flow.yaml
drive 2 save flow.yaml
drive 0 save --force flow.yaml
drive 0 save flow.rs
drive 2 save flow.txt
ends 0 tui-test run flow.yaml
ends 0 tui-test run saved.yaml
drive 1 assert 'item 9'
drive 1 refute 'item 2'
drive 1 wait 'item 9' --timeout 100ms
drive 1 keys x --until 'item 2'
drive 2 wait --regex '('
drive 2 wait x --timeout soon
drive 0 screen >$OUT/screen.txt
drive 0 screen --json >$OUT/screen.json
drive 0 screen --png $OUT/screen.png
drive 2 screen --png menu.sh
drive 0 list --json >$OUT/list.json
drive 0 list

drive 0 click OK --until mouse
drive 0 resize 40x5
drive 0 keys w --until 'size 5 40'
drive 0 scroll down 2 --at 1,1
drive 0 wait mouse
drive 0 click --at 0,0
drive 0 ps
drive 0 orphans
drive 2 resume
drive 2 call no_such_helper
drive 0 relaunch
drive 0 wait 'item 0'
drive 0 keys q
drive 1 wait 'item 1'
drive 1 refute 'item 9'
drive 0 screen --json >$OUT/exited.json
drive 0 stop
drive 1 stop

export TUI_TEST_DRIVE_NAME=shell MINE=passed
drive 0 start --env MINE --env 'PS1=$ ' --git-repo repo -- sh
drive 0 submit 'echo $MINE $(git -C repo rev-list --count HEAD)' --until 'passed 1'
drive 0 assert 'passed 1'
drive 0 screen --name shell --json >$OUT/shell.json
ls $TUI_TEST_DRIVE_DIR | grep -q shell
drive 0 submit 'stty -echo; printf "Pass%s: " word; read p' --until Password:
drive 0 type Zq7xK9w
drive 0 save secret.rs
grep -q TUI_TEST_SECRET_1 secret.rs
drive 0 stop

AF_BIN=/no/such/af drive 1 start --profile agent-factory
