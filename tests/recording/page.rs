//! The summary page, in a real browser. It is slow to start, so a test uses it for many checks.

use std::fs;

use serde_json::json;

use crate::browser::Page;
use crate::subjects::MARKUP;
use crate::support::*;

#[test]
fn the_page_shows_what_the_run_did() {
    // The page needs no other file.
    let alone = Suite::new();
    let file = alone.root().join("alone.html");
    fs::copy(tour().folder.join("summary.html"), &file).unwrap();
    let mut page = Page::open(&file);
    the_timeline_seeks_the_replay_and_the_video_by_mouse_and_keyboard(&mut page);
    a_programs_text_title_and_links_stay_text(&mut page);
    images_are_stored_once_and_come_back_in_the_page_and_the_frames(&mut page);
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    a_virtual_clock_shows_in_the_trace_and_on_the_page(&mut page);
    each_screen_is_shown_in_the_theme_that_it_had(&mut page);
}

fn the_timeline_seeks_the_replay_and_the_video_by_mouse_and_keyboard(page: &mut Page) {
    assert_eq!(page.text("#verdict"), "passed");
    assert!(page.text("#replay").contains("count 0"));
    assert!(page.text("#checks").contains("it is quietno bell"));
    assert!(page.text("#stills").contains("Saved"));

    page.click("#timeline button", "Add one");
    assert!(page.text("#replay").contains("count 1"));
    assert!(page.text(".before").contains("count 0") && page.text(".after").contains("count 1"));
    assert_eq!(page.text(".after .quiet"), "1 cell changed");
    let under_the_mark = "{ const mark = $('.after .changed'); mark.scrollIntoView(); \
        const box = mark.getBoundingClientRect(); \
        const at = document.caretRangeFromPoint(box.x + 1, box.y + box.height / 2); \
        at.startContainer.data[at.startOffset] }";
    assert_eq!(page.eval(under_the_mark), "1");
    let selected =
        "getSelection().selectAllChildren($('.after .screen')); `${getSelection()}`.trim()";
    assert_eq!(page.eval(selected), "menu 日本\ncount 1\n[Save]");

    // "Saved" is on red, in the fourth row.
    let is_saved_in_video = |page: &mut Page| {
        page.wait_for("video.readyState >= 2 && !video.seeking");
        page.eval(
            "{ const pen = new OffscreenCanvas(100, 100).getContext('2d'); pen.drawImage(video, 0, 0); \
             const [r, g] = pen.getImageData(30, 71, 1, 1).data; r > 120 && g < 80 }",
        )
    };
    page.press("v");
    assert_eq!(
        page.eval("[video.hidden, $('#replay').hidden]"),
        json!([false, true])
    );
    page.click("#timeline button", "Add one");
    assert_eq!(is_saved_in_video(page), false);
    page.click("#timeline button", "until \"Saved\"");
    assert_eq!(is_saved_in_video(page), true);
    assert!(page.text("#step-facts").contains("key to screen"));
    page.press("v");

    page.press("Home");
    assert!(page.text("#replay").contains("count 0"));
    for key in ["j", "ArrowDown", "j", "j", "k"] {
        page.press(key);
    }
    assert_eq!(page.text("#caption"), "count_to(2)");
    assert!(page.text("#replay").contains("count 2"));
    page.press("p");
    page.wait_for("$('#replay').textContent.includes('Saved')");

    let backgrounds = ["light", "dark"].map(|scheme| {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        page.call("Emulation.setEmulatedMedia", features);
        page.eval("getComputedStyle(document.body).backgroundColor")
    });
    assert_eq!(backgrounds, ["rgb(243, 244, 246)", "rgb(14, 17, 22)"]);
}

fn a_programs_text_title_and_links_stay_text(page: &mut Page) {
    let suite = Suite::new();
    let run = suite.run("markup", &[]);
    page.go(&run.folder.join("summary.html"));
    let places = "#headline, #timeline, #checks, #stills figcaption, #programs, #replay .bar, #replay .screen";
    for place in places.split(", ") {
        assert!(page.text(place).contains(MARKUP), "{place}");
    }
    let acted = "!!(window.hacked || document.querySelector('img, a[href^=javascript]'))";
    assert_eq!(page.eval(acted), false);

    page.go(&suite.root().join("index.html"));
    assert_eq!(page.text(".headline"), MARKUP);
    assert_eq!(page.eval(acted), false);
    let link = page.eval("document.querySelector('a').pathname");
    assert_eq!(link, run.folder.join("summary.html").to_str().unwrap());
}

