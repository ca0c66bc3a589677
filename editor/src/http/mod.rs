//! The server: its thread, its address, and the way from a request to its answer.

mod address;
mod guard;
mod page;
mod routes;

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::runtime::Builder;
use tokio::sync::oneshot;

use crate::session::Session;

const THREAD: &str = "tagtone-editor";
/// Between two drains of the notices, of which 4,096 can wait.
const DRAIN: Duration = Duration::from_millis(20);
/// How long closing waits for an answer that is being worked out.
const PATIENCE: Duration = Duration::from_secs(2);

/// Dropping it closes every connection, and ends the thread.
pub struct Server {
    address: String,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    pub fn start(session: Session) -> io::Result<Self> {
        let explained = |error: io::Error| {
            io::Error::new(error.kind(), format!("cannot start the editor: {error}"))
        };
        Self::try_start(Arc::new(session)).map_err(explained)
    }

    fn try_start(session: Arc<Session>) -> io::Result<Self> {
        let (listener, address) = address::claim(session.folder.as_deref())?;
        listener.set_nonblocking(true)?;
        let (stop, stopped) = oneshot::channel();
        let (ready, is_ready) = std::sync::mpsc::channel();
        let url = address.url();
        // The runtime is made and dropped on its own thread, as the caller's may be in another one.
        let run = move || {
            let mut builder = Builder::new_current_thread();
            builder
                .enable_all()
                .thread_name(THREAD)
                .max_blocking_threads(6);
            let runtime = match builder.build() {
                Ok(runtime) => runtime,
                Err(error) => return drop(ready.send(Err(error))),
            };
            runtime.block_on(async {
                let serving = TcpListener::from_std(listener).map(|listener| {
                    let router = routes::router(session.clone(), address);
                    tokio::spawn(axum::serve(listener, router).into_future());
                    tokio::spawn(keep_attending(session));
                });
                let _ = ready.send(serving);
                let _ = stopped.await;
            });
            runtime.shutdown_timeout(PATIENCE);
        };
        let server = Self {
            address: url,
            stop: Some(stop),
            thread: Some(thread::Builder::new().name(THREAD.into()).spawn(run)?),
        };
        is_ready.recv().map_err(io::Error::other)??;
        Ok(server)
    }

    pub fn address(&self) -> &str {
        &self.address
    }
}

async fn keep_attending(session: Arc<Session>) {
    loop {
        session.attend();
        tokio::time::sleep(DRAIN).await;
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.stop.take());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
