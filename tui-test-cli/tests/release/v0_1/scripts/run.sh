export INHERITED=yours
ends 0 tui-test check
ends 0 tui-test check --json . >$OUT/valid.json
ends 0 tui-test run --json --base-url http://app.invalid --only pipes >$OUT/pipes.json
AF_BASE_URL=http://app.invalid ends 0 tui-test run -j 2 --watch
ends 0 tui-test run --json --only menu --only 'default size' --junit r.xml --markdown r.md >$OUT/passed.json
grep -q '<testcase name="menu"' r.xml
test -s r.md
ends 0 tui-test run --json antifailure.yaml --trace traces >$OUT/antifailure.json
test -s traces/greets/summary.html

ends 1 tui-test run --json verdicts.yaml --only unmet --only forbidden --only status --only crash --only missing --junit r.xml >$OUT/failed.json
grep -oE '<(failure|error)' r.xml >$OUT/junit.txt
test -s target/tui-test/verdicts.yaml/unmet/run.json
ends 3 tui-test run --json verdicts.yaml --only missing >$OUT/blocked.json
ends 2 tui-test run --json --only nothing >$OUT/only.json
ends 2 tui-test run --jobs many
ends 2 tui-test run antifailure.yaml --junit menu.sh/r.xml

for name in keys syntax bytes later empty absent; do
    ends 2 tui-test check --json refused/$name.yaml >$OUT/refused-$name.json
done

# The same manifest, as other editors save it.
{ printf '\357\273\277'; sed 's/$/\r/' antifailure.yaml; } >crlf.yaml
ends 0 tui-test run crlf.yaml
{ printf '\377\376'; iconv -f UTF-8 -t UTF-16LE antifailure.yaml; } >wide.yaml
ends 0 tui-test run wide.yaml

rm -r snapshots
CI=1 ends 1 tui-test run --only menu
test ! -e snapshots/*.snap.new
ends 1 tui-test run --only menu
test -s snapshots/*.snap.new
INSTA_UPDATE=always ends 0 tui-test run --only menu
ends 0 tui-test run --base-url http://app.invalid --update-snapshots
cp -R snapshots $OUT