fn images_are_stored_once_and_come_back_in_the_page_and_the_frames(page: &mut Page) {
    let suite = Suite::new();
    let run = suite.run("paints", &[]);
    assert_eq!(
        files(&run.folder.join("images")).len(),
        2,
        "{}",
        run.printed
    );
    assert!(run.all("notice", "text").to_string().contains("ENODATA"));

    fs::remove_dir_all(run.folder.join("frames")).unwrap();
    page.go(&show(&run.folder).unwrap());
    let still =
        "-v error -i frames/still-1-blue.png -vf crop=1:1:50:50 -f rawvideo -pix_fmt rgb24 -";
    assert_eq!(run.tool("ffmpeg", still), [0, 0, 255]);

    // The colour of the replay's image, and its place in cells.
    let image = "(async () => { const image = $('#replay img'); await image.decode(); \
        const pen = new OffscreenCanvas(1, 1).getContext('2d'); pen.drawImage(image, 0, 0); \
        const [box, grid] = [image, $('#replay .row')].map(it => it.getBoundingClientRect()); \
        const cells = [(box.x - grid.x) / grid.width * 20, (box.y - grid.y) / grid.height, box.width / grid.width * 20]; \
        return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3), ...cells.map(Math.round)] })()";
    assert_eq!(page.eval(image), json!([255, 0, 0, 2, 1, 8]));
    page.press("j");
    assert_eq!(page.eval(image), json!([0, 0, 255, 2, 1, 8]));
    assert!(
        page.text(".after .quiet").contains("and the images")
            && page.text("#programs").contains("ENODATA")
    );
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_virtual_clock_shows_in_the_trace_and_on_the_page(page: &mut Page) {
    const START: u64 = 1_930_381_200_000_000;
    let suite = Suite::new();
    let run = suite.run("on_a_clock", &[]);
    let advance = run.step("advance 3.5s");
    assert_eq!(
        [&advance["clock"], &advance["clock_end"]],
        [START, START + 3_500_000]
    );
    assert!(advance["moves_clock"] == true && run.step("wait \"ready\"")["moves_clock"].is_null());
    // No key was sent.
    assert!(run.step("until \"09:00:04\"")["key_to_screen"].is_null());
    let drawn = run.all("screen", "clock");
    for second in 0..=4 {
        assert!(
            drawn
                .as_array()
                .unwrap()
                .contains(&json!(START + second * 1_000_000)),
            "{drawn}"
        );
    }
    assert!(tour().step("press +")["clock"].is_null());

    page.go(&run.folder.join("summary.html"));
    assert_eq!(page.text("#date"), "program's time 2031-03-04T09:00:00Z");
    page.click("#timeline button", "advance 3.5sclock +3.50 s");
    assert_eq!(
        page.text("#date"),
        "program's time 2031-03-04T09:00:03.500Z"
    );
    assert!(
        page.text("#replay").contains("09:00:03") && !page.text("#replay").contains("09:00:04")
    );
    assert!(
        page.text("#facts")
            .contains("virtual clock from 2031-03-04T09:00:00Z")
    );
    page.go(&tour().folder.join("summary.html"));
    assert_eq!(page.text("#date"), "");
    assert!(!page.text("#facts").contains("clock"));
}

fn each_screen_is_shown_in_the_theme_that_it_had(page: &mut Page) {
    let suite = Suite::new();
    let run = suite.run("turns_light", &[]);
    page.go(&run.folder.join("summary.html"));
    page.click("#timeline button", "light theme");
    let mut colors = |id: &str| {
        page.eval(&format!(
            "[getComputedStyle($('{id} .row span')).color, getComputedStyle($('{id} .window')).backgroundColor]"
        ))
    };
    assert_eq!(
        colors(".before"),
        json!(["rgb(229, 229, 229)", "rgb(0, 0, 0)"])
    );
    assert_eq!(
        colors(".after"),
        json!(["rgb(0, 0, 0)", "rgb(255, 255, 255)"])
    );
}
