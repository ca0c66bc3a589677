//! Notices as Bevy messages.

use bevy_ecs::entity::Entities;
use bevy_ecs::prelude::*;
use tagtone::{Notice, Subscription};

use crate::entity;

/// A [`Notice`], written in `PreUpdate`.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use tagtone::Notice;
/// use tagtone_bevy::AudioNotice;
///
/// fn captions(mut notices: MessageReader<AudioNotice>) {
///     for notice in notices.read() {
///         if let Notice::Started { subtitle: Some(text), .. } = notice.notice() {
///             println!("{:?}: {text}", notice.entity());
///         }
///     }
/// }
/// # bevy_ecs::system::assert_is_system(captions);
/// ```
#[derive(Message, Clone, Debug)]
pub struct AudioNotice {
    notice: Notice,
    entity: Option<Entity>,
}

impl AudioNotice {
    /// What happened.
    pub fn notice(&self) -> &Notice {
        &self.notice
    }

    /// The entity that was given as `on`. It may have been despawned since.
    pub fn entity(&self) -> Option<Entity> {
        self.entity
    }
}

#[derive(Resource)]
pub(crate) struct Notices(pub Subscription);

pub(crate) fn write(
    notices: Res<Notices>,
    entities: &Entities,
    mut messages: MessageWriter<AudioNotice>,
) {
    for notice in notices.0.drain() {
        let entity = notice
            .cause()
            .on()
            .and_then(|on| entity::find(on, entities));
        messages.write(AudioNotice { notice, entity });
    }
}
