//! What must hold for any output.

use super::Emulator;
use super::streams::{piece, size};
use crate::emulator::Emulation;
use crate::seeds::for_each_seed;

/// Terminals of one size and kind.
fn alike<const N: usize>(rng: &mut fastrand::Rng) -> [Emulator; N] {
    let ((cols, rows), is_modern) = (size(rng), rng.bool());
    [(); N].map(|()| {
        let mut emulator = Emulator::new(cols, rows);
        emulator.set_emulation([Emulation::Xterm, Emulation::Modern][usize::from(is_modern)]);
        emulator
    })
}

#[track_caller]
fn assert_same(ours: &mut Emulator, theirs: &mut Emulator) {
    let (a, b) = (ours.screen(), theirs.screen());
    assert_eq!((ours.fault(), theirs.fault()), (None, None));
    assert!(a.identical(&b), "{a:#?}\n{b:#?}");
}

#[test]
fn any_split_of_the_stream_gives_the_same_result() {
    for_each_seed(200, |rng| {
        let flood = rng.bool();
        let bytes: Vec<u8> = (0..120).flat_map(|_| piece(rng, flood)).collect();
        let [mut whole, mut split] = alike(rng);
        whole.collect_printed(true);
        split.collect_printed(true);
        whole.feed(&bytes);
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            let len = rng.usize(1..=rest.len().min(6));
            rest = &rest[split.feed_frame(&rest[..len])..];
        }
        assert_same(&mut whole, &mut split);
        assert_eq!(whole.scrollback(), split.scrollback());
        assert_eq!(whole.take_replies(), split.take_replies());
        assert_eq!(whole.take_printed(), split.take_printed());
        assert_eq!(whole.unknown_sequences(), split.unknown_sequences());
    });
}

/// The shortcuts are shared rows, blank tails that are neither read nor erased, and pending rows.
#[test]
fn shortcuts_equal_drawing_and_reading_every_cell() {
    for_each_seed(200, |rng| {
        let flood = rng.bool();
        let [mut quick, mut full] = alike(rng);
        for _ in 0..150 {
            let (bytes, action, (cols, rows)) = (piece(rng, flood), rng.u8(..80), size(rng));
            for emulator in [&mut quick, &mut full] {
                match action {
                    0 => emulator.resize(cols, rows),
                    1..5 => emulator.feed_echo(&bytes),
                    _ => emulator.feed(&bytes),
                }
            }
            full.machine.page.grid.invalidate();
            if rng.u8(..5) == 0 {
                assert_same(&mut quick, &mut full);
            }
        }
        assert_same(&mut quick, &mut full);
        assert_eq!(quick.scrollback(), full.scrollback());
    });
}

#[test]
fn no_bytes_at_any_size_cause_a_fault_or_a_broken_screen() {
    for_each_seed(200, |rng| {
        let [mut emulator] = alike(rng);
        for _ in 0..300 {
            match rng.u8(..40) {
                0 => {
                    let (cols, rows) = size(rng);
                    emulator.resize(cols, rows);
                }
                1 => emulator.feed(&rng.u64(..).to_le_bytes()),
                _ => emulator.feed(&piece(rng, false)),
            }
        }
        let screen = emulator.screen();
        assert_eq!(emulator.fault(), None);
        assert!(
            screen
                .cell(screen.cursor().row, screen.cursor().col)
                .is_some()
        );
        for row in 0..screen.rows() {
            let widths = (0..screen.cols()).map(|col| screen.cell(row, col).unwrap().width());
            assert_eq!(widths.sum::<u16>(), screen.cols(), "{screen:#?}");
        }
        let names = emulator.unknown_sequences().concat();
        assert!(names.bytes().all(|byte| matches!(byte, b' '..=b'~')));
    });
}

#[test]
fn the_largest_screen_works() {
    let mut emulator = Emulator::new(1000, 1000);
    emulator.feed(b"\x1b[1000;1000Hxy");
    assert_eq!(emulator.screen().cell(998, 999).unwrap().text(), "x");
    emulator.resize(2, 2);
    assert_eq!(emulator.screen().text(), "\ny");
}
