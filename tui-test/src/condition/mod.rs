//! Judges a screen, and explains a miss.
