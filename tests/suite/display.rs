//! A virtual screen, and what a user would see on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

/// A process that ends with its owner.
pub struct Process(pub Child);

impl Process {
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        match command.spawn() {
            Ok(child) => Self(child),
            Err(error) => panic!("{command:?} cannot be started: {error}"),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Display {
    name: String,
    pub connection: RustConnection,
    /// Where windows keep their settings and save their files.
    pub home: tempfile::TempDir,
    _server: Process,
}

impl Display {
    /// A point of the window's picture, in its first layout, that every shape covers.
    pub const SUBJECT: [i16; 2] = [600, 270];

    pub fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        // It takes a free number, and prints that once it is ready.
        xvfb.args(["-displayfd", "1"]);
        xvfb.args(["-nolisten", "tcp"]);
        xvfb.args(["-screen", "0", "1280x720x24"]);
        let mut server = Process::start(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut number = String::new();
        let mut output = BufReader::new(server.0.stdout.as_mut().unwrap());
        output.read_line(&mut number).unwrap();
        let name = format!(":{}", number.trim());
        let (connection, _) = x11rb::connect(Some(&name)).unwrap();
        Self {
            connection,
            name,
            home: tempfile::tempdir().unwrap(),
            _server: server,
        }
    }

    /// Makes a command use this screen.
    pub fn host<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let home = self.home.path();
        command
            .env("DISPLAY", &self.name)
            .env_remove("WAYLAND_DISPLAY")
            .env("XDG_CONFIG_HOME", home)
            .current_dir(home)
    }

    pub fn pixel(&self, [x, y]: [i16; 2]) -> [u8; 3] {
        let root = self.connection.setup().roots[0].root;
        let all_planes = u32::MAX;
        let request =
            self.connection
                .get_image(ImageFormat::Z_PIXMAP, root, x, y, 1, 1, all_planes);
        let [blue, green, red, _] = request.unwrap().reply().unwrap().data[..] else {
            panic!("a pixel has four bytes");
        };
        [red, green, blue]
    }
}
