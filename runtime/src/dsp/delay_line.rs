//! A delay line.

pub(crate) struct DelayLine {
    /// A power of two long.
    samples: Box<[f32]>,
    /// Where the next sample goes.
    head: usize,
}

impl DelayLine {
    /// Remembers at least `length` samples.
    pub fn new(length: usize) -> Self {
        Self {
            samples: vec![0.0; length.next_power_of_two()].into(),
            head: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    fn index(&self, back: usize) -> usize {
        self.head.wrapping_sub(back) & (self.len() - 1)
    }

    pub fn write(&mut self, samples: &[f32]) {
        let (head, wrapped) = (
            self.head,
            (self.head + samples.len()).saturating_sub(self.len()),
        );
        let (first, second) = samples.split_at(samples.len() - wrapped);
        self.samples[head..head + first.len()].copy_from_slice(first);
        self.samples[..wrapped].copy_from_slice(second);
        self.head = (head + samples.len()) & (self.len() - 1);
    }

    /// Fills `out`, starting with the sample that is `back` before the next one.
    pub fn read(&self, back: usize, out: &mut [f32]) {
        let from = self.index(back);
        let (first, second) = out.split_at_mut(out.len().min(self.len() - from));
        first.copy_from_slice(&self.samples[from..from + first.len()]);
        second.copy_from_slice(&self.samples[..second.len()]);
    }

    /// The sample that is `back` before the next one.
    #[inline(always)]
    pub fn get(&self, back: usize) -> f32 {
        self.samples[self.index(back)]
    }

    pub fn clear(&mut self) {
        self.samples.fill(0.0);
    }
}
