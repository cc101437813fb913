mkdir runs
cp -R ../trace runs/one
ends 0 tui-test show runs/one --no-open >$OUT/paths.txt
cp -R runs/one/replay.cast runs/one/frames $OUT
grep -E '^  "(steps|verdict|name|version)"' runs/one/run.json | tr -d , | sort >$OUT/run.txt
for part in 'Push a key' "push('x')" 'two pixels' 'it is quiet' second absent 'data:image/png;base64,iVBOR'; do
    grep -qF "$part" runs/one/summary.html
done
ends 0 tui-test show runs >>$OUT/paths.txt
ends 0 tui-test show runs --index all.html --rebuild >>$OUT/paths.txt
ends 0 tui-test show runs runs/one >>$OUT/paths.txt
ends 1 tui-test show nowhere
