//! `rebuke play` at a real terminal.
#![cfg(unix)]

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use nix::pty::{Winsize, openpty};

use crate::support::Folder;

const GHOULS: &str = "play ua examples/encounters/ghouls.toml --seed 1";

/// The keyboard and the screen of a terminal that `rebuke` runs in.
struct Terminal {
    child: Child,
    keyboard: File,
    screen: Receiver<u8>,
}

impl Terminal {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let size = Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
        let pty = openpty(&size, None).unwrap();
        let end = || pty.slave.try_clone().unwrap();
        let mut command = folder.command(arguments);
        command.env("TERM", "xterm").env("NO_COLOR", "1");
        let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        let keyboard = File::from(pty.master);
        let output = std::io::BufReader::new(keyboard.try_clone().unwrap());
        let (sender, screen) = channel();
        std::thread::spawn(move || {
            output.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte))
        });
        Self { child, keyboard, screen }
    }

    /// Waits for `text` to be shown.
    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        let mut shown = Vec::new();
        while !shown.ends_with(text.as_bytes()) {
            let Ok(byte) = self.screen.recv_timeout(Duration::from_mins(1)) else {
                panic!("expected `{text}` in:\n{}", String::from_utf8_lossy(&shown));
            };
            shown.push(byte);
        }
        self
    }

    /// Types `keys` once `prompt` is shown.
    #[track_caller]
    fn at(&mut self, prompt: &str, keys: &str) -> &mut Self {
        self.sees(prompt).keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[test]
fn a_fight_is_played_with_real_dice() {
    let folder = Folder::with_examples();
    let mut terminal = Terminal::start(&folder, &format!("{GHOULS} --real-dice"));
    terminal.at("round 1> ", "tu\t\r");
    terminal.at("Ghoul 1, Turn DC 15: your d20? ", "21\r").sees("d20 cannot show 21");
    terminal.at("Ghoul 1, Turn DC 15: your d20? ", "12\r");
    terminal.at("Ghoul 2, Turn DC 15: your d20? ", "6\r");
    terminal.at("Ghoul 3, Turn DC 15: your d20? ", "16\r");
    terminal.at("[drive_off] ", "h\r").sees("2 ghouls frozen");
    terminal.at("round 1> ", "quit\r").sees("The fight is not saved.");
    terminal.at("round 1> ", "save fight.toml\r").sees("Saved fight.toml.");
    terminal.at("round 1> ", "quit\r");
    assert!(terminal.child.wait().unwrap().success());
    assert_eq!(folder.read("fight.toml").matches("conditions.frozen").count(), 2);
}

#[test]
fn an_action_can_be_called_off_and_a_mistake_costs_nothing() {
    let folder = Folder::with_examples();
    let mut terminal = Terminal::start(&folder, &format!("{GHOULS} --real-dice"));
    terminal.at("round 1> ", "turn\r");
    terminal.at("your d20? ", "12\r").at("Ghoul 2, Turn DC 15: your d20? ", "\x03");
    terminal.sees("error: cancelled").sees("nothing has changed");
    terminal.at("round 1> ", "trun\r").sees("did you mean `turn`?");
    terminal.at("round 1> ", "status\r").sees("4 attempts left");
    terminal.at("round 1> ", "\x04");
    assert!(terminal.child.wait().unwrap().success());
}

#[test]
fn tab_completes_the_name_of_a_newcomer() {
    let folder = Folder::with_examples();
    let mut terminal = Terminal::start(&folder, GHOULS);
    terminal.at("round 1> ", "add mummy\r").sees("joins the fight");
    terminal.at("round 1> ", "attack Mu\t\r").sees("Mummy: attacked");
    terminal.at("round 1> ", "quit\r").at("round 1> ", "quit\r");
    assert!(terminal.child.wait().unwrap().success());
}
