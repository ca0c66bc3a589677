//! The slow work that the engine hands to its host, and what comes back. A job runs on any thread.

mod task;

use std::sync::Arc;

use task::StandIn;
pub(crate) use task::Task;

use super::ids::SoundId;
use crate::assets::files::{File, FileId};
use crate::assets::media::{
    Asset, AssetId, Clip, Format, Loaded, Media, Region, StreamError, StreamReader, StreamWriter,
    load, read_response,
};
use crate::assets::model;
use crate::catalog::{Catalog, Recipe};
use crate::command::Reloaded;
use crate::diagnostic::{Diagnostic, code};
use crate::dsp::{Level, Response, StoredKnots};
use crate::geometry::{Mesh, Reflection, Scene, Shares};
use crate::limits;
use crate::sys::slices::pause;
use crate::units::vector::Vector;
use crate::units::{Frames, Rate, Speed};

/// The host's way to get jobs done.
pub(crate) trait Loader: 'static {
    fn submit(&mut self, job: Job);

    /// Gets as much done now as the host has time for. Returns whether that is all, and results wait.
    fn catch_up(&mut self) -> bool;

    /// In the order in which their jobs were submitted.
    fn take_results(&mut self) -> Vec<Done>;
}

/// Names one request for a stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ticket {
    pub sound: SoundId,
    pub voice: usize,
    pub number: u64,
}

/// A mesh with its name and its material's.
pub(crate) type NamedMesh = (String, String, Arc<Mesh>);

/// How fast a clip is played.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub speed: Speed,
    pub output: Rate,
    /// Of a preload, which no sound waits for.
    pub is_guess: bool,
}

impl Pace {
    /// Most sounds play near their own pitch.
    pub fn guess(output: Rate) -> Self {
        Self {
            speed: Speed(1.0),
            output,
            is_guess: true,
        }
    }

    /// That of the knots which a file of this rate needs.
    #[inline]
    pub fn level(self, rate: Rate) -> Option<Level> {
        let step = f64::from(self.speed.0) * rate.per_second() / self.output.per_second();
        Level::of(step).filter(|_| step != 1.0)
    }
}

pub(crate) enum Job {
    /// A clip comes with the knots for that pace, so that its first sound is the same live and offline.
    Load(Asset, Option<Pace>),
    /// For a clip that has come to be played at another pace.
    Knots(Asset, Arc<Clip>, Level),
    Open {
        ticket: Ticket,
        file: Arc<File>,
        format: Format,
        region: Region,
        played: Frames,
    },
    Refill(Ticket, Box<StreamWriter>),
    Catalog(Box<Recipe>),
    Model {
        number: u64,
        file: Arc<File>,
        catalog: Arc<Catalog>,
    },
    /// Builds the scene's trees before a ray has to wait for them.
    Prepare(Arc<Scene>),
    /// From each sound to each of these places that listeners hear from.
    Rays(Arc<Scene>, Vec<Sighting>, Ears),
    Echoes(Arc<Scene>, Vector),
    /// Reads a response, and makes it ready for this rate.
    Response(Arc<File>, Rate),
}

/// A sound, its place, and the distance from which it is silent.
pub(crate) type Sighting = (SoundId, Vector, f32);
pub(crate) type Ears = smallvec::SmallVec<[Vector; limits::LISTENERS]>;
/// What gets through to each listener.
pub(crate) type Passing = [Shares; limits::LISTENERS];

/// A listener who is out of range, or is yet to come, has the first one's.
fn passing(scene: &Scene, from: Vector, range: f32, ears: &[Vector]) -> Passing {
    let first = scene.passing(from, ears[0]);
    std::array::from_fn(|index| match ears.get(index) {
        Some(&ear) if index > 0 && (ear - from).length() < range => scene.passing(from, ear),
        _ => first,
    })
}

pub(crate) enum Done {
    Loaded(AssetId, Loaded),
    /// A stream to play while the clip is being decoded.
    Meanwhile(AssetId, Media),
    /// With a smaller clip for the cache to keep in its place, if there is one.
    Knots(Asset, (Arc<Clip>, Option<Box<Clip>>), Level, StoredKnots),
    Opened(
        Ticket,
        FileId,
        Result<(Box<StreamWriter>, StreamReader), StreamError>,
    ),
    Refilled(Ticket, Box<StreamWriter>),
    RefillFailed(Ticket, FileId, Diagnostic),
    Catalog(Box<Reloaded>),
    Model(u64, Option<Vec<NamedMesh>>, Vec<Diagnostic>),
    Prepared,
    Rays(Vec<(SoundId, Passing)>),
    Echoes(Vec<Reflection>),
    Response(FileId, Rate, Result<Arc<Response>, Diagnostic>),
}

/// The most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urgency {
    /// A sound that plays would suffer.
    Playing,
    /// A sound waits to begin.
    Starting,
    Loading,
}

impl Job {
    pub fn urgency(&self) -> Urgency {
        match self {
            Self::Refill(..) => Urgency::Playing,
            Self::Open { .. } | Self::Rays(..) | Self::Echoes(..) => Urgency::Starting,
            _ => Urgency::Loading,
        }
    }

