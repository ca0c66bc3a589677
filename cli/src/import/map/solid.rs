//! The faces of a brush, from the planes that bound it.

pub type Point = [f64; 3];

/// The brush is where `normal · point + offset` is negative.
pub struct Side<'a> {
    pub normal: Point,
    pub offset: f64,
    pub material: &'a str,
}

/// Half the width of the square from which each face is cut. A brush that reaches a tenth of this
/// is open on some side.
const FAR: f64 = 1e8;
/// Planes are saved in single precision, so corners that should be one lie this far apart.
const NEAR: f64 = 1e-3;
/// A point this close to a plane is on it.
const ON: f64 = 1e-6;

pub struct Face<'a> {
    pub material: &'a str,
    /// Counter-clockwise from outside. Faces that meet at a corner give it the same numbers.
    pub corners: Vec<Point>,
}

impl Face<'_> {
    pub fn triangles(&self) -> impl Iterator<Item = [Point; 3]> {
        self.corners[1..]
            .windows(2)
            .map(|pair| [self.corners[0], pair[0], pair[1]])
    }

    pub fn area(&self) -> f64 {
        self.triangles().map(area).sum()
    }
}

/// The error says why the sides bound no solid.
pub fn faces<'a>(sides: &[Side<'a>]) -> Result<Vec<Face<'a>>, &'static str> {
    let mut planes: Vec<(Point, f64, &str)> = Vec::new();
    for side in sides {
        let size = length(side.normal);
        let (normal, offset) = (side.normal.map(|x| x / size), side.offset / size);
        if !size.is_normal() || !offset.is_finite() {
            return Err("has a side with no direction");
        }
        let is_same = |other: &(Point, f64, _)| {
            length(minus(other.0, normal)) < ON && (other.1 - offset).abs() < NEAR
        };
        if !planes.iter().any(is_same) {
            planes.push((normal, offset, side.material));
        }
    }
    let mut known: Vec<Point> = Vec::new();
    let mut faces = Vec::new();
    for (index, &(normal, offset, material)) in planes.iter().enumerate() {
        let others = planes
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != index);
        let mut corners = others.fold(square(normal, offset), |corners, (_, plane)| {
            behind(&corners, plane.0, plane.1)
        });
        if !corners.iter().all(|&corner| length(corner) < FAR / 10.0) {
            return Err("is not closed");
        }
        for corner in &mut corners {
            match known
                .iter()
                .find(|&&other| length(minus(other, *corner)) < NEAR)
            {
                Some(&other) => *corner = other,
                None => known.push(*corner),
            }
        }
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        if corners.len() >= 3 {
            faces.push(Face { material, corners });
        }
    }
    match faces.len() >= 4 {
        true => Ok(faces),
        false => Err("has no volume"),
    }
}

/// A huge square in the plane.
fn square(normal: Point, offset: f64) -> Vec<Point> {
    let aside = if normal[2].abs() < 0.9 {
        [0.0, 0.0, 1.0]
    } else {
        [1.0, 0.0, 0.0]
    };
    let u = cross(aside, normal);
    let v = cross(normal, u);
    let corner = |(s, t): (f64, f64)| {
        [0, 1, 2].map(|axis| (s * u[axis] + t * v[axis]) * FAR - normal[axis] * offset)
    };
    [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
        .map(corner)
        .into()
}

/// The part of a convex polygon that is behind a plane.
fn behind(corners: &[Point], normal: Point, offset: f64) -> Vec<Point> {
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [here, there] = [from, to].map(|point| dot(normal, point) + offset);
        if here <= ON {
            kept.push(from);
        }
        if here.min(there) < -ON && here.max(there) > ON {
            let share = here / (here - there);
            kept.push([0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share));
        }
    }
    kept
}

pub fn area([a, b, c]: [Point; 3]) -> f64 {
    length(cross(minus(b, a), minus(c, a))) / 2.0
}

pub fn minus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

pub fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn cross(a: Point, b: Point) -> Point {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}

fn length(a: Point) -> f64 {
    dot(a, a).sqrt()
}
