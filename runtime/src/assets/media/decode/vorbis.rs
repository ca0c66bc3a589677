//! How long a Vorbis packet is, without decoding it.

/// A stream's two block sizes, and which of them each mode has.
#[derive(Clone, Copy)]
pub(super) struct Modes {
    short: usize,
    long: usize,
    count: usize,
    /// A bit for each mode.
    are_long: u64,
}

impl Modes {
    /// The modes end the setup header. They are read backwards, as the codebooks before them take
    /// milliseconds to parse.
    pub fn new(identification: &[u8], setup: &[u8]) -> Option<Self> {
        let bits = setup.iter().rev();
        let bits = bits.flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1));
        let mut bits = bits.skip_while(|&bit| bit == 0).skip(1);
        let number = |bits: &mut dyn Iterator<Item = u8>, width| {
            (0..width).try_fold(0, |number, _| Some(number << 1 | u64::from(bits.next()?)))
        };
        let (sizes, mut are_long, mut found) = (identification.get(28)?, 0, None);
        for count in 1..=64 {
            // A mode is its size, two types that are always 0, and one of 64 mappings.
            if number(&mut bits, 8)? > 63 || number(&mut bits, 32)? != 0 {
                break;
            }
            are_long = are_long << 1 | number(&mut bits, 1)?;
            // The count stands before the first mode. The zeros of a later mode can look like it.
            if number(&mut bits.clone(), 6)? + 1 == count as u64 {
                found = Some(Self {
                    short: 1 << (sizes & 15),
                    long: 1 << (sizes >> 4),
                    count,
                    are_long,
                });
            }
        }
        found
    }

    /// The size of a packet's block. None if the packet holds no sound.
    pub fn block(&self, packet: &[u8]) -> Option<usize> {
        let first = packet.first().filter(|&first| first & 1 == 0)?;
        let mode = usize::from(first >> 1) & (self.count.next_power_of_two() - 1);
        Some([self.short, self.long][(self.are_long >> mode & 1) as usize])
    }

    /// How many frames past the middle of a packet's block the next block starts to overlap it.
    #[cfg(feature = "ogg")]
    pub fn overhang(&self, packet: &[u8]) -> usize {
        // After its type and its mode, a long block says whether each of its neighbours is long.
        let bit = self.count.next_power_of_two().ilog2() as usize + 2;
        let is_next_short = (packet.get(bit / 8)).is_some_and(|byte| byte >> (bit % 8) & 1 == 0);
        match self.block(packet) {
            Some(block) if is_next_short => block.saturating_sub(self.short) / 4,
            _ => 0,
        }
    }
}
