//! Any text as Rust source. Line endings must not change what a site's ID is made of.

#![no_main]

#[path = "../../macros/src/scan/mod.rs"]
mod scan;

use scan::{Outline, Position, is_tag_name};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let outlines = [source, &source.replace('\n', "\r\n")].map(Outline::of);
    for (line, text) in (1..).zip(source.split('\n')) {
        let tags = tags(line, text);
        for site in tags.chunks(1).chain([&tags[..]]) {
            let [plain, windows] = outlines.each_ref().map(|outline| {
                let found = outline.locate(site)?;
                Some((found.item, found.ordinal, found.start, found.is_wrapped))
            });
            assert_eq!(plain, windows);
        }
    }
});

/// The first few words of a line that may be tags.
fn tags(line: usize, text: &str) -> Vec<(Position, String)> {
    let mut column = 1;
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let tags = words.filter_map(|word| {
        let position = Position { line, column };
        column += word.len() + 1;
        is_tag_name(word).then(|| (position, word.to_owned()))
    });
    tags.take(8).collect()
}
