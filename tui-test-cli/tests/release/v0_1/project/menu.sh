# j counts, w names the terminal's size, the mouse is reported, and q quits with 3.
stty raw -echo
printf '\033]2;menu\007\033[?1000h\033[?1006h'
n=0 note=
while :; do
    printf '\033[H\033[1mitem %s\033[m [OK]\033[K\r\n%s\033[K' $n "$note"
    case $(dd bs=1 count=1 2>/dev/null) in
        j | B) n=$((n + 1)) ;;
        w) note="size $(stty size)" ;;
        M) note=mouse ;;
        q) exit 3 ;;
    esac
done
