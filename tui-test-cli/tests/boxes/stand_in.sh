#!/bin/sh
# Stands in for docker or podman: records each call, and answers from files in $STAND_IN.
# A reply is named for the verb: NAME.out is printed, and NAME.err makes the call fail.
engine=${0##*/}
printf '%s\0' "$engine" "$@" '' >>"$STAND_IN/calls"
[ "$1" != --runtime ] || shift 2
case $1 in
    container | image | volume) name=$1-$2 ;;
    info) name=info-$engine ;;
    *) name=$1 ;;
esac
[ ! -f "$STAND_IN/$name.sh" ] || . "$STAND_IN/$name.sh"
[ ! -f "$STAND_IN/$name.out" ] || cat "$STAND_IN/$name.out"
[ ! -f "$STAND_IN/$name.err" ] || { cat "$STAND_IN/$name.err" >&2; exit 125; }
case "$*" in
    'start --attach '*) echo up; while read -r _; do echo cleared; done ;;
    'exec --user=0:0 '*) cat >"$STAND_IN/copied" ;;
esac
