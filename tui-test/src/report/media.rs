//! The parts of a run's folder that are made of pixels.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use super::events::Events;
use super::folder::VIDEO;
use super::run::{RunFile, VideoRange, read_file};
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

#[derive(Serialize)]
pub(super) struct Media {
    video: Option<Video>,
    /// What is missing and why, and how to get it.
    note: Option<String>,
}

#[derive(Serialize)]
struct Video {
    /// The tick of the timeline at which it begins.
    from: u64,
    file: &'static str,
    base64: Option<String>,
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
        let to = timeline.ticks;
        run.video = Some(VideoRange { from, to });
    }
    // One that was made elsewhere, as in CI, still fits if the timeline is as long as it was there.
    let fits = |video: &VideoRange| video.to == timeline.ticks && folder.join(VIDEO).is_file();
    let video_from = run.video.filter(fits).map(|video| video.from);
    let note = match (video_from, encoded) {
        (None, Err(reason)) => Some(format!("There is no video: {reason}.")),
        (Some(1..), _) if effort == Effort::Quick => Some(
            "The video has the last steps only. Run `tui-test show` on this folder for more."
                .into(),
        ),
        (Some(1..), _) => Some("The run is long, so the video has its last steps only.".into()),
        _ => None,
    };
    let video = video_from.map(|from| {
        let bytes = read_file(&folder.join(VIDEO), MAX_EMBEDDED).ok();
        let base64 = bytes.map(|it| BASE64_STANDARD.encode(it));
        Video {
            from,
            file: VIDEO,
            base64,
        }
    });
    Ok(Media { video, note })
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
        // A fuzzer's time should go to what is read.
        _ if cfg!(fuzzing) => (1, 1),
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
