//! What the engine holds that is ours: it has this user's label, and a name with our prefix.
//! The label alone proves too little, since whatever is made from our image inherits it.

use std::hash::{BuildHasher, RandomState};
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::Value;

use super::engine::{Engine, Kind};
use crate::error::{Error, Result};

pub(super) const PREFIX: &str = "tui-test-box-";
pub(super) const REPOSITORY: &str = "localhost/tui-test-box";
/// Seconds between the SIGTERM at the end of a lifetime and the end of the box.
pub(super) const GRACE: u64 = 5;
const LABEL: &str = "tui-test.box";

/// The label on everything we make. Users who share an engine leave each other's boxes alone.
pub(super) fn owner_label() -> String {
    format!("{LABEL}={}", owner())
}

fn owner() -> String {
    format!("uid-{}", rustix::process::getuid().as_raw())
}

pub(super) fn unique_name() -> String {
    format!(
        "{PREFIX}{:012x}",
        RandomState::new().hash_one(std::process::id()) >> 16
    )
}

pub(super) fn label_flag(key: &str, value: impl std::fmt::Display) -> String {
    format!("--label={LABEL}.{key}={value}")
}

/// A short name for `parts` that stays the same across releases (FNV-1a).
pub(super) fn digest<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for part in parts {
        for byte in part.as_ref().iter().chain(&[0]) {
            hash = (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    format!("{hash:016x}")
}

pub(super) fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |time| time.as_secs())
}

/// A container or an image, as `inspect` describes it.
pub(super) struct Record(Value);

impl Record {
    pub(super) fn id(&self) -> &str {
        self.0["Id"].as_str().unwrap_or_default()
    }

    pub(super) fn name(&self) -> &str {
        self.0["Name"]
            .as_str()
            .unwrap_or_default()
            .trim_start_matches('/')
    }

    pub(super) fn image(&self) -> &str {
        self.0["Image"].as_str().unwrap_or_default()
    }

    pub(super) fn tags(&self) -> Vec<&str> {
        self.0["RepoTags"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }

    pub(super) fn label(&self, key: &str) -> Option<&str> {
        self.0["Config"]["Labels"][format!("{LABEL}.{key}")].as_str()
    }

    /// A state that we do not know counts as running.
    pub(super) fn is_stopped(&self) -> bool {
        let stopped = [
            "created",
            "configured",
            "initialized",
            "exited",
            "stopped",
            "dead",
        ];
        self.0["State"]["Status"]
            .as_str()
            .is_some_and(|status| stopped.contains(&status))
    }

    pub(super) fn is_detached(&self) -> bool {
        self.label("mode") == Some("detached")
    }

    /// Past its own lifetime and the grace. False if either cannot be read.
    pub(super) fn is_expired(&self) -> bool {
        let number = |key| self.label(key)?.parse::<u64>().ok();
        let end = || {
            number("started")?
                .checked_add(number("lifetime")?)?
                .checked_add(GRACE)
        };
        self.is_detached() && end().is_some_and(|end| end < now())
    }

    fn is_ours(&self) -> bool {
        !self.id().is_empty() && self.0["Config"]["Labels"][LABEL] == owner()
    }
}

/// Describes those of `names` that can be read. One that has just gone fails the call, but not the rest.
pub(super) fn inspect(engine: &Engine, noun: &str, names: &[&str]) -> Result<Vec<Record>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let reply = engine.ask([noun, "inspect"].iter().chain(names))?;
    match serde_json::from_str::<Vec<Value>>(&reply.stdout) {
        Ok(records) => Ok(records.into_iter().map(Record).collect()),
        Err(_) if names.len() == 1 => Ok(Vec::new()),
        Err(_) => names.iter().try_fold(Vec::new(), |mut all, name| {
            all.extend(inspect(engine, noun, &[name])?);
            Ok(all)
        }),
    }
}

fn list(engine: &Engine, noun: &str, flags: &[&str]) -> Result<Vec<String>> {
    let filter = format!("--filter=label={}", owner_label());
    let reply = engine.ask([noun, "ls", "--quiet", &filter].iter().chain(flags))?;
    let mut names: Vec<_> = reply
        .or_fail(format_args!("list {noun}s"))?
        .split_whitespace()
        .map(str::to_owned)
        .collect();
    names.sort();
    names.dedup();
    Ok(names)
}

fn labelled(engine: &Engine, noun: &str, flags: &[&str]) -> Result<Vec<Record>> {
    let ids = list(engine, noun, flags)?;
    let mut records = inspect(
        engine,
        noun,
        &ids.iter().map(String::as_str).collect::<Vec<_>>(),
    )?;
    records.retain(Record::is_ours);
    Ok(records)
}

pub(super) fn containers(engine: &Engine) -> Result<Vec<Record>> {
    let mut records = labelled(engine, "container", &["--all", "--no-trunc"])?;
    records.retain(|record| record.name().starts_with(PREFIX));
    Ok(records)
}

/// An image with a container's label was committed from a box, by the user.
fn built(engine: &Engine, flags: &[&str]) -> Result<Vec<Record>> {
    // docker leaves out untagged images otherwise. For podman it would add the layers of each.
    let all = (engine.kind == Kind::Docker).then_some("--all");
    let mut records = labelled(engine, "image", &[all.as_slice(), flags].concat())?;
    records.retain(|record| record.label("mode").is_none());
    Ok(records)
}

pub(super) fn images(engine: &Engine) -> Result<Vec<Record>> {
    built(engine, &["--no-trunc"])
}

pub(super) fn untagged_images(engine: &Engine) -> Result<Vec<Record>> {
    let mut records = built(engine, &["--no-trunc", "--filter=dangling=true"])?;
    records.retain(|record| record.tags().is_empty());
    Ok(records)
}

pub(super) fn volumes(engine: &Engine) -> Result<Vec<String>> {
    let mut names = list(engine, "volume", &[])?;
    names.retain(|name| name.starts_with(PREFIX));
    Ok(names)
}

/// A box's full name, from either that or what follows the prefix.
pub(super) fn full_name(name: &str) -> Result<String> {
    let short = name.strip_prefix(PREFIX).unwrap_or(name);
    if !(1..=64).contains(&short.len())
        || !short
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
    {
        return Err(Error::usage(format!(
            "{name:?} is not a box's name: use 1 to 64 letters, digits, `_`, `.` and `-`"
        )));
    }
    Ok(format!("{PREFIX}{short}"))
}
