//! Plays what `gate_server` sends, and prints what starts and ends. It has none of the server's sites.
//!
//! Usage: `gate_client [ADDRESS]`.

use std::error::Error;
use std::io::{self, Read};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use tagtone::prelude::*;
use tagtone::{Audio, Notice};

fn main() -> Result<(), Box<dyn Error>> {
    let address = std::env::args().nth(1);
    let address = address.as_deref().unwrap_or("127.0.0.1:7878");
    let audio = tagtone::init("audio")?;
    let notices = audio.subscribe(&[]);
    let server = TcpStream::connect(address)
        .map_err(|error| format!("no gate_server answers at {address}: {error}"))?;
    let network = audio.clone();
    thread::spawn(move || listen(server, &network));

    // The game's frames, until the sound of the lost connection is over.
    loop {
        for notice in notices.drain() {
            let tags = notice.cause().tags();
            match notice {
                Notice::Started { .. } => println!("started {tags:?}"),
                Notice::Ended { .. } if tags.contains(&ERROR) => {
                    audio.finish();
                    return Ok(());
                }
                Notice::Ended { .. } => println!("ended {tags:?}"),
                _ => {}
            }
        }
        thread::sleep(Duration::from_millis(16));
    }
}

fn listen(mut server: TcpStream, audio: &Audio) {
    while let Ok(packet) = read_packet(&mut server) {
        if let Err(error) = audio.receive(&packet) {
            eprintln!("{error}");
        }
    }
    println!("disconnected");
    audio.stop_remote();
    audio_event!(GUI, ERROR);
}

/// Each packet follows its length.
fn read_packet(server: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut length = [0; 2];
    server.read_exact(&mut length)?;
    let mut packet = vec![0; u16::from_le_bytes(length).into()];
    server.read_exact(&mut packet)?;
    Ok(packet)
}
