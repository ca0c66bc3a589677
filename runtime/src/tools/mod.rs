//! What the `tagtone` command does, for other tools to do too. Every call runs on the caller's
//! thread and may wait for the disk.
//!
//! ```
//! use tagtone::tools::{Project, Question};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let project = Project::new(folder.path().join("audio"));
//! project.init()?;
//! assert!(project.check().findings.is_empty());
//! assert!(project.explain(&Question::new("GUI BUTTON OK"))?.is_bound());
//! # Ok::<(), tagtone::Error>(())
//! ```

mod apply;
mod bundle;
mod check;
mod dump;
mod edit;
#[doc(hidden)]
pub mod editor;
mod explain;
mod init;
mod loudness;
mod map;
mod pack;
mod play;
mod program;
mod project;
mod question;
mod render;
mod schema;
mod survey;

pub use apply::{Retagging, Workspace};
pub use check::{Coverage, Report};
pub use edit::Document;
pub use explain::{AppliedRule, Explanation, Setting};
pub use play::Audition;
pub use program::Program;
pub use project::{Outcome, Project};
pub use question::Question;
pub use render::Rendering;
pub use schema::{level_schema, schema};
pub use survey::{Reach, SiteState, Survey, Waveform};
