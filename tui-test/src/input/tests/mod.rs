mod encodings;
mod mouse;
mod names;
