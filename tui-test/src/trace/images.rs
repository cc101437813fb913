//! The images on screens, each stored once as a PNG in `images/`.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::file::replace_entry;
use crate::screen::{Image, Rect, Screen};

pub(crate) const IMAGES: &str = "images";

/// The images that the lines of one file name, each with its pixels until they are written.
#[derive(Default)]
pub(super) struct ImageStore(BTreeMap<String, Option<Image>>);

/// The same for the same pixels. Two checksums make 64 bits, and are quick even unoptimised.
fn file_name(image: &Image) -> String {
    let (top, bottom) = image.rgba().split_at(image.rgba().len() / 2);
    let [top, bottom] = [top, bottom].map(|half| {
        let mut crc = flate2::Crc::new();
        crc.update(half);
        crc.sum()
    });
    format!(
        "{}x{}-{top:08x}{bottom:08x}.png",
        image.width(),
        image.height()
    )
}

/// An image on a screen. Each part is `[x, y, width, height]`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Piece {
    pub file: String,
    pub source: [i64; 4],
    pub target: [i64; 4],
    pub clip: [i64; 4],
    pub z: i32,
}

/// A screen's images from the bottom up, each with the name that `file` gives it.
pub(crate) fn pieces(screen: &Screen, mut file: impl FnMut(&Image) -> String) -> Vec<Piece> {
    let rect = |it: Rect| [it.left, it.top, it.width(), it.height()];
    // Placeholders cut one image into many pieces.
    let runs = screen
        .placed()
        .chunk_by(|a, b| std::ptr::eq(a.image.rgba(), b.image.rgba()));
    let pieces = runs.flat_map(|pieces| {
        let file = file(&pieces[0].image);
        pieces.iter().map(move |placed| Piece {
            file: file.clone(),
            source: rect(placed.source),
            target: rect(placed.target),
            clip: rect(placed.clip),
            z: placed.z,
        })
    });
    pieces.collect()
}

impl ImageStore {
    pub fn add(&mut self, screen: &Screen) -> Vec<Piece> {
        pieces(screen, |image| self.add_image(image))
    }

    /// Gives its file's name.
    pub fn add_image(&mut self, image: &Image) -> String {
        let name = file_name(image);
        let entry = self.0.entry(name.clone());
        entry.or_insert_with(|| Some(image.clone()));
        name
    }

    /// Writes the images that are new, and returns how many bytes that took.
    pub fn write(&mut self, folder: &Path) -> io::Result<usize> {
        let (folder, mut bytes) = (folder.join(IMAGES), 0);
        for (name, image) in &mut self.0 {
            if let Some(image) = image.take().filter(|_| !folder.join(name).exists()) {
                let png = image.to_png();
                replace_entry(&folder.join(name), &png)?;
                bytes += png.len();
            }
        }
        Ok(bytes)
    }

    /// Removes the files that only an earlier version of the events named.
    pub fn remove_unused(&self, folder: &Path) {
        for file in fs::read_dir(folder.join(IMAGES))
            .into_iter()
            .flatten()
            .flatten()
        {
            if !self.0.contains_key(&*file.file_name().to_string_lossy()) {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}
