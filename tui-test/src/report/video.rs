//! Renders a run's frames and its video.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use super::events::Events;
use super::ffmpeg;
use super::picture::{Canvas, render};
use super::run::write;
use super::timeline::{Chapter, Shot, TICKS_PER_SECOND, Timeline};
use crate::date;
use crate::emulator::CELL_PIXELS;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::sandbox::find_on_host;
use crate::screen::Screen;

const CAPTION_HEIGHT: u32 = 60;
const MARGIN: u32 = 10;
const MIN_WIDTH: u32 = 560;

/// A larger screen is not rendered.
const MAX_PIXELS: u64 = 4096 * 2304;

/// The limits count screens of 100x30. A larger one counts as several.
const STANDARD_PIXELS: u64 = 1000 * 600;

/// A ripple lasts for the ticks before the click's effect.
const RIPPLE_TICKS: u64 = 4;

fn size(screen: &Screen) -> (u32, u32) {
    (
        u32::from(screen.cols()) * u32::from(CELL_PIXELS.0),
        u32::from(screen.rows()) * u32::from(CELL_PIXELS.1),
    )
}

fn pixels((width, height): (u32, u32)) -> u64 {
    u64::from(width) * u64::from(height)
}

/// Writes `frames/`: the failure, the stills, and the screen after each step, the latest first,
/// up to `budget` of them.
pub(super) fn frames(
    folder: &Path,
    events: &Events,
    timeline: &Timeline,
    mut budget: u64,
) -> Result<()> {
    let folder = folder.join("frames");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).failed_to(|| format!("write `{}`", folder.display()))?;
    let failure = events.failure.iter().map(|it| ("failure".to_owned(), it));
    let stills = events.stills.iter().enumerate().rev();
    let stills = stills.map(|(index, (name, drawn))| {
        let name = name.chars().take(40);
        let name = name.map(|c| if c.is_alphanumeric() { c } else { '-' });
        let name = format!("still-{}-{}", index + 1, name.collect::<String>());
        (name, &drawn.screen)
    });
    let mut steps: Vec<_> = (1..).zip(&timeline.chapters).collect();
    steps.dedup_by_key(|(_, chapter)| chapter.after);
    let steps = steps.into_iter().rev().filter_map(|(number, chapter)| {
        let screen = &events.screens[chapter.after?].screen;
        Some((format!("step-{number:04}"), screen))
    });
    for (name, screen) in failure.chain(stills).chain(steps) {
        let pixels = pixels(size(screen));
        if budget > 0 && pixels <= MAX_PIXELS {
            budget = budget.saturating_sub(pixels.div_ceil(STANDARD_PIXELS));
            write(&folder.join(name + ".png"), render(screen).png())?;
        }
    }
    Ok(())
}

