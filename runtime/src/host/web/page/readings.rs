//! The page's copy of the engine's stats and the mixer's clock, which the game reads without waiting.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::device::Device;
use crate::engine::{Stats, Status};
use crate::host::output::Control;
use crate::host::web::protocol::State;
use crate::mixer::Gauges;
use crate::units::Seconds;

#[derive(Clone, Default)]
pub(crate) struct Readings {
    pub status: Arc<Status>,
    pub gauges: Arc<Gauges>,
    pub control: Arc<Control>,
}

impl Readings {
    pub(super) fn take(&self, state: &State, device: &Device) {
        let gauges = &self.gauges;
        self.status.set(state.stats, state.shake);
        self.status.music.set(state.music);
        (gauges.dry_streams).store(state.stats.stream_underruns, Ordering::Relaxed);
        (gauges.busy_nanoseconds).store(state.busy.as_nanos() as u64, Ordering::Relaxed);
        gauges
            .is_standing
            .store(state.is_standing, Ordering::Relaxed);
        gauges.set_latency(device.latency().whole);

        // After a slow frame the state is old, and the browser's clock tells by how much.
        let is_running = !state.is_standing && device.is_running();
        let ahead = (state.context_time - device.heard()).0 * f64::from(u8::from(is_running));
        gauges.set_clock(state.now + Seconds((-ahead).max(0.0)), device.rate());
        self.control.run_on(is_running);
        if is_running {
            gauges.note_delay(std::time::Duration::from_secs_f64(ahead.max(0.0)));
        }
    }

    /// Nothing plays or shakes once the engine has gone.
    pub(super) fn close(&self) {
        let stats = Stats {
            real_voices: 0,
            virtual_voices: 0,
            ..self.status.get().0
        };
        self.status.set(stats, 0.0);
        self.status.music.set([None; 3]);
        self.control.run_on(false);
    }
}
