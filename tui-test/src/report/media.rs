//! The parts of a run's folder that are made of pixels.

use std::path::Path;

use serde_json::json;

use super::events::Events;
use super::folder::VIDEO;
use super::run::{RunFile, read_file};
use super::timeline::Timeline;
use crate::error::Result;

/// A larger video is linked from the page, not held in it.
const MAX_EMBEDDED: u64 = 8 << 20;

/// How much to render.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// Someone is waiting for a failing test.
    Quick,
    Full,
}

#[derive(Default)]
pub(super) struct Media {
    /// The tick of the timeline at which the video begins, if there is one.
    pub video_from: Option<u64>,
    pub video: Option<Vec<u8>>,
    /// What is missing and why, and how to get it.
    pub note: Option<String>,
}

pub(super) fn make(
    folder: &Path,
    run: &mut RunFile,
    events: &Events,
    timeline: &Timeline,
    effort: Effort,
) -> Result<Media> {
    let encoded = render(folder, events, timeline, effort)?;
    if let Ok(from) = encoded {
        run.0["video"] = json!({"from": from, "to": timeline.ticks});
    }
    // One that was made elsewhere, as in CI, still fits if the timeline is as long as it was there.
    let video = &run.0["video"];
    let fits = video["to"] == timeline.ticks && folder.join(VIDEO).is_file();
    let video_from = video["from"].as_u64().filter(|_| fits);
    let note = match (video_from, encoded) {
        (None, Err(reason)) => Some(format!("There is no video: {reason}.")),
        (Some(1..), _) if effort == Effort::Quick => Some(
            "The video has the last steps only. Run `tui-test show` on this folder for more."
                .into(),
        ),
        (Some(1..), _) => Some("The run is long, so the video has its last steps only.".into()),
        _ => None,
    };
    Ok(Media {
        video_from,
        video: video_from.and_then(|_| read_file(&folder.join(VIDEO), MAX_EMBEDDED).ok()),
        note,
    })
}

/// The inner error is why there is no video, which is no reason to fail.
#[cfg(feature = "render")]
fn render(
    folder: &Path,
    events: &Events,
    timeline: &Timeline,
    effort: Effort,
) -> Result<Result<u64>> {
    let (max_frames, max_shots) = match effort {
        Effort::Quick => (4, 8),
        Effort::Full => (100, 200),
    };
    super::video::frames(folder, events, timeline, max_frames)?;
    Ok(super::video::encode(folder, events, timeline, max_shots))
}

#[cfg(not(feature = "render"))]
fn render(_: &Path, _: &Events, _: &Timeline, _: Effort) -> Result<Result<u64>> {
    Ok(Err(crate::Error::new(
        "it and the frames need tui-test's cargo feature `render`. \
         Turn that on, or run `tui-test show` on this folder",
    )))
}
