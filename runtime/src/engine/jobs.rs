//! The work that the engine hands to the workers, and what comes back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::scenery::NamedMesh;
use super::sound::SoundId;
use crate::assets::files::{File, FileId};
use crate::assets::media::{
    self, Asset, AssetId, Feeder, Format, Loaded, Media, Region, StreamError, StreamReader,
};
use crate::assets::model;
use crate::catalog::{Catalog, Recipe};
use crate::command::Reloaded;
use crate::diagnostic::{Diagnostic, code};
use crate::geometry::{Mesh, Reflection, Scene, Shares};
use crate::host::workers::{self, Class};
use crate::units::Frames;
use crate::units::vector::Vector;

/// After this long, a clip that is still being decoded is streamed to those who wait for it. In a
/// debug build, the first play of any longer sound would otherwise be dropped as late.
const STREAM_MEANWHILE: Duration = Duration::from_millis(20);

/// Names one request for a stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ticket {
    pub sound: SoundId,
    pub voice: usize,
    pub number: u64,
}

pub(super) enum Job {
    Load {
        asset: Asset,
        is_live: bool,
    },
    Open {
        ticket: Ticket,
        file: Arc<File>,
        format: Format,
        region: Region,
        played: Frames,
    },
    Feed(Ticket, Box<Feeder>),
    Catalog(Box<Recipe>),
    Model {
        number: u64,
        file: Arc<File>,
        catalog: Arc<Catalog>,
    },
    /// Builds the scene's trees before a ray has to wait for them.
    Prepare(Arc<Scene>),
    Rays(Arc<Scene>, Vec<(SoundId, Vector, Vector)>),
    Echoes(Arc<Scene>, Vector),
}

pub(super) enum Done {
    Loaded(AssetId, Loaded),
    Meanwhile(AssetId, Media),
    Opened(
        Ticket,
        FileId,
        Result<(Box<Feeder>, StreamReader), StreamError>,
    ),
    Fed(Ticket, Box<Feeder>),
    FeedFailed(Ticket, FileId, Diagnostic),
    Catalog(Box<Reloaded>),
    Model(u64, Option<Vec<NamedMesh>>, Vec<Diagnostic>),
    Prepared,
    Rays(Vec<(SoundId, Shares)>),
    Echoes(Vec<Reflection>),
}

impl workers::Job for Job {
    type Done = Done;

    fn class(&self) -> Class {
        match self {
            Self::Feed(..) => Class::Playing,
            Self::Open { .. } | Self::Rays(..) | Self::Echoes(..) => Class::Starting,
            Self::Load { .. } | Self::Catalog(_) | Self::Model { .. } | Self::Prepare(_) => {
                Class::Loading
            }
        }
    }

    fn failure(&self) -> Done {
        let crash = |name: &str| {
            Diagnostic::error(code::BAD_FILE, format!("`{name}` made its decoder panic"))
        };
        match self {
            Self::Model { number, file, .. } => Done::Model(*number, None, vec![crash(&file.path)]),
            Self::Prepare(_) => Done::Prepared,
            Self::Rays(_, rays) => {
                Done::Rays(rays.iter().map(|&(id, ..)| (id, Shares::ALL)).collect())
            }
            Self::Echoes(..) => Done::Echoes(Vec::new()),
            Self::Load { asset, .. } => Done::Loaded(
                asset.id(),
                Loaded {
                    media: None,
                    problem: Some(crash(&asset.name())),
                },
            ),
            Self::Open { ticket, file, .. } => Done::Opened(
                *ticket,
                file.id,
                Err(StreamError::Failed(crash(&file.path))),
            ),
            Self::Feed(ticket, feeder) => {
                Done::FeedFailed(*ticket, feeder.file().id, crash(&feeder.file().path))
            }
            Self::Catalog(recipe) => Done::Catalog(Box::new(Reloaded {
                packs: recipe.packs.clone(),
                catalog: Err(
                    Diagnostic::invalid("reading the catalog and its packs panicked").into(),
                ),
            })),
        }
    }

    fn run(self, early: &mut dyn FnMut(Done)) -> Done {
        match self {
            Self::Load { asset, is_live } => {
                let mut since = is_live.then(Instant::now);
                let mut meanwhile = |stream: &Media| {
                    if since
                        .take_if(|since| since.elapsed() > STREAM_MEANWHILE)
                        .is_some()
                    {
                        early(Done::Meanwhile(asset.id(), stream.clone()));
                    }
                };
                Done::Loaded(asset.id(), media::load(&asset, &mut meanwhile))
            }
            Self::Open {
                ticket,
                file,
                format,
                region,
                played,
            } => Done::Opened(ticket, file.id, Feeder::open(&file, format, region, played)),
            Self::Model {
                number,
                file,
                catalog,
            } => match model::read(&file, &catalog.files) {
                Ok(model) => {
                    let meshes = model.parts.into_iter().map(|part| {
                        (
                            part.name,
                            part.material,
                            Arc::new(Mesh::new(&part.vertices, &part.triangles).0),
                        )
                    });
                    let meshes = meshes.inspect(|(.., mesh)| mesh.prepare());
                    Done::Model(number, Some(meshes.collect()), model.warnings)
                }
                Err(problem) => Done::Model(number, None, vec![problem]),
            },
            Self::Prepare(scene) => {
                scene.prepare();
                Done::Prepared
            }
            Self::Rays(scene, rays) => Done::Rays(
                rays.into_iter()
                    .map(|(id, from, to)| (id, scene.passing(from, to)))
                    .collect(),
            ),
            Self::Echoes(scene, listener) => Done::Echoes(scene.reflections(listener)),
            Self::Feed(ticket, mut feeder) => {
                feeder.feed();
                Done::Fed(ticket, feeder)
            }
            Self::Catalog(recipe) => Done::Catalog(Box::new(Reloaded {
                catalog: crate::reload::load(&recipe),
                packs: recipe.packs,
            })),
        }
    }
}
