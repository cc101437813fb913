//! The video, as ffprobe and ffmpeg read it.

use serde_json::Value;

use crate::support::*;

#[test]
fn ffprobe_accepts_it() {
    let probe = tour().tool(
        "ffprobe",
        "-v error -count_frames -show_streams -of json verification.mp4",
    );
    let stream = &serde_json::from_slice::<Value>(&probe).unwrap()["streams"][0];
    assert_eq!(
        [&stream["codec_name"], &stream["pix_fmt"]],
        ["h264", "yuv420p"]
    );
    assert_eq!([&stream["width"], &stream["height"]], [580, 220]);
    assert_eq!(
        stream["nb_read_frames"],
        tour().json()["video"]["to"].to_string()
    );
}

#[test]
fn it_has_a_ripple_at_the_click_and_a_caption_that_changes() {
    let frames = tour().tool(
        "ffmpeg",
        "-v error -i verification.mp4 -f rawvideo -pix_fmt rgb24 -",
    );
    let frames: Vec<&[u8]> = frames.chunks(580 * 220 * 3).collect();
    // The click is at 25, 50, inside a margin of 10.
    let rippling = frames.iter().filter(|frame| {
        let row = frame[(60 * 580 + 35) * 3..][..40 * 3].chunks(3);
        row.into_iter().any(|it| it[0] > 110 && it[0] / 2 > it[2])
    });
    assert_eq!(rippling.count(), 4);

    // Where the caption's first line ends, in cells.
    let caption_length = |frame: &&[u8]| {
        let is_lit = |x: &usize| (171..191).any(|y| frame[(y * 580 + x) * 3] > 150);
        (0..580).rfind(is_lit).unwrap() / 10
    };
    let mut lengths: Vec<usize> = frames.iter().map(caption_length).collect();
    lengths.dedup();
    let captions = ["wait \"[Save]\"", "Add one", "count_to(2)", "Save it"];
    assert_eq!(lengths[..4], captions.map(str::len));
}
