//! Support code shared by the tests in `tests/`.
