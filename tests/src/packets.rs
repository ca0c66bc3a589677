//! Packets that no relay made, written from the format in `docs/multiplayer.md`.

/// Adds the checksum.
pub fn sealed(body: &[u8]) -> Vec<u8> {
    let mut sum = u32::MAX;
    for &byte in body {
        sum ^= u32::from(byte);
        for _ in 0..8 {
            sum = if sum & 1 == 1 {
                sum >> 1 ^ 0xedb8_8320
            } else {
                sum >> 1
            };
        }
    }
    [body, &(!sum).to_le_bytes()].concat()
}

/// A packet with no emitter or position, whose site's ID is its number. A loop began with number 1.
pub fn forged(kind: u8, relay: u32, number: u64, tags: &[&str], param: Option<&str>) -> Vec<u8> {
    let varint = |number: u64| {
        let last = number.max(1).ilog2() / 7;
        (0..=last).map(move |at| (number >> (7 * at)) as u8 & 0x7f | u8::from(at < last) << 7)
    };
    let name = |name: &str| [&[name.len() as u8], name.as_bytes()].concat();
    let mut body = vec![1, kind | param.map_or(0, |_| 0x40)];
    body.extend(relay.to_le_bytes());
    body.extend(varint(number));
    if (1..=3).contains(&kind) {
        body.extend(varint(number - 1));
    }
    body.extend(number.to_le_bytes());
    body.push(tags.len() as u8);
    body.extend(tags.iter().flat_map(|tag| name(tag)));
    if let Some(param) = param {
        body.push(1);
        body.extend(name(param));
        body.extend(1_f32.to_le_bytes());
    }
    sealed(&body)
}
