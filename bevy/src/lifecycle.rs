//! Suspension with the app. Only a change is sent, so the game may suspend the sound too.

use bevy_app::{App, First};
use bevy_ecs::prelude::*;
use bevy_window::AppLifecycle;

use crate::handle::Tagtone;

pub(crate) fn add(app: &mut App) {
    // A headless app has no such message. In `First`, since a suspended engine drops one-shots.
    app.add_message::<AppLifecycle>().add_systems(First, follow);
}

fn follow(
    mut stages: MessageReader<AppLifecycle>,
    audio: Res<Tagtone>,
    mut was_suspended: Local<bool>,
) {
    let is_suspended = match stages.read().last() {
        Some(AppLifecycle::WillSuspend | AppLifecycle::Suspended) => true,
        Some(AppLifecycle::WillResume | AppLifecycle::Running) => false,
        Some(AppLifecycle::Idle) | None => return,
    };
    if std::mem::replace(&mut *was_suspended, is_suspended) != is_suspended {
        audio.set_suspended(is_suspended);
    }
}
