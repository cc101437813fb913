//! A place for the mouse, as it is sent and written down.

use serde::{Deserialize, Serialize};

use super::Place;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PlaceForm {
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    col: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<u32>,
}

impl From<Place> for PlaceForm {
    fn from(place: Place) -> Self {
        let mut form = Self::default();
        match place {
            Place::Cell { row, col } => (form.row, form.col) = (Some(row), Some(col)),
            Place::Pixel { x, y } => (form.x, form.y) = (Some(x), Some(y)),
        }
        form
    }
}

impl TryFrom<PlaceForm> for Place {
    type Error = &'static str;

    fn try_from(form: PlaceForm) -> Result<Self, Self::Error> {
        match (form.row, form.col, form.x, form.y) {
            (Some(row), Some(col), None, None) => Ok(Self::Cell { row, col }),
            (None, None, Some(x), Some(y)) => Ok(Self::Pixel { x, y }),
            _ => Err("a place has `row` and `col`, or `x` and `y` in pixels"),
        }
    }
}
