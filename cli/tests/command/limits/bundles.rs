//! The sizes of a bundle's index and of its files.

use super::{LITTLE, MIB, numbered, sparse, within};
use crate::desk::Desk;

const INDEX: &str = "out/tagtone-index.txt";

#[test]
fn an_index_that_is_too_large_is_refused_unread() {
    let desk = Desk::with_catalog("");
    sparse(&desk, INDEX, "tagtone bundle 1\n", 64 * MIB + 1);
    let ran = within(LITTLE, &desk, "bundle -o out").exits(1);
    ran.says(INDEX).says("larger than 64 MiB");
}

#[test]
fn an_index_with_too_many_files_is_refused() {
    let desk = Desk::with_catalog("");
    desk.write(
        INDEX,
        format!("tagtone bundle 1\n{}", numbered("0 1 #\n", 500_001)),
    );
    let ran = within(2 * LITTLE, &desk, "bundle -o out").exits(1);
    ran.says(INDEX).says("more than 500000 files");
}

#[test]
fn a_file_of_four_gibibytes_is_refused_unread() {
    let desk = Desk::with_catalog("on.GUI.play = 'long.wav'");
    sparse(&desk, "audio/long.wav", "", 4096 * MIB);
    let ran = within(LITTLE, &desk, "bundle -o out").exits(1);
    ran.says("audio/long.wav").says("4 GiB or more");
    assert!(!desk.path("out").exists());
}
