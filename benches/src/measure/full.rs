//! What a voice costs in the full scene, beside the game scene, and how even its blocks are.

use cpu_time::{ProcessTime, ThreadTime};
use tagtone::Tag;

use super::take::Take;
use crate::peers::butterworth;
use crate::peers::tagtone::Tagtone;
use crate::scenes::full::{self, Full};
use crate::scenes::{self, BUFFER_FRAMES, Position, RATE};
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::tone::Windowed;
use crate::{Result, Run};

const ROUNDS: usize = 125;
const BUFFERS_IN_A_ROUND: usize = 32;
/// The frames that the mixer makes at a time: half a buffer.
const BLOCK: usize = 256;

pub fn beside_the_game_scene(run: &mut Run) -> Result {
    let (mut scene, game) = (Full::new()?, scenes::game::scene(256));
    let mut take = Take::start(&Tagtone, &game)?;
    play(&mut scene, 2);

    let mut times = ["the game scene", "the full scene", "its worker"].map(Rounds::new);
    let (mut blocks, mut voices) = (Rounds::new(""), Rounds::new(""));
    let mut buffer = [0.0; 2 * BUFFER_FRAMES];
    for _ in 0..ROUNDS {
        take.time_the_thread(BUFFERS_IN_A_ROUND, &mut times[0]);
        // The other scene has had the caches.
        step(&mut scene, &mut buffer);
        let (process, thread) = (ProcessTime::now(), ThreadTime::now());
        let (mut nanoseconds, mut voice_frames) = (0.0, 0.0);
        for _ in 0..BUFFERS_IN_A_ROUND {
            let ([steering, first, second], mixed) =
                (step(&mut scene, &mut buffer), check_count(&scene)? as f64);
            blocks.add(first);
            blocks.add(second);
            voices.add(mixed);
            nanoseconds += steering + first + second;
            voice_frames += mixed * BUFFER_FRAMES as f64;
        }
        let own = thread.elapsed();
        times[1].add(nanoseconds / voice_frames);
        times[2].add(process.elapsed().saturating_sub(own).as_secs_f64() * 1e9 / voice_frames);
    }
    take.check()?;
    check_doppler(&mut scene)?;
    check_shots(&mut scene)?;
    check_loops(&mut scene)?;

    timing::print_heading("Nanoseconds for one voice-frame, with all that a game uses");
    timing::print_case(&format!("{} voices", voices.median()), &times);
    let (median, slowest) = (blocks.median(), blocks.quantile(0.999));
    println!(
        "\nA block takes {:.0} microseconds, and the slowest in a thousand {:.0}.",
        median / 1e3,
        slowest / 1e3
    );
    let what = "a voice of the full scene over one of the game scene";
    run.targets
        .ratio(what, &times[1], &times[0], Bound::AtMost(3.0));
    let what = "full scene: the slowest block in a thousand over the median";
    run.targets
        .figure(what, slowest / median, Bound::AtMost(3.0));
    Ok(())
}

/// Returns the nanoseconds for which this thread worked: as the game, and on each block. Offline it
/// also waits for the worker, as it never does live.
fn step(scene: &mut Full, buffer: &mut [f32]) -> [f64; 3] {
    let (poses, mut since) = (scene.next_poses(), ThreadTime::now());
    let mut lap = || {
        let before = std::mem::replace(&mut since, ThreadTime::now());
        since.duration_since(before).as_secs_f64() * 1e9
    };
    scene.steer(&poses);
    let (steering, (first, second)) = (lap(), buffer.split_at_mut(2 * BLOCK));
    let [first, second] = [first, second].map(|block| {
        scene.renderer.render(std::hint::black_box(block));
        lap()
    });
    [steering, first, second]
}

/// Also returns the mean of the one-shots' summed squared gains.
fn play(scene: &mut Full, seconds: usize) -> (Vec<[f32; 2]>, f64) {
    let buffers = seconds * RATE as usize / BUFFER_FRAMES;
    let (mut frames, mut power) = (vec![[0.0; 2]; buffers * BUFFER_FRAMES], 0.0);
    for buffer in frames.chunks_mut(BUFFER_FRAMES) {
        step(scene, buffer.as_flattened_mut());
        let shots = scene
            .audio
            .voices()
            .into_iter()
            .filter(|voice| !voice.is_looping);
        power += shots
            .map(|voice| f64::from(voice.gain).powi(2))
            .sum::<f64>();
    }
    (frames, power / buffers as f64)
}

