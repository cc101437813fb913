# mock: makes the repository to play in. The last thing that happens before a box is ready.
set -e
command -v git >/dev/null || { echo 'the image has no `git`' >&2; exit 1; }
cd /box/mock
git config --global user.name 'Stand-in User'
git config --global user.email stand-in@example.invalid
git init --quiet --initial-branch=main
echo 'A stand-in repository, made by tui-test box. It goes when the box does.' >README.md
git add README.md
git commit --quiet --message 'Start the stand-in repository'

