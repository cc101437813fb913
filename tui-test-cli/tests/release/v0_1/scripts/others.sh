ends 0 tui-test --version
ends 2 tui-test
ends 2 tui-test no-such-command
for shell in bash elvish fish powershell zsh; do
    ends 0 tui-test completions $shell >completions
    grep -q tui-test completions
done
ends 0 tui-test schema >schema.json
grep -q terminal_workflows schema.json
ends 0 tui-test doctor antifailure.yaml
ends 1 tui-test doctor refused/keys.yaml
ends 2 tui-test record -o menu.sh -- sh
ends 2 tui-test record -o new.rs --stop-key f12 -- sh

mkdir -p ../plain ../package ../library/src
cd ../plain
ends 0 tui-test init
ends 2 tui-test init
ends 0 tui-test check
cd ../package
printf '[package]\nname = "mine"\n' >Cargo.toml
touch ../library/src/lib.rs
ends 2 tui-test init --library nowhere
ends 0 tui-test init --library ../library
ends 0 tui-test init --manifest
sed 's|".*/library"|"LIBRARY"|' Cargo.toml >$OUT/Cargo.toml.txt
ls . tests >$OUT/files.txt

# No engine works here, so a good setting ends in 125, and a bad one in 2.
ends 125 tui-test box clean
ends 125 tui-test box start --engine podman --memory 1.5GB --pids 16 --lifetime '1.5 D' --cache-limit off -e A
for setting in ENGINE=other 'RUNTIME=-x' 'IMAGE=-x' CONTAINERFILE=absent 'BASE=-x' 'NETWORK=-x' \
    PIDS=1 MEMORY=1k ENV=HOME LIFETIME=366d CACHE_LIMIT=big; do
    ends 2 env TUI_TEST_BOX_$setting tui-test box start
done
cat >>Cargo.toml <<END
[package.metadata.tui-test.box]
engine = "docker"
runtime = "runc"
base = "debian"
containerfile = "Cargo.toml"
network = "none"
pids = 512
memory = "8g"
env = ["RUST_LOG"]
lifetime = "30m"
cache-limit = "10g"
END
ends 125 tui-test box run -- true
echo 'colour = "red"' >>Cargo.toml
ends 2 tui-test box run -- true