/// Fails unless every sound has begun and is mixed. Returns how many there are.
fn check_count(scene: &Full) -> Result<usize> {
    let stats = scene.audio.stats();
    let found = (stats.started, stats.virtual_voices, stats.stream_underruns);
    match found == ((full::LOOPS + scene.shots) as u64, 0, 0) {
        true => Ok(stats.real_voices),
        false => Err(format!("the full scene is not all mixed: {stats:?}").into()),
    }
}

/// Fails unless the one-shots' band has their power.
fn check_shots(scene: &mut Full) -> Result {
    let (frames, gains) = play(scene, 4);
    let (windowed, own) = (Windowed::new(&frames), f64::from(full::SHOT_HERTZ));
    let apart = f64::from(RATE) / frames.len() as f64;
    let bins = (0..(own / apart) as u32).map(|bin| 0.6 * own + f64::from(bin) * apart);
    let squares = bins.flat_map(|hertz| windowed.amplitudes(hertz));
    // The window spreads each tone over one and a half bins. A linear fade has a third of the power.
    let found = squares.map(|amplitude| amplitude.powi(2)).sum::<f64>() / 1.5;
    let faded = 1.0 - 2.0 * (2.0 / 3.0) * full::FADE_SECONDS / full::SHOT_SECONDS;
    let expected = gains * faded * full::AMPLITUDE.powi(2);
    match (found / expected - 1.0).abs() < 0.1 {
        true => Ok(()),
        false => Err(format!("the one-shots have the power {found}, not {expected}").into()),
    }
}

/// Fails unless the moving loops have left the pitches that they have at rest.
fn check_doppler(scene: &mut Full) -> Result {
    let windowed = Windowed::new(&play(scene, 1).0);
    let loudest = |hertz: &u32| {
        let [left, right] = windowed.amplitudes((*hertz).into());
        left.hypot(right)
    };
    let moving: f64 = scene.tones.iter().map(loudest).sum();
    let at_rest: f64 =
        (Full::motions(0).map(|(at, _)| full::AMPLITUDE / f64::from(distance(at)))).sum();

    match moving < 0.4 * at_rest {
        true => Ok(()),
        false => Err("the full scene lacks its Doppler effect".into()),
    }
}

/// Fails unless each loop, at rest, is in the mix at its own level, and the reverb rings on.
fn check_loops(scene: &mut Full) -> Result {
    let places = scene.come_to_rest();
    let mut frames = vec![[0.0; 2]; RATE as usize];
    (0..2).for_each(|_| scene.renderer.render(frames.as_flattened_mut()));
    let (windowed, voices) = (Windowed::new(&frames), scene.audio.voices());
    let mut occluded = 0;
    for (index, (&hertz, at)) in scene.tones.iter().zip(places).enumerate() {
        let tag = Tag::named(&format!("V{index}"));
        let voice = voices
            .iter()
            .find(|voice| voice.cause.tags().contains(&tag));
        let gain = f64::from(voice.ok_or("a loop of the full scene has ended")?.gain);
        let passing = gain * f64::from(distance(at));
        if ![1.0, 0.7]
            .iter()
            .any(|share| (passing - share).abs() < 0.01)
        {
            return Err(format!("{hertz} Hz has {passing} of the gain for its distance").into());
        }
        occluded += usize::from(passing < 0.99);
        let hertz = f64::from(hertz);
        let expected = full::AMPLITUDE * gain * dulling(hertz, at, passing);
        let [left, right] = windowed.amplitudes(hertz);
        if (left.hypot(right) / expected - 1.0).abs() > 0.2 {
            return Err(format!(
                "{hertz} Hz has the amplitudes {left} and {right}, not {expected}"
            )
            .into());
        }
    }
    (0..full::LOOPS).for_each(|emitter| scene.audio.despawn(emitter));
    scene.renderer.render(frames.as_flattened_mut());
    let tail = frames[frames.len() / 4..].as_flattened();
    if occluded < full::LOOPS / 3 || tail.iter().all(|sample| sample.abs() < 1e-7) {
        return Err("the full scene lacks its walls or its reverb".into());
    }
    Ok(())
}

fn distance([x, y, z]: Position) -> f32 {
    x.hypot(y).hypot(z)
}

/// The gain on a tone of a voice's low-pass, and of the walls that let this share of it pass.
fn dulling(hertz: f64, at: Position, passing: f64) -> f64 {
    let [[_, near], [metres, far]] = full::LOWPASS_CURVE;
    let walls = match passing < 0.99 {
        true => 1.0_f64.hypot(hertz / (1_000.0 + 19_000.0 * passing.powi(4))),
        false => 1.0,
    };
    butterworth(near + (far - near) * distance(at) / metres, hertz) / walls
}
