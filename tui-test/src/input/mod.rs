//! Keys, mouse actions and their encodings.
