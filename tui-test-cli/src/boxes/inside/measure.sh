# measure: prints the KiB and the name of each cache volume, the most recently used first.
cd /box/caches || exit
for volume in $(ls -t); do
    du -sk "$volume" 2>/dev/null
done
exit 0
