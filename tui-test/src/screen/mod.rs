//! What a terminal shows, as plain values.
