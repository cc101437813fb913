//! Pictures of screens as insta snapshots.

use std::fs;
use std::panic::Location;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use insta::internals::SnapshotContents;
use insta::{Comparator, Snapshot};

use super::Source;
use crate::emulator::graphics::decode;
use crate::report::picture::{diff, render};
use crate::screen::{Image, Screen, Tolerance};
use crate::snapshot::Stored;
use crate::terminal::Terminal;
use crate::trace::Sides;

impl Terminal {
    /// As [`snapshot`](Self::snapshot), but keeps a PNG of the screen with its text and images.
    /// Needs the cargo feature `graphics`.
    ///
    /// Pixels are compared, within `tolerance`. If they differ, the failure names a diff image.
    #[track_caller]
    pub fn snapshot_png(&mut self, name: &str, tolerance: Tolerance) {
        let caller = Location::caller();
        let matches = |path: &Path, _: &Stored, screen: &Screen| {
            stored_picture(path).is_some_and(|stored| picture(screen).matches(&stored, tolerance))
        };
        let sides = |path: &Path, _: Option<&Stored>, screen: &Screen| {
            Sides::Picture(stored_picture(path), picture(screen), tolerance.channel)
        };
        self.compare_with(
            &name.to_owned().into(),
            matches,
            sides,
            |site, stem, screen, notes| {
                let canvas = render(screen);
                let png = canvas.png();
                let judge = Judge {
                    actual: Image::new(canvas.width, canvas.height, canvas.rgba),
                    tolerance,
                    diff: diff_path(caller, stem),
                    notes: Arc::clone(notes),
                };
                let _ = fs::remove_file(&judge.diff);
                let mut settings = insta::Settings::clone_current();
                settings.set_comparator(Box::new(judge));
                settings.bind(|| (site.assert_binary)(&format!("{stem}.png"), png));
            },
        );
    }
}

fn picture(screen: &Screen) -> Image {
    let canvas = render(screen);
    Image::new(canvas.width, canvas.height, canvas.rgba)
}

/// The PNG beside a snapshot's file.
fn stored_picture(path: &Path) -> Option<Image> {
    decode::png(&fs::read(path.with_extension("snap.png")).ok()?, false).ok()
}

fn diff_path(caller: &'static Location<'static>, stem: &str) -> PathBuf {
    let source = Source {
        file: caller.file(),
        module: "",
        package: "",
        manifest_dir: "",
        is_integration_test: false,
    };
    source
        .output_directory()
        .join("diffs")
        .join(format!("{stem}.png"))
}

#[derive(Clone)]
struct Judge {
    actual: Image,
    tolerance: Tolerance,
    diff: PathBuf,
    notes: Arc<OnceLock<Vec<String>>>,
}

impl Comparator for Judge {
    fn matches(&self, reference: &Snapshot, _: &Snapshot) -> bool {
        let expected = match reference.contents() {
            SnapshotContents::Binary(Some(png)) => decode::png(png, false).ok(),
            _ => None,
        };
        let notes = match expected {
            Some(expected) if self.actual.matches(&expected, self.tolerance) => return true,
            Some(expected) => vec![self.difference(&expected), self.write_diff(&expected)],
            None => vec!["its PNG file is missing, or is not a PNG".to_owned()],
        };
        let _ = self.notes.set(notes);
        false
    }

    fn dyn_clone(&self) -> Box<dyn Comparator> {
        Box::new(self.clone())
    }
}

impl Judge {
    fn difference(&self, expected: &Image) -> String {
        let size = |image: &Image| format!("{}x{}", image.width(), image.height());
        let (was, is) = (size(expected), size(&self.actual));
        let mut places = self.actual.differences(expected, self.tolerance);
        let Some((x, y)) = places.next().filter(|_| was == is) else {
            return format!("it was {was} pixels, and is {is}");
        };
        let Tolerance { channel, pixels } = self.tolerance;
        let count = 1 + places.count();
        format!(
            "pixels off by more than {channel}: {count}, of {pixels} allowed; the first is at x {x}, y {y}"
        )
    }

    fn write_diff(&self, expected: &Image) -> String {
        let png = diff(expected, &self.actual, self.tolerance).png();
        match crate::trace::write_file(&self.diff, &png) {
            Ok(()) => format!("diff: {}", self.diff.display()),
            Err(error) => format!("failed to write `{}`: {error}", self.diff.display()),
        }
    }
}
