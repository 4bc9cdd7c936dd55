//! What the tests share: games in memory and on disk, the command, and one GPU device.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use idmtr::Library;
use idmtr::files::{Layers, Memory};
use idmtr::gpu::{Canvas, Formats, Fusion, Gpu, Renderer, wgpu};
use idmtr::image::Image;
use idmtr::scene::{Scene, SceneAssets};
use idmtr::{Dialect, Options};
use serde_json::Value;

/// How long [`eventually`] waits. It only ends a test that has failed.
const PATIENCE: Duration = Duration::from_secs(60);
/// The failures that [`assert_none`] prints.
const LISTED_FAILURES: usize = 30;

/// At most `percent` of a picture's pixels may be off by more than `levels` in some channel.
struct Tolerance {
    levels: u8,
    percent: f64,
}

/// What `tests/conformance/README.md` allows.
#[rustfmt::skip]
const TOLERANCES: [Tolerance; 3] = [
    Tolerance { levels: 2, percent: 15.0 },
    Tolerance { levels: 4, percent: 2.0 },
    Tolerance { levels: 16, percent: 0.5 },
];

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn conformance(path: &str) -> PathBuf {
    repository("tests/conformance").join(path)
}

/// A folder of other people's files, which an environment variable names.
pub fn outside(variable: &str) -> PathBuf {
    std::env::var_os(variable)
        .unwrap_or_else(|| panic!("set {variable}; see CONTRIBUTING.md"))
        .into()
}

/// Every file below a folder with this extension, in order.
pub fn files_below(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let has_extension = |path: &PathBuf| {
        let found = path.extension();
        found.is_some_and(|found| found.eq_ignore_ascii_case(extension))
    };
    walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(has_extension)
        .collect()
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    match list.as_array() {
        Some(items) => items,
        None => panic!("expected a list, found {list}"),
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    match value.as_str() {
        Some(text) => text,
        None => panic!("expected text, found {value}"),
    }
}

pub fn options(dialect: Dialect) -> Options {
    Options::default().with_dialect(dialect)
}

/// A game of one `.mtr` file, over the gallery.
pub fn game(dialect: Dialect, materials: &str) -> Library {
    let own = Memory::from_iter([("materials/a.mtr", materials)]);
    let files = Layers::default().over(own).over(idmtr::files::builtin());
    Library::new(files, options(dialect))
}

/// The same, with the studio and whatever else a preview supplies.
pub fn game_with_studio(materials: &str) -> Library {
    let own = Memory::from_iter([("materials/a.mtr", materials)]);
    let files = Layers::default().over(own).over(idmtr::files::builtin());
    Library::new(files, options(Dialect::Doom3).with_supply_missing(true))
}

pub fn write(folder: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

/// A temporary folder with these files. Its name has a space and a letter that is not ASCII.
pub fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::Builder::new()
        .prefix("my möd ")
        .tempdir()
        .unwrap();
    for (path, bytes) in files {
        write(folder.path(), path, bytes);
    }
    folder
}

/// An image file of one colour.
pub fn encoded(size: [u32; 2], color: [u8; 4], format: image::ImageFormat) -> Vec<u8> {
    let [width, height] = size;
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(width, height, image::Rgba(color))
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}

pub fn tga(color: [u8; 4]) -> Vec<u8> {
    encoded([8, 8], color, image::ImageFormat::Tga)
}

pub fn picture(path: &Path) -> Image {
    let decoded = image::open(path)
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        .into_rgba8();
    Image::from_rgba(decoded.width(), decoded.height(), &decoded).unwrap()
}

pub fn idmtr(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_idmtr"));
    command.args(arguments).current_dir(std::env::temp_dir());
    command
}

/// Runs a command that has to succeed, and returns what it printed.
pub fn run(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}\n{stdout}{stderr}");
    stdout.into_owned()
}

