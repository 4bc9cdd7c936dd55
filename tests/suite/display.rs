//! A virtual screen, and what a user would see on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, ImageFormat, PropMode};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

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
    connection: RustConnection,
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

    /// Does to a window what a window manager does to minimise it, or to restore it.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub fn set_minimised(&self, window: u32, is_minimised: bool) {
        let x = &self.connection;
        let atom = |name: &[u8]| x.intern_atom(false, name).unwrap().reply().unwrap().atom;
        let (property, hidden) = (atom(b"_NET_WM_STATE"), atom(b"_NET_WM_STATE_HIDDEN"));
        let states: &[u32] = if is_minimised { &[hidden] } else { &[] };
        x.change_property32(PropMode::REPLACE, window, property, AtomEnum::ATOM, states)
            .unwrap();
        let request = if is_minimised {
            x.unmap_window(window)
        } else {
            x.map_window(window)
        };
        request.unwrap().check().unwrap();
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
