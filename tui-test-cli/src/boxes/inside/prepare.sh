# prepare UID TARGET DIRECTORY: as root, copies the NUL-separated paths on standard input out of
# the read-only mounts, then closes those mounts, which hold ignored files too, to the box's user.
set -e
for tool in chmod chown cp du find grep ls mkdir rm sleep tar touch xargs; do
    command -v $tool >/dev/null || { echo "the image has no \`$tool\`" >&2; exit 1; }
done
chmod 700 /box/host
chmod 1777 /tmp
mkdir -p /box/home /box/mock "$3"
rm -rf "$2/tui-test"
cd /box/host
# Copies get today's date, so that cargo never takes another checkout's build for this one's.
xargs -0 -r cp -R -P --parents --remove-destination -t /box --
touch /box/cargo "$2"
find /box/repo /box/cargo /box/home /box/mock -xdev ! -user "$1" -exec chown -h "$1:$1" {} +
grep -qs "^[^:]*:[^:]*:$1:" /etc/passwd || echo "box:x:$1:$1::/box/home:/bin/sh" >>/etc/passwd
grep -qs "^[^:]*:[^:]*:$1:" /etc/group || echo "box:x:$1:" >>/etc/group
