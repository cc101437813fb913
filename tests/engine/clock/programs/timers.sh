# timers timer|ticker: one timer of a minute, or a tick each second.
printf ready
if [ "$1" = timer ]; then
    sleep 60
    printf '\rfired'
else
    ticks=0
    while sleep 1; do printf '\rticks %d.' $((ticks += 1)); done
fi
