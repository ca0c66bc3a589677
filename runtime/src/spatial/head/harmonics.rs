//! The spherical harmonics up to the third order: the channels of an ambisonic field.

pub(crate) const HARMONICS: usize = 16;

/// At a direction of length 1. Each has a mean square of 1 over the sphere.
#[inline]
pub(crate) fn harmonics([x, y, z]: [f32; 3]) -> [f32; HARMONICS] {
    let (xx, yy, zz) = (x * x, y * y, z * z);
    [
        1.0,
        1.732_050_8 * x,
        1.732_050_8 * y,
        1.732_050_8 * z,
        3.872_983_3 * x * y,
        3.872_983_3 * y * z,
        3.872_983_3 * x * z,
        1.936_491_7 * (xx - yy),
        1.118_034 * (3.0 * zz - 1.0),
        2.091_65 * y * (3.0 * xx - yy),
        2.091_65 * x * (xx - 3.0 * yy),
        10.246_951 * x * y * z,
        5.123_475 * z * (xx - yy),
        1.620_185_2 * y * (5.0 * zz - 1.0),
        1.620_185_2 * x * (5.0 * zz - 1.0),
        1.322_875_7 * z * (5.0 * zz - 3.0),
    ]
}