/// Writes the video of as much of the timeline's end as `max_shots` allows. Returns its first tick.
pub(super) fn encode(
    folder: &Path,
    events: &Events,
    timeline: &Timeline,
    max_shots: u64,
) -> Result<u64> {
    let program = find_on_host("ffmpeg").ok_or_else(|| {
        ErrorKind::System
            .error("ffmpeg is not on PATH. Install it, then run `tui-test show` on this folder")
    })?;
    let sizes = timeline.shots.iter();
    let sizes = sizes.map(|shot| size(&events.screens[shot.screen].screen));
    let (width, height) = sizes.fold((MIN_WIDTH, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    match pixels((width, height)) {
        0 => return Err(Error::new("no program was started")),
        1..=MAX_PIXELS => {}
        _ => return Err(Error::new("the screen is too large")),
    }
    let count = max_shots / pixels((width, height)).div_ceil(STANDARD_PIXELS);
    let first = timeline.shots.len().saturating_sub(count.max(1) as usize);
    let video = Video {
        events,
        timeline,
        shots: &timeline.shots[first..],
        width: width + 2 * MARGIN,
        height: height + 2 * MARGIN + CAPTION_HEIGHT,
    };
    let options = format!(
        "-v error -f rawvideo -pix_fmt rgba -s {}x{} -r {TICKS_PER_SECOND} -i - -c:v libx264 \
         -preset ultrafast -crf 24 -pix_fmt yuv420p -movflags +faststart -f mp4",
        video.width, video.height
    );
    ffmpeg::encode(&program, &options, folder, |input| video.play(input))
        .map_err(|error| ErrorKind::System.error(format!("ffmpeg failed: {error}")))?;
    Ok(video.shots[0].tick)
}

struct Video<'a> {
    events: &'a Events,
    timeline: &'a Timeline<'a>,
    shots: &'a [Shot],
    width: u32,
    height: u32,
}

impl Video<'_> {
    /// Writes one picture for each tick.
    fn play(&self, out: &mut impl Write) -> io::Result<()> {
        let mut rendered: Option<(usize, Canvas)> = None;
        let ends = self.shots.iter().skip(1).map(|shot| shot.tick);
        for (shot, end) in self.shots.iter().zip(ends.chain([self.timeline.ticks])) {
            let same = rendered.take().filter(|(screen, _)| *screen == shot.screen);
            let draw = || {
                (
                    shot.screen,
                    render(&self.events.screens[shot.screen].screen),
                )
            };
            let (_, screen) = rendered.insert(same.unwrap_or_else(draw));
            let mut canvas = Canvas::new(self.width, self.height, [0, 0, 0]);
            canvas.paste(MARGIN as i32, MARGIN as i32, screen);
            self.caption(&mut canvas, shot);
            let chapter = &self.timeline.chapters[shot.chapter];
            for tick in shot.tick..end {
                let with_ripple = with_ripple(&canvas, chapter, tick - chapter.start);
                out.write_all(&with_ripple.as_ref().unwrap_or(&canvas).rgba)?;
            }
        }
        Ok(())
    }

    fn caption(&self, canvas: &mut Canvas, shot: &Shot) {
        let index = shot.chapter;
        let (chapter, steps) = (
            &self.timeline.chapters[index],
            self.timeline.chapters.len() - 1,
        );
        let top = (self.height - CAPTION_HEIGHT) as i32;
        let accent = match (chapter.failed, chapter.step.is_none()) {
            (true, _) => [255, 107, 107, 255],
            (false, true) => [98, 214, 138, 255],
            (false, false) => [125, 176, 255, 255],
        };
        canvas.blend_rect(0, top, self.width, CAPTION_HEIGHT, [35, 40, 49, 255]);
        let done = self.width as usize * (index + 1) / (steps + 1);
        canvas.blend_rect(0, top, done as u32, 4, accent);

        let room = ((self.width - 2 * MARGIN) / u32::from(CELL_PIXELS.0)) as usize;
        let detail = match chapter.step.map(|step| &*step.record.label) {
            Some(label) if label != chapter.caption => {
                format!("step {} of {steps}: {label}", index + 1)
            }
            Some(_) => format!("step {} of {steps}", index + 1),
            None => chapter.caption.chars().skip(room).collect(),
        };
        let date = shot.clock.map(|it| date::format(Duration::from_micros(it)));
        let detail = match date {
            Some(date) => format!("{date}  {detail}"),
            None => detail,
        };
        let caption: String = chapter.caption.chars().take(room).collect();
        canvas.text(MARGIN as i32, top + 11, &caption, [255, 255, 255]);
        canvas.text(MARGIN as i32, top + 33, &detail, [174, 183, 196]);
    }
}

/// `canvas` with a growing ring around each click, unless there is none at this `age`.
fn with_ripple(canvas: &Canvas, chapter: &Chapter, age: u64) -> Option<Canvas> {
    let clicks = Some(&chapter.step?.record.clicks);
    let clicks = clicks.filter(|it| !it.is_empty() && age < RIPPLE_TICKS)?;
    let mut canvas = canvas.clone();
    let radius = 10 + 6 * age as i32;
    for click in clicks.iter().take(2) {
        let [x, y] = [click.0, click.1].map(|it| it.min(1 << 20) as i32);
        for (dx, dy) in (-radius..=radius).flat_map(|x| (-radius..=radius).map(move |y| (x, y))) {
            let opacity = match radius - (dx * dx + dy * dy).isqrt() {
                ..0 => continue,
                0..3 => 255 - 40 * age as u8,
                _ => 70,
            };
            let (x, y) = (MARGIN as i32 + x + dx, MARGIN as i32 + y + dy);
            canvas.blend(x, y, [255, 200, 61, opacity]);
        }
    }
    Some(canvas)
}
