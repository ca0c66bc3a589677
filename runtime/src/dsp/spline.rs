//! The curves along which a sound is read at any speed. They have 16-bit knots, of which a few give a
//! point. A curve alone would dull the sound, which the filter that makes its knots makes up for.

use std::f64::consts::TAU;

/// The weight of 1.
pub(crate) const WHOLE: f32 = 32_768.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spline {
    /// Four knots give a point. It is the quicker, and needs three knots for two frames.
    Dense,
    /// Six knots give a point, and one for each frame is enough.
    Sparse,
}

impl Spline {
    /// The weights of the first half of a point's knots, as polynomials in a number that goes from −1
    /// to 1 between the middle two. The other half are their mirror images, and all add up to [`WHOLE`].
    ///
    /// Fitted by least squares, for the least noise on tones up to a third of the frames' rate. The
    /// sparse one gives some of that up to dull less: what is lifted is taken from the knots' 16 bits.
    pub const fn shape(self) -> &'static [[i16; 5]] {
        match self {
            Self::Dense => &[
                [1_294, -2_762, 2_029, -537, 0],
                [15_090, -8_154, -2_029, 1_680, 0],
            ],
            Self::Sparse => &[
                [41, -156, 217, -141, 40],
                [2_894, -3_596, 1_404, 13, -121],
                [13_449, -4_811, -1_621, 665, 81],
            ],
        }
    }

    /// The one with so many [taps](Self::taps).
    pub const fn with(taps: usize) -> Self {
        if taps == 4 { Self::Dense } else { Self::Sparse }
    }

    /// How many knots give a point.
    pub const fn taps(self) -> usize {
        2 * self.shape().len()
    }

    /// How many of those lie before the one at or before the point.
    pub const fn behind(self) -> usize {
        self.shape().len() - 1
    }

    /// The shares of the knots in the point that is `fraction` of the way between the middle two.
    pub fn shares(self, fraction: f64) -> impl Iterator<Item = f64> {
        let share = |terms: &[i16; 5], z: f64| {
            let terms = terms.iter().rev();
            terms.fold(0.0, |sum, &term| sum * z + f64::from(term)) / f64::from(WHOLE)
        };
        let (half, z) = (self.shape().iter(), 2.0 * fraction - 1.0);
        let first = half.clone().map(move |terms| share(terms, z));
        first.chain(half.rev().map(move |terms| share(terms, -z)))
    }

    /// The curve's gain on a tone, by the tone's cycles for each knot.
    pub(super) fn response(self) -> impl Fn(f64) -> f64 {
        const PLACES: u32 = 16;
        // The curve is even, so its first half tells all.
        let places = (0..PLACES).flat_map(|place| {
            let fraction = (f64::from(place) + 0.5) / f64::from(PLACES);
            let distances = (0..=self.behind())
                .rev()
                .map(move |knots| knots as f64 + fraction);
            distances.zip(self.shares(fraction))
        });
        let places: Vec<_> = places.collect();
        move |cycles| 2.0 * cosine_sum(&places, cycles) / f64::from(PLACES)
    }
}

/// The Fourier transform of an even function that has these values at these places.
pub(super) fn cosine_sum(points: &[(f64, f64)], at: f64) -> f64 {
    let waves = points
        .iter()
        .map(|(place, value)| value * (TAU * place * at).cos());
    waves.sum()
}
