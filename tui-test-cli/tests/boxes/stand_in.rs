//! A rig whose `docker` and `podman` are `stand_in.sh`.

use std::ops::Deref;

use serde_json::{Value, json};

use crate::rig::{Rig, owner};

pub struct StandIn(Rig);

impl Deref for StandIn {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.0
    }
}

impl StandIn {
    pub fn new() -> Self {
        let mut rig = Rig::new();
        rig.write("engine/calls", "");
        for engine in ["engine/docker", "engine/podman"] {
            std::os::unix::fs::symlink(
                concat!(env!("CARGO_MANIFEST_DIR"), "/tests/boxes/stand_in.sh"),
                rig.path(engine),
            )
            .unwrap();
        }
        let directory = rig.path("engine").display().to_string();
        rig.env[0].1.insert_str(0, &format!("{directory}:"));
        rig.env.push(("STAND_IN", directory));
        let this = Self(rig);
        this.reply(
            "info-docker.out",
            json!({"ServerVersion": "28.2.2", "PidsLimit": true, "MemoryLimit": true}),
        );
        this.reply("info-podman.out", json!({"version": {"Version": "4.3.1"}, "host": {"cgroupControllers": ["memory", "pids"]}}));
        this.reply("image-inspect.out", json!([{"Id": "image"}]));
        this.reply("create.out", "ID\n");
        this
    }

    pub fn reply(&self, name: &str, text: impl ToString) {
        self.write(&format!("engine/{name}"), &text.to_string());
    }

    /// Makes the engine list these containers.
    pub fn holds(&self, containers: &[Value]) {
        self.reply("container-ls.out", "LISTED\n");
        self.reply("container-inspect.out", json!(containers));
    }

    /// The calls since this was last asked.
    pub fn take_calls(&self) -> Vec<Vec<String>> {
        let log = self.read("engine/calls");
        self.reply("calls", "");
        log.split_terminator("\0\0")
            .map(|call| call.split('\0').map(str::to_owned).collect())
            .collect()
    }

    /// The same as lines, less what differs between runs.
    pub fn take_lines(&self) -> Vec<String> {
        self.take_calls()
            .iter()
            .map(|call| self.line(call))
            .collect()
    }

    pub fn line(&self, call: &[String]) -> String {
        let words: Vec<String> = call
            .iter()
            .map(
                |word| match (word.strip_prefix("# "), word.rsplit_once('=')) {
                    (Some(script), _) => {
                        format!("<{}.sh>", script.split([' ', ':']).next().unwrap())
                    }
                    (_, Some((key, _)))
                        if key.starts_with("--ulimit") || key.ends_with(".started") =>
                    {
                        format!("{key}=N")
                    }
                    _ => word
                        .replace(self.path("").to_str().unwrap(), "/RIG/")
                        .replace(&owner(), "OWNER"),
                },
            )
            .collect();
        let line = words.join(" ");
        let pieces = line
            .split_inclusive(|c: char| !c.is_ascii_alphanumeric())
            .map(|piece| {
                let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
                let random =
                    matches!(word.len(), 12 | 16) && word.chars().all(|c| c.is_ascii_hexdigit());
                if random {
                    piece.replace(word, "HEX")
                } else {
                    piece.to_owned()
                }
            });
        pieces.collect()
    }
}

/// A running container with our label, as `inspect` describes it.
pub fn container(id: &str, name: &str, labels: &[(&str, &str)]) -> Value {
    let mut record = json!({"Id": id, "Name": name, "Image": "image", "State": {"Status": "running"}, "Config": {"Labels": {"tui-test.box": owner()}}});
    for (key, value) in labels {
        record["Config"]["Labels"][format!("tui-test.box.{key}")] = json!(value);
    }
    record
}
