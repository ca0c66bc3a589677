//! Makes zips, honest and not.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub type Writer = ZipWriter<Cursor<Vec<u8>>>;

pub fn zip_with(fill: impl FnOnce(&mut Writer)) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    fill(&mut writer);
    writer.finish().unwrap().into_inner()
}

/// A zip of these files, deflated. The names go in as they are.
pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(|writer| {
        for (name, content) in files {
            writer
                .start_file(*name, SimpleFileOptions::default())
                .unwrap();
            writer.write_all(content).unwrap();
        }
    })
}

/// Overwrites a field of the last entry, at these offsets into its local and its central header.
pub fn patched(mut zip: Vec<u8>, [local, central]: [usize; 2], value: &[u8]) -> Vec<u8> {
    for (magic, offset) in [(b"PK\x03\x04", local), (b"PK\x01\x02", central)] {
        let at = zip.windows(4).rposition(|window| window == magic).unwrap() + offset;
        zip[at..at + value.len()].copy_from_slice(value);
    }
    zip
}

/// Fields for [`patched`].
pub const FLAGS: [usize; 2] = [6, 8];
pub const METHOD: [usize; 2] = [8, 10];
pub const CHECKSUM: [usize; 2] = [14, 16];
pub const UNPACKED_SIZE: [usize; 2] = [22, 24];