/// Waits for something that another thread or process brings about.
#[track_caller]
pub fn eventually<T: std::fmt::Debug>(mut look: impl FnMut() -> T, is_right: impl Fn(&T) -> bool) {
    let start = Instant::now();
    loop {
        let seen = look();
        if is_right(&seen) {
            return;
        }
        assert!(start.elapsed() < PATIENCE, "it stayed {seen:?}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Another device of the same adapter.
pub fn device_with(features: wgpu::Features, limits: wgpu::Limits) -> Gpu {
    let wanted = wgpu::DeviceDescriptor {
        required_features: features,
        required_limits: limits,
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(GPU.adapter.request_device(&wanted)).unwrap();
    Gpu {
        device,
        queue,
        ..GPU.clone()
    }
}

pub fn renderer(gpu: &Gpu, fusion: Fusion) -> Renderer {
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, Formats::default());
    renderer.fusion = fusion;
    renderer
}

pub fn draw(
    gpu: &Gpu,
    renderer: &mut Renderer,
    library: &Library,
    scene: &Scene,
    folder: &Path,
) -> Image {
    let frame = SceneAssets::load(scene, library, folder)
        .unwrap()
        .frame(scene);
    let canvas = Canvas::new(&gpu.device, scene.size, renderer.formats()).unwrap();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    renderer.draw(&mut encoder, &canvas.target(), &frame);
    canvas.read(&gpu.device, &gpu.queue, encoder).unwrap()
}

/// For each pixel, the greatest difference in red, green or blue.
fn differences<'a>(a: &'a Image, b: &'a Image) -> impl Iterator<Item = u8> + 'a {
    assert_eq!(a.size(), b.size());
    let pixels = a.bytes().chunks(4).zip(b.bytes().chunks(4));
    pixels.map(|(a, b)| {
        (0..3)
            .map(|channel| a[channel].abs_diff(b[channel]))
            .fold(0, u8::max)
    })
}

pub fn greatest_difference(a: &Image, b: &Image) -> u8 {
    differences(a, b).fold(0, u8::max)
}

/// The percentage of pixels that differ by more than `step`.
pub fn share_over(step: u8, a: &Image, b: &Image) -> f64 {
    let count = differences(a, b)
        .filter(|&difference| difference > step)
        .count();
    100.0 * count as f64 / a.size().area() as f64
}

/// How two pictures differ, if it is by more than `tests/conformance/README.md` allows.
pub fn mismatch(expected: &Image, actual: &Image) -> Option<String> {
    let percent_over = |levels| share_over(levels, expected, actual);
    let mut tolerances = TOLERANCES.iter();
    if tolerances.all(|allowed| percent_over(allowed.levels) <= allowed.percent) {
        return None;
    }
    let shares = TOLERANCES.map(|allowed| percent_over(allowed.levels));
    Some(format!("{shares:.2?} % over 2, 4 and 16"))
}

#[track_caller]
pub fn assert_none(failures: impl IntoIterator<Item = String>) {
    let failures: Vec<_> = failures.into_iter().collect();
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures[..failures.len().min(LISTED_FAILURES)].join("\n")
    );
}

/// What a command did.
#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    /// Its standard output, then its standard error.
    pub text: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let printed = [output.stdout, output.stderr].concat();
        Self {
            status: output.status.code().unwrap_or(-1),
            text: String::from_utf8_lossy(&printed).into_owned(),
        }
    }

    /// Asserts the exit status, and that each of `parts` was printed.
    #[track_caller]
    pub fn is(self, status: i32, parts: &[&str]) -> Self {
        let has_all = parts.iter().all(|part| self.text.contains(part));
        assert!(
            self.status == status && has_all,
            "wanted {status} and {parts:?}, got {}:\n{}",
            self.status,
            self.text
        );
        self
    }

    #[track_caller]
    pub fn lacks(self, part: &str) -> Self {
        assert!(!self.text.contains(part), "{part:?} is in:\n{}", self.text);
        self
    }
}

/// Runs `idmtr` in a folder, with the words of `line`.
pub fn run_in(folder: impl AsRef<Path>, line: &str) -> Outcome {
    Outcome::of(idmtr(line.split(' ')).current_dir(&folder))
}

/// The codes that `check` reports for a game, each after its severity.
pub fn codes(folder: impl AsRef<Path>, arguments: &str) -> Vec<String> {
    let line = format!("check {arguments} --format json");
    let output = idmtr(line.split(' '))
        .current_dir(&folder)
        .output()
        .unwrap();
    let findings = json_lines(&String::from_utf8_lossy(&output.stdout));
    findings
        .iter()
        .map(|finding| format!("{} {}", text(&finding["severity"]), text(&finding["code"])))
        .collect()
}

/// A `.pk4` whose files are stored as they are.
pub fn pk4(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (path, contents) in files {
        let (mut entry, settings) = archive.new_file(*path).start().unwrap();
        let mut writer = settings.wrap(&mut entry);
        std::io::Write::write_all(&mut writer, contents).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}
