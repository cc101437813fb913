//! Paints one colour over another.

/// Blends `color`, whose fourth byte is its opacity, into the first three bytes of `pixel`.
/// Whole numbers give the same result on every machine.
pub(crate) fn blend(pixel: &mut [u8], color: &[u8]) {
    let opacity = color[3] as u32;
    // Iterators are slow in the unoptimised builds of `cargo test`.
    let mut n = 0;
    while n < 3 {
        pixel[n] =
            ((color[n] as u32 * opacity + pixel[n] as u32 * (255 - opacity) + 127) / 255) as u8;
        n += 1;
    }
}
