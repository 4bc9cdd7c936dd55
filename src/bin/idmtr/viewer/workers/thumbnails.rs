//! The browser's thumbnails. A thread with a device of its own draws them, so the window never
//! waits for one.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use egui::{Color32, ColorImage, TextureHandle, TextureOptions};
use foldhash::HashMap;
use idmtr::gpu::{Fusion, Gpu};
use idmtr::image::Size;
use idmtr::scene::{Scene, SceneAssets};
use idmtr::{Changes, Library};

use super::{Event, EventSender};
use crate::painter::Painter;
use crate::viewer::session::Session;

const SIDE: u32 = 144;
/// The time on the game's clock, by which most effects are under way.
const SECONDS: f64 = 1.0;
/// How many are kept; those that were seen longest ago go first.
const MOST_KEPT: usize = 600;

struct Thumbnail {
    texture: TextureHandle,
    is_current: bool,
    /// The frame in which it was last in sight.
    last_seen: u64,
}

#[derive(Default)]
pub struct Thumbnails {
    by_material: HashMap<String, Thumbnail>,
    /// The names that are in sight and missing, as last sent to the thread.
    requested: Vec<String>,
    /// The way to the thread, once one is needed.
    requests: Option<Sender<Vec<String>>>,
    frame: u64,
}

impl Thumbnails {
    pub fn get(&mut self, name: &str) -> Option<&TextureHandle> {
        let thumbnail = self.by_material.get_mut(name)?;
        thumbnail.last_seen = self.frame;
        Some(&thumbnail.texture)
    }

    /// Asks for those of `names` that are missing or out of date, and for no others any more.
    pub fn request(&mut self, names: &[&str], session: &Session) {
        self.frame += 1;
        let is_current = |name| self.by_material.get(name).is_some_and(|it| it.is_current);
        let missing: Vec<_> = names
            .iter()
            .filter(|&&name| !is_current(name))
            .map(|&name| name.to_owned())
            .collect();
        if missing != self.requested {
            let requests = self.requests.get_or_insert_with(|| start_thread(session));
            _ = requests.send(missing.clone());
            self.requested = missing;
        }
    }

    pub fn insert(&mut self, context: &egui::Context, name: String, picture: ColorImage) {
        self.requested.retain(|requested| *requested != name);
        let thumbnail = Thumbnail {
            texture: context.load_texture(&name, picture, TextureOptions::LINEAR),
            is_current: true,
            last_seen: self.frame,
        };
        self.by_material.insert(name, thumbnail);
        if self.by_material.len() > MOST_KEPT {
            self.drop_oldest();
        }
    }

    fn drop_oldest(&mut self) {
        let all = self.by_material.iter();
        if let Some((oldest, _)) = all.min_by_key(|(_, thumbnail)| thumbnail.last_seen) {
            self.by_material.remove(&oldest.clone());
        }
    }

    /// Marks thumbnails to be drawn again. They stay in sight until then.
    pub fn expire(&mut self, changes: &Changes) {
        let affects_all = !changes.assets.is_empty();
        for (name, thumbnail) in &mut self.by_material {
            if affects_all || changes.materials.binary_search(name).is_ok() {
                thumbnail.is_current = false;
            }
        }
    }
}

fn start_thread(session: &Session) -> Sender<Vec<String>> {
    let (requests, queue) = channel();
    let library = Arc::clone(&session.game.library);
    let sender = session.workers.sender.clone();
    std::thread::spawn(move || draw_requested(&library, &sender, &queue));
    requests
}

fn draw_requested(library: &Library, sender: &EventSender, requests: &Receiver<Vec<String>>) {
    let mut painter = match Gpu::headless() {
        Ok(gpu) => Painter::new(gpu, Fusion::Off),
        Err(error) => {
            sender.send(Event::Warning(format!(
                "Thumbnails cannot be drawn: {error}"
            )));
            return;
        }
    };
    while let Ok(request) = requests.recv() {
        let mut wanted = request.into_iter();
        loop {
            // Only the latest request counts: what has been scrolled past is no longer wanted.
            if let Some(latest) = requests.try_iter().last() {
                wanted = latest.into_iter();
            }
            let Some(material) = wanted.next() else {
                break;
            };
            let picture = draw(library, &mut painter, &material)
                .unwrap_or_else(|| ColorImage::filled([1, 1], Color32::BLACK));
            sender.send(Event::Thumbnail { material, picture });
            library.trim();
        }
    }
}

fn draw(library: &Library, painter: &mut Painter, material: &str) -> Option<ColorImage> {
    let mut scene = Scene::for_material(&library.material(material));
    scene.size = Size::new(SIDE, SIDE);
    scene.time = SECONDS;
    let assets = SceneAssets::load(&scene, library, Path::new("")).ok()?;
    let picture = painter.paint(&scene, &assets).ok()?.image;
    let size = [picture.width(), picture.height()];
    Some(ColorImage::from_rgba_premultiplied(size, picture.bytes()))
}
