//! Makes everything that can be made from a trace.

use std::path::Path;

use super::cast::cast;
use super::events::Events;
use super::files::Files;
use super::folder::{self, CAST, SUMMARY};
use super::media::{self, Effort};
use super::page;
use super::run::{RunFile, write};
use super::timeline::Timeline;
use crate::error::Result;

/// The caller holds the folder's lock. `index` is the link to the suite's index.
pub(super) fn build(folder: &Path, effort: Effort, index: Option<String>) -> Result<()> {
    let (mut run, events) = (RunFile::read(folder)?, Events::read(folder)?);
    let timeline = Timeline::new(&run, &events);
    write(&folder.join(CAST), cast(&run, &events))?;
    let media = media::make(folder, &mut run, &events, &timeline, effort)?;
    write(
        &folder.join(SUMMARY),
        page::summary(
            &run,
            &events,
            &timeline,
            &media,
            &Files::read(folder),
            index,
        ),
    )?;
    run.steps = Some(events.steps.len());
    run.bytes = Some(folder::size(folder));
    run.write(folder)
}
