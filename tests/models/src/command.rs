//! The queue: its two buffers, its overflow, and the engine's sleep.

#[path = "../../../runtime/src/command/batches.rs"]
mod batches;
#[path = "../../../runtime/src/command/queue.rs"]
mod queue;

mod overflow {
    use super::{Command, Group};

    #[derive(Default)]
    pub struct Overflow(Vec<(Command, Option<Group>)>);

    impl Overflow {
        pub fn push(&mut self, command: Command, group: Option<Group>) -> bool {
            self.0.push((command, group));
            false
        }

        pub fn into_commands(self) -> Vec<(Command, Option<Group>)> {
            self.0
        }
    }
}

use std::sync::Arc;

use loom::thread::{self, JoinHandle};
use queue::{Group, Queue};

use crate::Model;
use crate::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// As a `stop` is.
    Kept(u8),
    /// As a one-shot is.
    Expendable(u8),
    Release(Group),
}

use Command::{Expendable, Kept};

impl Command {
    fn is_expendable(&self) -> bool {
        matches!(self, Expendable(_))
    }

    fn give_up(self) -> bool {
        true
    }
}

pub const MODELS: &[Model] = &[
    ("buffers are reused", 8, buffers_are_reused),
    ("overflow keeps one thread's order", 8, overflow_of_one),
    ("overflow keeps two threads' orders", 4, overflow_of_two),
    ("overflow counts what it drops", 8, overflow_counts),
    ("overflow keeps a group whole", 4, overflow_of_a_group),
    ("wake-up by commands", 3, wake_by_commands),
    ("wake-up by the overflow", 4, wake_by_overflow),
    ("wake-up by a worker", 3, wake_by_a_worker),
    ("wake-up by closing", 6, wake_by_closing),
];

fn spawn(queue: &Arc<Queue>, body: impl FnOnce(&Queue) + 'static) -> JoinHandle<()> {
    let queue = queue.clone();
    thread::spawn(move || body(&queue))
}

fn send(queue: &Arc<Queue>, commands: &'static [Command]) -> JoinHandle<()> {
    spawn(queue, |queue| {
        commands.iter().for_each(|&command| queue.send(command))
    })
}

/// Drains so many times while the senders run, and once after.
fn drain_beside<const N: usize>(
    queue: &Queue,
    times: usize,
    senders: [JoinHandle<()>; N],
) -> Vec<(Command, Option<Group>)> {
    let mut taken = Vec::new();
    let mut drain = || queue.drain(|command, group| taken.push((command, group)));
    (0..times).for_each(|_| drain());
    senders
        .into_iter()
        .for_each(|sender| sender.join().unwrap());
    drain();
    assert!(queue.is_empty());
    taken
}

fn commands(taken: Vec<(Command, Option<Group>)>) -> Vec<Command> {
    taken.into_iter().map(|(command, _)| command).collect()
}

/// As the live engine does. If no thread is left to wake it, `loom` reports a deadlock.
fn sleep_until(queue: &Queue, mut is_over: impl FnMut(&[Command]) -> bool) -> Vec<Command> {
    let mut taken = Vec::new();
    loop {
        queue.drain(|command, _| taken.push(command));
        if is_over(&taken) {
            return taken;
        }
        queue.sleep(None);
    }
}

/// `loom` reports a slot that is read and written at once.
fn buffers_are_reused() {
    const SENT: &[Command] = &[Kept(0), Kept(1), Kept(2)];
    let queue = Arc::new(Queue::new(3));
    let taken = drain_beside(&queue, 3, [send(&queue, SENT)]);
    assert_eq!(commands(taken), SENT);
}

fn overflow_of_one() {
    const SENT: &[Command] = &[Kept(0), Kept(1), Kept(2), Kept(3)];
    let queue = Arc::new(Queue::new(1));
    let taken = drain_beside(&queue, 2, [send(&queue, SENT)]);
    assert_eq!(commands(taken), SENT);
}

fn overflow_of_two() {
    const SENT: [&[Command]; 2] = [&[Kept(0), Kept(1)], &[Kept(2), Kept(3)]];
    let queue = Arc::new(Queue::new(1));
    let taken = commands(drain_beside(&queue, 1, SENT.map(|sent| send(&queue, sent))));
    for sent in SENT {
        let own = taken.iter().filter(|command| sent.contains(command));
        assert!(own.eq(sent), "{taken:?}");
    }
}

fn overflow_counts() {
    const SENT: &[Command] = &[Expendable(0), Kept(1), Expendable(2), Kept(3)];
    let queue = Arc::new(Queue::new(1));
    let taken = commands(drain_beside(&queue, 2, [send(&queue, SENT)]));
    let due = SENT
        .iter()
        .filter(|command| !command.is_expendable() || taken.contains(command));
    assert!(due.eq(&taken), "{taken:?}");
    assert_eq!(taken.len() as u64 + queue.dropped(), 4);
}

fn overflow_of_a_group() {
    let queue = Arc::new(Queue::new(1));
    let grouped = spawn(&queue, |queue| queue.together(|| queue.send(Kept(0))));
    let mut taken = drain_beside(&queue, 1, [grouped, send(&queue, &[Kept(1)])]);
    assert_eq!(taken.len(), 3);
    taken.retain(|&sent| sent != (Kept(1), None));
    let group = taken[0].1.unwrap();
    assert_eq!(
        taken,
        [(Kept(0), Some(group)), (Command::Release(group), None)]
    );
}

fn wake_by_commands() {
    let queue = Arc::new(Queue::new(2));
    let senders = [send(&queue, &[Kept(0)]), send(&queue, &[Kept(1)])];
    sleep_until(&queue, |taken| taken.len() == 2);
    assert_eq!(drain_beside(&queue, 0, senders), []);
}

fn wake_by_overflow() {
    const SENT: &[Command] = &[Kept(0), Kept(1), Kept(2)];
    let queue = Arc::new(Queue::new(1));
    let sender = send(&queue, SENT);
    assert_eq!(sleep_until(&queue, |taken| taken.len() == 3), SENT);
    sender.join().unwrap();
}

fn wake_by_a_worker() {
    let (queue, is_done) = (Arc::new(Queue::new(1)), Arc::new(AtomicBool::new(false)));
    let result = is_done.clone();
    let worker = spawn(&queue, move |queue| {
        result.store(true, Ordering::Release);
        queue.nudge();
    });
    let sender = send(&queue, &[Kept(0)]);
    sleep_until(&queue, |taken| {
        taken.len() == 1 && is_done.load(Ordering::Acquire)
    });
    assert_eq!(drain_beside(&queue, 0, [worker, sender]), []);
}

fn wake_by_closing() {
    let queue = Arc::new(Queue::new(1));
    let closer = spawn(&queue, |queue| {
        queue.send(Kept(0));
        queue.close_with(Kept(1));
        queue.send(Kept(2));
    });
    let taken = sleep_until(&queue, |taken| taken.contains(&Kept(1)));
    assert_eq!(drain_beside(&queue, 0, [closer]), []);
    assert_eq!((taken, queue.dropped()), (vec![Kept(0), Kept(1)], 1));
}
