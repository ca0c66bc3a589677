//! The commands that found the queue full and must not be lost.

use foldhash::HashMap;

use super::{Command, Group};
use crate::fire::event::EmitterId;
use crate::limits;

#[derive(PartialEq, Eq, Hash)]
enum Body {
    Listener(u8),
    Emitter(EmitterId),
}

/// Each body has one pose here, its latest, so moving bodies do not make it grow.
#[derive(Default)]
pub(super) struct Overflow {
    commands: Vec<(Command, Option<Group>)>,
    /// The index of each body's pose.
    poses: HashMap<Body, usize>,
    /// How many listeners the last command about that has left, if no other has come since.
    listeners: Option<usize>,
}

impl Overflow {
    /// Returns whether it took the place of an older one.
    pub fn push(&mut self, mut command: Command, group: Option<Group>) -> bool {
        let posed = match &mut command {
            Command::Listener(index, pose) => {
                self.listeners
                    .take_if(|count| usize::from(*index) >= *count);
                Some((Body::Listener(*index), pose))
            }
            Command::Listeners(count) if self.listeners == Some(*count) => return true,
            &mut Command::Listeners(count) => {
                self.listeners = Some(count);
                for index in count.min(limits::LISTENERS)..limits::LISTENERS {
                    self.poses.remove(&Body::Listener(index as u8));
                }
                None
            }
            Command::Emitter(emitter, pose) => Some((Body::Emitter(*emitter), pose)),
            // A later pose is another object's.
            Command::Despawn(emitter) => self.poses.remove(&Body::Emitter(*emitter)).and(None),
            _ => None,
        };
        if let Some((body, newer)) = posed {
            // In the older one's place, where it is in force for the starts that came after that.
            let older = self
                .poses
                .get(&body)
                .map(|&index| &mut self.commands[index]);
            if let Some((Command::Listener(_, older) | Command::Emitter(_, older), its_group)) =
                older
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