    /// The result to give if a slice panics.
    fn failure(&self) -> Done {
        let crash = |name: &str| {
            Diagnostic::error(code::BAD_FILE, format!("`{name}` made its decoder panic"))
        };
        match self {
            Self::Model { number, file, .. } => Done::Model(*number, None, vec![crash(&file.path)]),
            Self::Prepare(_) | Self::Knots(..) => Done::Prepared,
            Self::Rays(_, rays, _) => Done::Rays(
                rays.iter()
                    .map(|&(id, ..)| (id, [Shares::ALL; _]))
                    .collect(),
            ),
            Self::Echoes(..) => Done::Echoes(Vec::new()),
            Self::Response(file, rate) => Done::Response(file.id, *rate, Err(crash(&file.path))),
            Self::Load(asset, _) => Done::Loaded(asset.id(), crash(&asset.name()).into()),
            Self::Open { ticket, file, .. } => Done::Opened(
                *ticket,
                file.id,
                Err(StreamError::Failed(crash(&file.path))),
            ),
            Self::Refill(ticket, writer) => {
                Done::RefillFailed(*ticket, writer.file().id, crash(&writer.file().path))
            }
            Self::Catalog(recipe) => Done::Catalog(Box::new(Reloaded {
                packs: recipe.packs.clone(),
                catalog: Err(
                    Diagnostic::invalid("reading the catalog and its packs panicked").into(),
                ),
            })),
        }
    }

    /// Whether no sound waits for it.
    pub fn is_ahead_of_need(&self) -> bool {
        matches!(
            self,
            Self::Load(_, Some(Pace { is_guess: true, .. })) | Self::Knots(..)
        )
    }

    pub fn start(self) -> Task {
        Task::new(self.failure(), |stand_in| self.run(stand_in))
    }

    /// Sound is worked on in slices. Catalogs and geometry take one each.
    async fn run(self, stand_in: StandIn) -> Done {
        match self {
            Self::Load(asset, pace) => {
                let offer = |stream| stand_in.set(Done::Meanwhile(asset.id(), stream));
                let mut loaded = load(&asset, offer).await;
                if let Some((Media::Clip(clip), pace)) = loaded.media.as_mut().zip(pace) {
                    prepare(clip, pace).await;
                }
                Done::Loaded(asset.id(), loaded)
            }
            Self::Knots(asset, clip, level) => {
                let (knots, smaller) =
                    (clip.make_knots(level).await, clip.compacted().map(Box::new));
                Done::Knots(asset, (clip, smaller), level, knots)
            }
            Self::Open {
                ticket,
                file,
                format,
                region,
                played,
            } => Done::Opened(
                ticket,
                file.id,
                StreamWriter::open(&file, format, region, played).await,
            ),
            Self::Refill(ticket, mut writer) => {
                writer.refill().await;
                Done::Refilled(ticket, writer)
            }
            Self::Catalog(recipe) => Done::Catalog(Box::new(Reloaded {
                catalog: crate::reload::load(&recipe),
                packs: recipe.packs,
            })),
            Self::Model {
                number,
                file,
                catalog,
            } => read_model(number, &file, &catalog),
            Self::Prepare(scene) => {
                scene.prepare();
                Done::Prepared
            }
            Self::Rays(scene, rays, ears) => Done::Rays(
                rays.into_iter()
                    .map(|(id, from, range)| (id, passing(&scene, from, range, &ears)))
                    .collect(),
            ),
            Self::Response(file, rate) => {
                Done::Response(file.id, rate, make_response(&file, rate).await)
            }
            Self::Echoes(scene, listener) => Done::Echoes(scene.reflections(listener)),
        }
    }
}

async fn make_response(file: &Arc<File>, rate: Rate) -> Result<Arc<Response>, Diagnostic> {
    let (planes, own) = read_response(file).await?;
    let ratio = rate.per_second() / own.per_second();
    Ok(Arc::new(Response::new(&planes, ratio).await))
}

/// Gives a new clip the form in which it will be played.
async fn prepare(clip: &mut Arc<Clip>, pace: Pace) {
    pause().await;
    let level = pace.level(clip.format.rate);
    if (level.is_some() || pace.is_guess)
        && let Some(smaller) = clip.compacted()
    {
        *clip = Arc::new(smaller);
    }
    if let Some(level) = level.filter(|_| clip.has_room_for_knots()) {
        clip.keep_knots(level, clip.make_knots(level).await);
    }
}

fn read_model(number: u64, file: &Arc<File>, catalog: &Catalog) -> Done {
    match model::read(file, &catalog.files) {
        Ok(model) => {
            let meshes = model.parts.into_iter().map(|part| {
                let (mesh, _) = Mesh::new(&part.vertices, &part.triangles);
                mesh.prepare();
                (part.name, part.material, Arc::new(mesh))
            });
            Done::Model(number, Some(meshes.collect()), model.warnings)
        }
        Err(problem) => Done::Model(number, None, vec![problem]),
    }
}
