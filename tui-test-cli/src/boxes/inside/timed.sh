# timed LIFETIME GRACE: keeps a detached box up, then ends it. Both clocks start now, because no
# process can be started once the cap has been reached.
trap 'exit 0' TERM
sleep "$1" &
lifetime=$!
(trap '' TERM && exec sleep $(($1 + $2))) &
grace=$!
wait $lifetime
kill -s TERM -- -1 2>/dev/null
wait $grace
