//! Who listens, and on what.

use super::Audio;
use crate::command::{Command, Pose};
use crate::limits;
use crate::spatial::Layout;

impl Audio {
    /// Moves the listener, who starts at the origin facing −Z, so that +X is on the right. Of several,
    /// it moves the first.
    pub fn set_listener(&self, pose: Pose) {
        self.send(Command::Listener(0, pose));
    }

    /// Moves 1 to 4 listeners, for a split screen, and removes any others. Each sound is heard once, as
    /// by the one to whom it is loudest. The first gives the zone.
    ///
    /// ```
    /// # use tagtone::Pose;
    /// # let (audio, _renderer) = tagtone::Audio::builder().offline(48_000)?;
    /// audio.set_listeners(&[Pose::at([0.0, 0.0, 0.0]), Pose::at([80.0, 0.0, 0.0])]);
    /// # Ok::<(), tagtone::Error>(())
    /// ```
    ///
    /// With none, the first stays as it is. That, and more than 4, warns once.
    pub fn set_listeners(&self, poses: &[Pose]) {
        let kept = poses.iter().take(limits::LISTENERS).enumerate();
        self.send(Command::Listeners(poses.len()));
        kept.for_each(|(index, &pose)| self.send(Command::Listener(index as u8, pose)));
    }

    /// Changes what the player listens on. Every sound goes on. For more or fewer speakers, the sound
    /// card is opened anew. What the output lacks is mixed down.
    pub fn set_layout(&self, layout: Layout) {
        self.send(Command::Layout(layout));
        self.0.output.set_layout(layout);
    }
}
