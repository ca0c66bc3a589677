//! The commands that found the queue full and must not be lost.

use foldhash::HashMap;

use super::{Command, Group};
use crate::fire::event::EmitterId;

/// Each body has one pose here, its latest, so moving bodies do not make it grow.
#[derive(Default)]
pub(super) struct Overflow {
    commands: Vec<(Command, Option<Group>)>,
    /// The index of the pose of an emitter or, under none, of the listener.
    poses: HashMap<Option<EmitterId>, usize>,
}

impl Overflow {
    /// Returns whether it took the place of an older one.
    pub fn push(&mut self, mut command: Command, group: Option<Group>) -> bool {
        let posed = match &mut command {
            Command::Listener(pose) => Some((None, pose)),
            Command::Emitter(emitter, pose) => Some((Some(*emitter), pose)),
            // A later pose is another object's.
            Command::Despawn(emitter) => self.poses.remove(&Some(*emitter)).and(None),
            _ => None,
        };
        if let Some((body, newer)) = posed {
            // In the older one's place, where it is in force for the starts that came after that.
            let older = self
                .poses
                .get(&body)
                .map(|&index| &mut self.commands[index]);
            if let Some((Command::Listener(older) | Command::Emitter(_, older), its_group)) = older
                && *its_group == group
            {
                newer.sanitise();
                *older = newer.or(*older);
                return true;
            }
            self.poses.insert(body, self.commands.len());
        }
        self.commands.push((command, group));
        false
    }

    pub fn into_commands(self) -> Vec<(Command, Option<Group>)> {
        self.commands
    }
}
