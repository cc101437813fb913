//! Bytes in; screens, modes and replies out.
