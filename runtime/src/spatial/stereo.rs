//! Two speakers, panned at equal power.

use std::f32::consts::FRAC_PI_2;

/// From each of a sound's two channels to the left and the right.
pub(super) type Sides = [[f32; 2]; 2];

/// The gains to the left and the right. `side` is from −1 on the left to 1 on the right.
pub(super) fn equal_power(side: f32) -> [f32; 2] {
    let right = 0.5 + 0.5 * side.clamp(-1.0, 1.0);
    [1.0 - right, right].map(quarter_sine)
}

/// sin(share × π/2) for a share from 0 to 1, by its power series: several times quicker than `sin`.
fn quarter_sine(share: f32) -> f32 {
    let x = share * FRAC_PI_2;
    let (x2, x4) = (x * x, x * x * (x * x));
    // The last divisor is a little over 11!, which makes up for the terms after it.
    let high = 1.0 / 362_880.0 - x2 * (1.0 / 40_500_000.0);
    x * (1.0 - x2 * (1.0 / 6.0) + x4 * (1.0 / 120.0 - x2 * (1.0 / 5_040.0) + x4 * high))
}

/// As the spread grows, a stereo sound's channels part from one point until each is on its own side.
#[inline]
pub(super) fn pan(side: f32, spread: f32, is_stereo: bool) -> Sides {
    let centre = side * (1.0 - spread);
    if !is_stereo {
        return [equal_power(centre), [0.0; 2]];
    }
    let [left, right] = [equal_power(centre - spread), equal_power(centre + spread)];
    // What both channels share comes out as a mono sound would.
    let scale = (left[0] + right[0]).hypot(left[1] + right[1]).recip();
    [left, right].map(|sides| sides.map(|gain| gain * scale))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pan_is_a_quarter_of_a_circle() {
        for side in (-100..=100).map(|side| side as f32 / 100.0) {
            let angle = f64::from(side + 1.0) * std::f64::consts::FRAC_PI_4;
            let [left, right] = equal_power(side).map(f64::from);
            assert!(
                (left - angle.cos()).hypot(right - angle.sin()) < 3e-7,
                "{side}"
            );
        }
        assert_eq!([-1.0, 1.0].map(equal_power), [[1.0, 0.0], [0.0, 1.0]]);
    }
}
