//! What a run leaves for people to look at.

#[cfg(feature = "render")]
#[allow(dead_code, reason = "the video draws with the rest")]
pub(crate) mod picture;
