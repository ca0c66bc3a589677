//! A map's brushes as an OBJ: the world is one mesh, and each entity that has brushes another.

use std::collections::{BTreeMap, HashMap};

use super::brushes::Brush;
use super::entities::Entity;
use super::names::Names;
use super::solid::{self, Point, cross, dot, minus};
use super::{Dialect, materials};
use crate::import::limits::{CUTS, MODEL_NAME_BYTES, MODEL_PARTS, MODEL_TRIANGLES};
use crate::import::plan::Plan;
use crate::import::spelling::counted;

const WORLD: &str = "worldspawn";

type Triangle = [[f32; 3]; 3];

#[derive(Default)]
pub struct Geometry {
    /// The triangles of each mesh, by material.
    meshes: BTreeMap<String, BTreeMap<String, Vec<Triangle>>>,
    pieces: usize,
    brushes: usize,
    triangles: usize,
}

impl Geometry {
    pub fn new(entities: &[Entity], dialect: Dialect, plan: &mut Plan) -> Result<Self, String> {
        let mut geometry = Self::default();
        let mut names = Names::new("mesh", [WORLD]);
        for (entity, brushes) in shown_brushes(entities, plan)? {
            let (source, class) = (entity.source, entity.class().to_lowercase());
            let is_passable = matches!(&*class, "func_illusionary" | "func_areaportal")
                || class
                    .rsplit(':')
                    .next()
                    .is_some_and(|class| class.starts_with("trigger"));
            let (walls, tools): (Vec<_>, Vec<_>) = brushes
                .iter()
                .partition(|brush| !is_passable && materials::is_wall(brush));
            for brush in tools {
                plan.leave_out(
                    "brushes that are triggers, clips, portals or liquids",
                    source,
                    brush.line,
                );
            }
            if walls.is_empty() {
                continue;
            }
            let is_quake = walls.iter().all(|brush| brush.is_quake);
            let placing = Placing::new(entity, class == WORLD || is_quake, dialect)?;
            entity.check_legible(&["name", "targetname"])?;
            let target = entity.get("targetname").filter(|_| is_quake);
            let mesh = match &*class {
                WORLD | "func_group" | "func_detail" => WORLD.into(),
                _ => {
                    let name = target.map_or_else(|| entity.name(), |name| name.text.into());
                    names.unique(plain(&name), entity, plan)
                }
            };
            if mesh.len() > MODEL_NAME_BYTES {
                let cause = format!("this entity's name is longer than {MODEL_NAME_BYTES} bytes");
                return Err(source.error(entity.line, cause));
            }
            for brush in walls {
                match solid::faces(&brush.sides) {
                    Ok(faces) => geometry.add(&mesh, &faces, &placing),
                    Err(cause) => plan.warn(
                        source.warning(brush.line, format!("this brush {cause}, and is skipped")),
                    ),
                }
                for (count, most, what) in [
                    (geometry.triangles, MODEL_TRIANGLES, "triangles"),
                    (geometry.pieces, MODEL_PARTS, "pairs of mesh and material"),
                ] {
                    if count > most {
                        let cause = format!("the map has more than {most} {what}");
                        return Err(source.error(entity.line, cause));
                    }
                }
            }
        }
        Ok(geometry)
    }

    fn add(&mut self, mesh: &str, faces: &[solid::Face], placing: &Placing) {
        let placed = faces
            .iter()
            .flat_map(solid::Face::triangles)
            .map(|triangle| placing.triangle(triangle));
        let triangles: Vec<_> = placed.filter(has_area).collect();
        self.brushes += 1;
        self.triangles += triangles.len();
        let material = plain(&materials::main(faces).replace('\\', "/"));
        let pieces = self.meshes.entry(mesh.into()).or_default();
        self.pieces += usize::from(!pieces.contains_key(&material));
        pieces.entry(material).or_default().extend(triangles);
    }

    pub fn is_empty(&self) -> bool {
        self.triangles == 0
    }

    pub fn summary(&self) -> String {
        format!(
            "{} as {} in {}",
            counted(self.brushes, "brush", "brushes"),
            counted(self.triangles, "triangle", "triangles"),
            counted(self.meshes.len(), "mesh", "meshes")
        )
    }

