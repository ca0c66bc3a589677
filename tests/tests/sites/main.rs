//! Call sites and services, within one program.

mod arguments;
mod attribute;
mod cues;
mod dump;
mod identity;
mod installed;
mod misuse;
mod services;
mod tags;
mod watchers;

/// The events that `body` fires, each as it would be written.
fn fired<T>(body: impl FnOnce() -> T) -> Vec<String> {
    tagtone::record(body)
        .iter()
        .map(ToString::to_string)
        .collect()
}

/// The site of each event that `body` fires.
fn sites_of<T>(body: impl FnOnce() -> T) -> Vec<&'static tagtone::Site> {
    tagtone::record(body)
        .iter()
        .map(tagtone::Event::site)
        .collect()
}

/// Polls a future once. It must be `Send`.
fn poll<T>(future: std::pin::Pin<&mut (impl Future<Output = T> + Send)>) -> std::task::Poll<T> {
    future.poll(&mut std::task::Context::from_waker(std::task::Waker::noop()))
}

/// Gives `value` at its second poll.
async fn later<T>(value: T) -> T {
    let mut is_due = false;
    std::future::poll_fn(|_| match std::mem::replace(&mut is_due, true) {
        true => std::task::Poll::Ready(()),
        false => std::task::Poll::Pending,
    })
    .await;
    value
}
