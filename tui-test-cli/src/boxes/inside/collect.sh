# collect TARGET: writes reports and pending snapshots to standard output, as a tar archive.
set -e
cd /box/repo
{
    find . -xdev -type f \( -name '*.snap.new' -o -name '*.snap.new.*' -o -name '*.pending-snap' \) -print0 || :
    [ ! -d "./$1/tui-test" ] || find "./$1/tui-test" -type f -print0
} | tar --create --file - --hard-dereference --null --files-from -
