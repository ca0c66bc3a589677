//! Takes the terminal over, and gives it back on exit and on a panic.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::style::{Print, ResetColor, SetForegroundColor};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::canvas::{Canvas, Cell};
use crate::input::Input;
use crate::messages;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Terminal {
    /// The rows as they are on the screen, so that only changed ones are sent.
    shown: Vec<Vec<Cell>>,
}

impl Terminal {
    pub fn is_available() -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    pub fn open() -> io::Result<Self> {
        // Before the panic's message, which would vanish with the game's screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        IS_TAKEN.store(true, Ordering::SeqCst);
        let opened = Self { shown: Vec::new() };
        messages::hold();
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(opened)
    }

    pub fn show(&mut self, canvas: &Canvas) -> io::Result<()> {
        if !IS_TAKEN.load(Ordering::SeqCst) {
            return Err(io::Error::other("another thread panicked"));
        }
        let mut bytes = Vec::new();
        if self.shown.is_empty() {
            queue!(bytes, Clear(ClearType::All))?;
        }
        let (columns, rows) = terminal::size()?;
        for (row, cells) in (0..rows).zip(&canvas.rows) {
            if self.shown.get(usize::from(row)) == Some(cells) {
                continue;
            }
            queue!(bytes, cursor::MoveTo(0, row))?;
            for run in cells[..cells.len().min(columns.into())].chunk_by(|a, b| a.1 == b.1) {
                let text: String = run.iter().map(|cell| cell.0).collect();
                queue!(bytes, SetForegroundColor(run[0].1), Print(text))?;
            }
        }
        self.shown.clone_from(&canvas.rows);
        io::stdout().write_all(&bytes)?;
        io::stdout().flush()
    }

    /// The next key that was pressed and means something. Never waits.
    pub fn input(&mut self) -> io::Result<Option<Input>> {
        while event::poll(Duration::ZERO)? {
            match event::read()? {
                Event::Key(key) if meaning(key).is_some() => return Ok(meaning(key)),
                Event::Resize(..) => self.shown.clear(),
                _ => {}
            }
        }
        Ok(None)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
        messages::release();
    }
}

fn restore() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(
            io::stdout(),
            ResetColor,
            cursor::Show,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}

fn meaning(key: KeyEvent) -> Option<Input> {
    let code = match key.code {
        _ if key.kind == KeyEventKind::Release => return None,
        KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
        code => code,
    };
    Some(match code {
        KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => Input::Quit,
        KeyCode::Left | KeyCode::Char('a') => Input::Left,
        KeyCode::Right | KeyCode::Char('d') => Input::Right,
        KeyCode::Up | KeyCode::Char('w') => Input::Up,
        KeyCode::Down | KeyCode::Char('s') => Input::Down,
        KeyCode::Enter | KeyCode::Char(' ') => Input::Confirm,
        KeyCode::Char('z' | '1') => Input::Beam(0),
        KeyCode::Char('x' | '2') => Input::Beam(1),
        KeyCode::Esc | KeyCode::Char('p') => Input::Pause,
        KeyCode::Char('q') => Input::Quit,
        _ => return None,
    })
}
