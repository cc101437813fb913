stty raw -echo
echo 'x quit'
until [ "$(dd bs=1 count=1 2>/dev/null)" = x ]; do :; done
exit