    pub fn to_obj(&self) -> String {
        let mut obj = String::from("# Imported from a map's brushes. +Y is up.\n");
        let mut written = 0;
        for (mesh, materials) in &self.meshes {
            obj += &format!("o {mesh}\n");
            let mut numbers = HashMap::new();
            let mut faces = String::new();
            for (material, triangles) in materials {
                faces += &format!("usemtl {material}\n");
                for triangle in triangles {
                    let [a, b, c] = triangle.map(|corner @ [x, y, z]| {
                        *numbers.entry(corner.map(f32::to_bits)).or_insert_with(|| {
                            obj += &format!("v {x} {y} {z}\n");
                            written += 1;
                            written
                        })
                    });
                    faces += &format!("f {a} {b} {c}\n");
                }
            }
            obj += &faces;
        }
        obj
    }
}

/// Each entity with the brushes that it shows: without any of its own, it may show another's.
fn shown_brushes<'a>(
    entities: &'a [Entity<'a>],
    plan: &mut Plan,
) -> Result<Vec<(&'a Entity<'a>, &'a [Brush<'a>])>, String> {
    let with_brushes = entities.iter().filter(|entity| !entity.brushes.is_empty());
    let models: HashMap<_, _> = with_brushes.map(|entity| (entity.name(), entity)).collect();
    let (mut shown, mut cuts) = (Vec::new(), 0);
    for entity in entities {
        let brushes = match entity.get("model").filter(|_| entity.brushes.is_empty()) {
            None => &entity.brushes,
            Some(model) => match models.get(model.text) {
                Some(original) => &original.brushes,
                None if model.text == entity.name() => continue,
                None => {
                    plan.leave_out("models in files of their own", entity.source, model.line);
                    continue;
                }
            },
        };
        for brush in brushes {
            // Even a brush with no sides costs a warning.
            cuts += brush.sides.len().max(6).pow(2);
            if cuts > CUTS {
                let cause = format!("the map's brushes take more than {CUTS} cuts to shape");
                return Err(entity.source.error(entity.line, cause));
            }
        }
        shown.push((entity, &brushes[..]));
    }
    Ok(shown)
}

/// Takes an entity's brushes, which are written around its origin, to their place in the game.
struct Placing {
    origin: Point,
    /// Where the entity's X, Y and Z point.
    axes: [Point; 3],
    dialect: Dialect,
}

impl Placing {
    fn new(entity: &Entity, is_in_place: bool, dialect: Dialect) -> Result<Self, String> {
        let turned = |degrees: f64| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            [[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]]
        };
        if is_in_place {
            return Ok(Self {
                origin: [0.0; 3],
                axes: turned(0.0),
                dialect,
            });
        }
        let axes = match entity.coordinates::<9>("rotation")? {
            Some(rows) => [0, 3, 6].map(|row| [rows[row], rows[row + 1], rows[row + 2]]),
            None if dialect == Dialect::Doom3 => turned(entity.number("angle")?.unwrap_or(0.0)),
            None => turned(0.0),
        };
        if volume(axes).abs() < 1e-9 {
            let line = entity
                .get("rotation")
                .map_or(entity.line, |rotation| rotation.line);
            return Err(entity
                .source
                .error(line, "this `rotation` flattens the entity"));
        }
        let origin = entity.coordinates("origin")?.unwrap_or_default();
        Ok(Self {
            origin,
            axes,
            dialect,
        })
    }

    fn triangle(&self, [a, b, c]: [Point; 3]) -> Triangle {
        let is_mirrored = volume(self.axes) < 0.0;
        let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
        corners.map(|corner| {
            let world = [0, 1, 2]
                .map(|axis| self.origin[axis] + dot(corner, self.axes.map(|row| row[axis])));
            self.dialect
                .place(world)
                .map(|x| ((x * 1e5).round() / 1e5 + 0.0) as f32)
        })
    }
}

fn volume([x, y, z]: [Point; 3]) -> f64 {
    dot(cross(x, y), z)
}

/// Rounding flattens some slivers, which a level would warn about each time it loads.
fn has_area(triangle: &Triangle) -> bool {
    let corners @ [a, b, c] = triangle.map(|corner| corner.map(f64::from));
    let edges = [minus(a, b), minus(b, c), minus(c, a)];
    edges
        .iter()
        .all(|&edge| solid::area(corners) > dot(edge, edge) * f64::from(f32::EPSILON))
}

/// A name without what starts a comment in an OBJ, or continues a line.
fn plain(name: &str) -> String {
    match name {
        "" => "none".into(),
        _ => name.replace(['#', '\\'], "_"),
    }
}
