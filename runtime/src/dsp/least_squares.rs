//! Designs symmetric FIR filters by weighted least squares.

use std::f64::consts::TAU;

/// What is wished of a filter at one frequency.
pub(super) struct Wish {
    /// For each frame.
    pub cycles: f64,
    pub gain: f64,
    /// By which its error is multiplied.
    pub weight: f64,
}

/// The `2 × reach + 1` taps that come nearest to the wishes. They add up to 1.
pub(super) fn fit(reach: usize, wishes: impl Iterator<Item = Wish>) -> Vec<f64> {
    // The gain is a sum of cosines, and the product of two of them is a sum of two others.
    let (mut weights, mut gains) = (vec![0.0; 2 * reach + 1], vec![0.0; 2 * reach + 1]);
    for wish in wishes {
        let (first, square) = ((TAU * wish.cycles).cos(), wish.weight * wish.weight);
        let (mut before, mut cosine) = (first, 1.0);
        for (weight, gain) in weights.iter_mut().zip(&mut gains) {
            *weight += square * cosine;
            *gain += square * cosine * wish.gain;
            (before, cosine) = (cosine, 2.0 * first * cosine - before);
        }
    }
    let equation = |row: usize| {
        let products = (0..=reach).map(|at| (weights[row + at] + weights[row.abs_diff(at)]) / 2.0);
        products.chain([gains[row]]).collect()
    };
    let amplitudes = solve((0..=reach).map(equation).collect());
    let sum: f64 = amplitudes.iter().sum();
    let tap = |at: usize| match at.abs_diff(reach) {
        0 => amplitudes[0] / sum,
        away => amplitudes[away] / sum / 2.0,
    };
    (0..=2 * reach).map(tap).collect()
}

/// Each row ends in its right-hand side. The matrix is positive definite, so no rows need swapping.
pub(crate) fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    let size = rows.len();
    for column in 0..size {
        let (done, rest) = rows.split_at_mut(column + 1);
        let pivot = &done[column][column..];
        for row in rest {
            let factor = row[column] / pivot[0];
            for (value, above) in row[column..].iter_mut().zip(pivot) {
                *value -= factor * above;
            }
        }
    }
    let mut solution = vec![0.0; size];
    for (at, row) in rows.iter().enumerate().rev() {
        let known: f64 = row.iter().zip(&solution).map(|(a, x)| a * x).sum();
        solution[at] = (row[size] - known) / row[at];
    }
    solution
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_that_a_filter_can_have_gives_that_filter() {
        let wishes = (0..20).map(|at| f64::from(at) / 40.0).map(|cycles| Wish {
            cycles,
            gain: 0.5 + 0.5 * (TAU * cycles).cos(),
            weight: 1.0 + cycles,
        });
        for (found, expected) in fit(2, wishes).iter().zip([0.0, 0.25, 0.5, 0.25, 0.0]) {
            assert!((found - expected).abs() < 1e-12, "{found} for {expected}");
        }
    }
}
