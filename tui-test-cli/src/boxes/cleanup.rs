//! Keeping the disk bounded. Everything is removed by id or name; nothing is ever pruned.

use std::path::Path;

use super::console::{note, or_warn};
use super::container::{self, cache_volumes};
use super::engine::{self, CALL_LIMIT, Engine};
use super::inventory::{self, PREFIX, REPOSITORY, Record};
use super::lock::Lock;
use super::settings::Settings;
use super::units::{GB, show_size};
use crate::error::{Error, Result};

const LOW_DISK: u64 = 20 * GB;

/// A warning if the engine's disk is nearly full; none if that cannot be told.
pub(super) fn low_disk(engine: &Engine) -> Option<String> {
    let storage = engine.storage()?;
    let disk = rustix::fs::statvfs(&storage)
        .ok()
        .filter(|disk| disk.f_blocks > 0)?;
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    (free < LOW_DISK).then(|| {
        format!(
            "only {} is free in {}; `tui-test box clean` removes our share",
            show_size(free),
            storage.display()
        )
    })
}

/// Removes expired boxes, and returns the containers that remain.
pub(super) fn remove_expired(engine: &Engine, _: &Lock) -> Result<Vec<Record>> {
    let mut containers = inventory::containers(engine)?;
    containers.retain(|record| {
        let swept =
            record.is_expired() && or_warn(container::remove(engine, record.id())).is_some();
        if swept {
            note(format_args!(
                "removed {}, whose lifetime had ended",
                record.name()
            ));
        }
        !swept
    });
    Ok(containers)
}

/// Finds or makes a pair of cache volumes that no other box is using, and returns their stem.
/// Two boxes with one target directory would run each other's builds.
pub(super) fn claim_cache(
    engine: &Engine,
    key: &str,
    others: &[Record],
    _: &Lock,
) -> Result<String> {
    let mut stems = (0..).map(|slot| format!("{PREFIX}{key}-{slot}"));
    let stem = stems
        .find(|stem| {
            others
                .iter()
                .all(|other| other.label("cache") != Some(stem))
        })
        .expect("the slots are endless");
    let existing = inventory::volumes(engine)?;
    for volume in cache_volumes(&stem)
        .iter()
        .filter(|volume| !existing.contains(volume))
    {
        let label = format!("--label={}", inventory::owner_label());
        engine
            .ask(["volume", "create", &label, volume])?
            .or_fail(format_args!("create volume {volume}"))?;
    }
    Ok(stem)
}

fn in_use(volume: &String, containers: &[Record]) -> bool {
    containers
        .iter()
        .filter_map(|record| record.label("cache"))
        .any(|stem| cache_volumes(stem).contains(volume))
}

/// What every exit does. `image`, the box's if it got that far, serves to measure the caches.
pub(super) fn after_exit(engine: &Engine, settings: &Settings, image: Option<&str>, _: &Lock) {
    let any_of_ours = || Some(inventory::images(engine).ok()?.first()?.id().to_owned());
    if let Some(limit) = settings.cache_limit
        && let Some(image) = image.map(str::to_owned).or_else(any_of_ours)
    {
        or_warn(limit_caches(engine, settings, &image, limit));
    }
    for image in or_warn(inventory::untagged_images(engine)).unwrap_or_default() {
        // Without --force the engine refuses while a container uses it, which is what we want.
        or_warn(remove_image(engine, image.id()));
    }
}

/// `--no-prune`, or an untagged base image of the user's would go with ours.
fn remove_image(engine: &Engine, name: &str) -> Result<engine::Reply> {
    engine.ask(["rmi", "--no-prune", name])
}

/// Keeps the most recently used volumes that fit under `limit`, and removes the other idle ones.
fn limit_caches(engine: &Engine, settings: &Settings, image: &str, limit: u64) -> Result<()> {
    let volumes = inventory::volumes(engine)?;
    if volumes.is_empty() {
        return Ok(());
    }
    // A volume's files may belong to root or lie in a virtual machine, so a container measures them.
    let mut measure = container::restricted(engine, "run", &inventory::unique_name(), settings);
    measure.arg("--network=none");
    measure.args(volumes.iter().map(|name| {
        container::mount(
            "volume",
            name.as_ref(),
            &Path::new("/box/caches").join(name),
            false,
        )
    }));
    measure
        .arg(image)
        .args(&container::script(include_str!("inside/measure.sh"))[1..]);
    let table = engine::call(measure, None, CALL_LIMIT)?.or_fail("measure the caches")?;
    let mut sizes: Vec<(&String, u64)> = table
        .lines()
        .filter_map(|line| {
            let (kib, name) = line.split_once('\t')?;
            Some((
                volumes.iter().find(|volume| *volume == name)?,
                kib.parse::<u64>().ok()?.saturating_mul(1024),
            ))
        })
        .collect();
    if sizes.iter().map(|entry| u128::from(entry.1)).sum::<u128>() <= u128::from(limit) {
        return Ok(());
    }
    let containers = inventory::containers(engine)?;
    sizes.sort_by_key(|(volume, _)| !in_use(volume, &containers));
    let mut room = limit;
    for (volume, size) in sizes {
        if size <= room || in_use(volume, &containers) {
            room = room.saturating_sub(size);
        } else if or_warn(
            engine
                .ask(["volume", "rm", volume])?
                .or_fail(format_args!("remove volume {volume}")),
        )
        .is_some()
        {
            note(format_args!(
                "removed cache volume {volume} ({}) to stay under {}",
                show_size(size),
                show_size(limit)
            ));
        }
    }
    Ok(())
}

/// `box clean`. Each line of the report goes to `say`.
pub(super) fn clean(engine: &Engine, _: &Lock, mut say: impl FnMut(String)) -> Result<()> {
    let (stopped, running): (Vec<_>, Vec<_>) = inventory::containers(engine)?
        .into_iter()
        .partition(Record::is_stopped);
    let mut failures = 0;
    let mut report = |what: String, reply: engine::Reply| match or_warn(
        reply.or_fail(format_args!("remove {what}")),
    ) {
        Some(_) => say(format!("removed {what}")),
        None => failures += 1,
    };
    for record in &stopped {
        report(
            format!("container {}", record.name()),
            engine.ask(["rm", "--volumes", record.id()])?,
        );
    }
    let bare = |id: &str| id.trim_start_matches("sha256:").to_owned();
    for image in inventory::images(engine)? {
        if running
            .iter()
            .any(|record| bare(record.image()) == bare(image.id()))
        {
            continue;
        }
        let tags = image.tags();
        let ours = tags.iter().copied().filter(|tag| {
            tag.rsplit_once(':')
                .is_some_and(|(name, _)| name == REPOSITORY)
        });
        for name in ours.chain(tags.is_empty().then_some(image.id())) {
            report(format!("image {name}"), remove_image(engine, name)?);
        }
    }
    for volume in inventory::volumes(engine)?
        .iter()
        .filter(|volume| !in_use(volume, &running))
    {
        report(
            format!("volume {volume}"),
            engine.ask(["volume", "rm", volume])?,
        );
    }
    for record in &running {
        say(format!(
            "{} is running, and keeps its image and volumes; to remove it: {}",
            record.name(),
            removal(engine, record)
        ));
    }
    match failures {
        0 => Ok(()),
        count => Err(Error::new(format!("{count} could not be removed"))),
    }
}

/// The command with which the user can remove a container.
pub(super) fn removal(engine: &Engine, record: &Record) -> String {
    format!("{} rm --force {}", engine.kind, record.name())
}
