//! The sizes of packs. Zip bombs are in `tests/tests/catalog/hostile_packs.rs`.

use super::{LITTLE, MIB, sparse, within};
use crate::desk::Desk;

#[test]
fn a_pack_that_is_too_large_is_left_out_unread() {
    for (file, count, bytes, cause) in [
        (
            "pack/#.wav",
            1,
            128 * MIB + 1,
            "`0.wav` is larger than 128 MiB",
        ),
        (
            "pack/#.wav",
            17,
            128 * MIB,
            "content is larger than 2048 MiB",
        ),
        ("pack/#.toml", 2, MIB / 2 + 1, "TOML is larger than 1 MiB"),
        ("pack", 1, 2176 * MIB + 1, "it is larger than 2176 MiB"),
        ("pack", 1, 2176 * MIB, "is another kind of file"),
    ] {
        let desk = Desk::with_catalog("");
        for n in 0..count {
            sparse(&desk, &file.replace('#', &n.to_string()), "", bytes);
        }
        let ran = within(LITTLE, &desk, "check --pack pack").exits(1);
        ran.prints("`pack` is left out").prints(cause);
    }
}

#[test]
#[ignore = "slow"]
fn a_pack_with_too_many_files_is_left_out() {
    let desk = Desk::with_catalog("");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(desk.path("zipped")).unwrap());
    let options = zip::write::SimpleFileOptions::default();
    let options = options.compression_method(zip::CompressionMethod::Stored);
    for n in 0..=60_000 {
        zip.start_file(format!("{n}.wav"), options).unwrap();
        desk.write(&format!("folder/{n}.wav"), "");
    }
    zip.finish().unwrap();
    for pack in ["zipped", "folder"] {
        let ran = within(LITTLE, &desk, &format!("check --pack {pack}")).exits(1);
        ran.prints("is left out").prints("more than 60000 files");
    }
}

#[test]
fn a_zip_with_a_path_that_is_too_long_is_left_out() {
    let desk = Desk::with_catalog("");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(desk.path("pack")).unwrap());
    let options = zip::write::SimpleFileOptions::default();
    zip.start_file("a".repeat(1025), options).unwrap();
    zip.finish().unwrap();
    let ran = within(LITTLE, &desk, "check --pack pack");
    ran.exits(1).prints("longer than 1024 bytes");
}
