//! Reads the images of a trace, and puts them back on its screens.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use super::run::read_file;
use crate::emulator::CELL_PIXELS;
use crate::emulator::graphics::decode;
use crate::screen::{Image, Images, Placed, Rect, Screen, Status};
use crate::trace::{IMAGES, Piece, pieces};

/// Of all the images, decoded.
const MAX_BYTES: usize = 1 << 30;
const MAX_FILE: u64 = 80 << 20;

/// Images past this are linked from the page, not held in it.
const MAX_EMBEDDED: usize = 16 << 20;

/// Far outside any window, and small enough that no arithmetic on it overflows.
const MAX_COORDINATE: i64 = 1 << 28;

#[derive(Default)]
pub(super) struct ImageStore {
    folder: PathBuf,
    /// By name, each with its file's bytes.
    images: BTreeMap<String, (Image, Vec<u8>)>,
    bytes: usize,
}

/// Where the page finds an image.
#[derive(Serialize)]
pub(super) struct Source {
    url: String,
    width: u32,
    height: u32,
}

fn rect(part @ [x, y, width, height]: [i64; 4]) -> Option<Rect> {
    let is_near = part
        .iter()
        .all(|it| (-MAX_COORDINATE..MAX_COORDINATE).contains(it));
    is_near
        .then(|| Rect::new(x, y, width, height))
        .filter(|it| it.area() > 0)
}

impl ImageStore {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.join(IMAGES),
            ..Self::default()
        }
    }

    fn image(&mut self, name: &str) -> Result<Image, String> {
        if let Some((image, _)) = self.images.get(name) {
            return Ok(image.clone());
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-".contains(c);
        if !name.chars().all(is_plain) || self.folder.is_symlink() {
            return Err(format!("the image {name:?} is not in {IMAGES}/"));
        }
        let file = read_file(&self.folder.join(name), MAX_FILE).map_err(|it| it.to_string())?;
        let image = decode::png(&file, true).map_err(|_| format!("`{name}` is not a valid PNG"))?;
        self.bytes += image.rgba().len() + file.len();
        if self.bytes > MAX_BYTES {
            return Err("the trace's images take over 1 GiB".into());
        }
        self.images.insert(name.into(), (image.clone(), file));
        Ok(image)
    }

    /// `screen` with the images that its event lists.
    pub fn place(&mut self, screen: Screen, pieces: &[Piece]) -> Result<Screen, String> {
        let mut placed = Vec::new();
        for piece in pieces {
            let image = self.image(&piece.file)?;
            let whole = Rect::new(0, 0, image.width().into(), image.height().into());
            let source = rect(piece.source).filter(|source| whole.contains(*source));
            // A program may stretch an image far past the limit, and the rest is still worth seeing.
            if let (Some(source), Some(target), Some(clip)) =
                (source, rect(piece.target), rect(piece.clip))
            {
                placed.push(Placed {
                    image,
                    source,
                    target,
                    clip: clip.intersect(target),
                    z: piece.z,
                });
            }
        }
        Ok(screen.with_images(Images {
            placed: placed.into(),
            ..Images::default()
        }))
    }

    /// An image, and a screen that has nothing else.
    pub fn alone(&mut self, name: &str) -> Result<(Image, Screen), String> {
        let image = self.image(name)?;
        let whole = [0, 0, image.width().into(), image.height().into()];
        let cells = |pixels: u32, cell: u16| pixels.div_ceil(cell.into()).clamp(1, 1000) as u16;
        let rows = vec![Default::default(); cells(image.height(), CELL_PIXELS.1).into()];
        let status = Status {
            cursor_visible: false,
            ..Status::default()
        };
        let blank = Screen::new(cells(image.width(), CELL_PIXELS.0), rows.into(), status);
        let piece = Piece {
            file: name.into(),
            source: whole,
            target: whole,
            clip: whole,
            z: 0,
        };
        Ok((image, self.place(blank, &[piece])?))
    }

    /// For the page: a screen's images, each by its name in [`sources`](Self::sources).
    pub fn pieces(&self, screen: &Screen) -> Vec<Piece> {
        pieces(screen, |wanted| {
            let mut images = self.images.iter();
            let found = images.find(|(_, (image, _))| std::ptr::eq(image.rgba(), wanted.rgba()));
            found.map(|(name, _)| name.clone()).unwrap_or_default()
        })
    }

    /// The image of each piece, by name. The first are embedded.
    pub fn sources<'a>(&self, pieces: impl Iterator<Item = &'a Piece>) -> BTreeMap<String, Source> {
        let (mut sources, mut embedded) = (BTreeMap::new(), 0);
        for Piece { file: name, .. } in pieces {
            sources.entry(name.clone()).or_insert_with(|| {
                let (image, file) = &self.images[name];
                embedded += file.len();
                let url = match embedded <= MAX_EMBEDDED {
                    true => format!("data:image/png;base64,{}", BASE64_STANDARD.encode(file)),
                    false => format!("{IMAGES}/{name}"),
                };
                let (width, height) = (image.width(), image.height());
                Source { url, width, height }
            });
        }
        sources
    }
}
