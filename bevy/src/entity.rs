//! Entities as emitters, and back.

use bevy_ecs::entity::{Entities, Entity};
use tagtone::{EmitterId, IntoEmitter};

/// What lets an `Entity` stand wherever an emitter does. A game never names it.
#[derive(Debug)]
#[non_exhaustive]
pub struct ViaBevy;

/// The bits hold the generation, so an entity that reuses an index is a new emitter.
impl IntoEmitter<ViaBevy> for Entity {
    #[inline]
    fn into_emitter(self) -> EmitterId {
        EmitterId::new(self.to_bits())
    }
}

/// What can be told without the world.
pub(crate) fn may_be(emitter: EmitterId) -> bool {
    Entity::try_from_bits(emitter.as_u64()).is_some_and(|entity| entity.index().index() < 1 << 31)
}

/// The entity, if this world has or had it. A game's own numbers are no entities: a small one reads
/// as an index in the billions, and a negative one as such a generation.
pub(crate) fn find(emitter: EmitterId, entities: &Entities) -> Option<Entity> {
    Entity::try_from_bits(emitter.as_u64()).filter(|entity| {
        let newest = entities.resolve_from_index(entity.index());
        entity.index().index() < entities.len()
            && entity.generation().to_bits() <= newest.generation().to_bits()
    })
}
