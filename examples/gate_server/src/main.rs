//! A dedicated server with a gate and an alarm. It has no audio library; `gate_client` hears it.
//!
//! Usage: `gate_server [ADDRESS]`, then type `open`, `alarm`, `quiet` or `quit`.

use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use tagtone::prelude::*;
use tagtone::{Packet, Relay};

const GATE: u32 = 1;
const TOWER: u32 = 2;

enum Input {
    Joined(TcpStream),
    Typed(String),
}

fn main() -> io::Result<()> {
    let address = std::env::args().nth(1);
    let listener = TcpListener::bind(address.as_deref().unwrap_or("127.0.0.1:7878"))?;
    println!("listening on {}", listener.local_addr()?);
    println!("type open, alarm, quiet or quit");
    let (sender, inputs) = mpsc::channel();
    gather(listener, sender);

    let relay = Relay::new();
    tagtone::install(relay.clone());
    let mut clients = Vec::new();
    for input in inputs {
        match input {
            Input::Joined(mut client) => {
                if welcome(&mut client, &relay).is_ok() {
                    println!("a client joined");
                    clients.push(client);
                }
            }
            Input::Typed(word) if word == "quit" => break,
            Input::Typed(word) => println!("{}", obey(&word)),
        }
        for packet in relay.drain() {
            clients.retain_mut(|client| send(client, &packet).is_ok());
        }
    }
    Ok(())
}

/// The game. Only `remote` tells that its sounds are heard elsewhere.
fn obey(word: &str) -> &'static str {
    match word {
        "open" => {
            audio_event!(remote DOOR, OPEN; on = GATE, at = [4.0, 0.0, 0.0], name = "gate.open");
            "the gate opens"
        }
        "alarm" => {
            audio_event!(remote start ALARM; on = TOWER, at = [-4.0, 0.0, 0.0]);
            "the alarm is on"
        }
        "quiet" => {
            audio_event!(remote stop ALARM; on = TOWER);
            "the alarm is off"
        }
        _ => "type open, alarm, quiet or quit",
    }
}

fn welcome(client: &mut TcpStream, relay: &Relay) -> io::Result<()> {
    client.set_nodelay(true)?;
    // A client that has stopped reading must not hold up the rest.
    client.set_write_timeout(Some(Duration::from_secs(5)))?;
    relay.running().try_for_each(|packet| send(client, &packet))
}

/// TCP is a stream, so each packet follows its length. A packet is under 8 KiB.
fn send(client: &mut TcpStream, packet: &Packet) -> io::Result<()> {
    let length = (packet.bytes().len() as u16).to_le_bytes();
    client.write_all(&[&length, packet.bytes()].concat())
}

/// Sends each new connection and each typed line, and `quit` when the input ends.
fn gather(listener: TcpListener, inputs: Sender<Input>) {
    let joins = inputs.clone();
    thread::spawn(move || {
        let mut clients = listener.incoming().flatten();
        clients.try_for_each(|client| joins.send(Input::Joined(client)))
    });
    thread::spawn(move || {
        let lines = io::stdin().lines().map_while(Result::ok);
        let mut lines = lines.chain(["quit".to_owned()]);
        lines.try_for_each(|line| inputs.send(Input::Typed(line.trim().to_owned())))
    });
}
