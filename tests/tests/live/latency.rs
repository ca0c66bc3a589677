//! The device's buffer, and the audio thread's priority.

use std::process::Command;
use std::time::Duration;

use tagtone::Audio;
use tagtone_tests::rig::Folder;
use tagtone_tests::{succeed, wait_until};

use crate::allocator::AUDIO_THREAD;
use crate::{is_child, on_device, run_child, sleep, threads};

/// Runs `body` on a virtual device whose server holds so many milliseconds, or what it is asked to.
fn on_device_holding(milliseconds: Option<&str>, body: impl FnOnce()) {
    if is_child() {
        return body();
    }
    let recording = Folder::new("");
    let mut command = on_device(&recording.join("out.wav"));
    match milliseconds {
        Some(held) => command.env("PULSE_LATENCY_MSEC", held),
        None => command.env_remove("PULSE_LATENCY_MSEC"),
    };
    run_child(command);
}

fn with_buffer(milliseconds: u64) -> Audio {
    let buffer = Duration::from_millis(milliseconds);
    Audio::builder().buffer(buffer).build().unwrap()
}

/// In milliseconds: the median over half a second.
fn latency(audio: &Audio) -> u128 {
    let mut told = [(); 25].map(|()| {
        sleep(0.02);
        audio.stats().latency.as_millis()
    });
    told.sort_unstable();
    told[12]
}

#[test]
#[ignore = "slow"]
fn the_latency_follows_the_buffer_that_is_asked_for() {
    on_device_holding(None, || {
        for asked in [200, 600] {
            let told = latency(&with_buffer(asked)) as u64;
            assert!(told.abs_diff(asked) < asked / 3, "{told} for {asked}");
        }
    });
}

#[test]
#[ignore = "slow"]
fn the_latency_is_the_real_one_where_the_server_holds_more_than_was_asked() {
    on_device_holding(Some("1500"), || {
        let audio = with_buffer(20);
        let told = latency(&audio);
        assert!((1_000..2_000).contains(&told), "{told}");
        audio.finish();
        assert!(audio.stats().latency.is_zero());
    });
}

#[test]
#[ignore = "slow"]
fn a_buffer_that_underruns_have_grown_shrinks_again() {
    on_device_holding(None, || {
        let audio = with_buffer(80);
        let freeze = format!(
            "kill -STOP {0}; sleep 0.3; kill -CONT {0}",
            std::process::id()
        );
        wait_until("it has grown to 160 ms", || {
            succeed(Command::new("sh").args(["-c", &freeze]));
            latency(&audio) > 120
        });
        wait_until("it has shrunk", || (40..120).contains(&latency(&audio)));
    });
}

#[test]
#[ignore = "slow"]
fn the_audio_thread_is_real_time_where_that_is_allowed() {
    on_device_holding(Some("250"), || {
        let chrt = Command::new("chrt").args(["--rr", "1", "true"]).output();
        let limits = std::fs::read_to_string("/proc/self/limits").unwrap();
        let timeout = limits
            .lines()
            .find(|line| line.contains("realtime timeout"));
        let is_allowed = chrt.unwrap().status.success()
            && timeout.unwrap().split_whitespace().nth(3) == Some("unlimited");
        let is_real_time = || {
            threads::named(AUDIO_THREAD).iter().any(|task| {
                let stat = std::fs::read_to_string(task.join("stat")).unwrap_or_default();
                // The 41st field is the policy, and 2 is `SCHED_RR`.
                stat.split_whitespace().nth(40) == Some("2")
            })
        };
        let audio = with_buffer(20);
        sleep(1.5);
        wait_until("it is as allowed", || is_real_time() == is_allowed);
        assert!(!audio.stats().latency.is_zero());
    });
}
