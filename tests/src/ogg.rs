//! Changes an Ogg, and keeps its checksums right.

/// Changes the content of the page of this number, from 0.
pub fn edit_page(mut file: &mut [u8], number: usize, change: impl FnOnce(&mut [u8])) {
    let sizes = |page: &[u8]| {
        let header = 27 + usize::from(page[26]);
        let content: usize = page[27..header].iter().map(|&size| usize::from(size)).sum();
        (header, header + content)
    };
    for _ in 0..number {
        let (_, size) = sizes(file);
        file = &mut file[size..];
    }
    let (header, size) = sizes(file);
    change(&mut file[header..size]);
    seal(&mut file[..size]);
}

/// Writes a page's checksum.
pub fn seal(page: &mut [u8]) {
    page[22..26].fill(0);
    let sum = page.iter().fold(0_u32, |sum, &byte| {
        let shift = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
        (0..8).fold(sum ^ (u32::from(byte) << 24), shift)
    });
    page[22..26].copy_from_slice(&sum.to_le_bytes());
}
