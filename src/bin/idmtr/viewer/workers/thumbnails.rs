//! The browser's thumbnails. A thread with a device of its own draws them, so the window never
//! waits for one.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use egui::{Color32, ColorImage, TextureHandle, TextureOptions};
use foldhash::HashMap;
use idmtr::gpu::{Fusion, Gpu};
use idmtr::image::Size;
use idmtr::library::LoadId;

use idmtr::{Changes, Library};

use super::{Event, EventSender};
use crate::painter::Painter;
use crate::thumbnail::{Badge, Sitting};
use crate::viewer::session::Session;

/// Sides are multiples of this many pixels, so that dragging a size draws few anew.
const SIDE_STEP: u32 = 64;
/// How many are kept beyond those in sight; those that were seen longest ago go first.
const MOST_KEPT: usize = 600;

/// The materials that the thread is to draw, in this order.
struct Request {
    materials: Vec<String>,
    /// The longer side of each, in pixels.
    side: u32,
    /// How many saves the window had seen by then.
    saves: u64,
}

/// The thread's answer for one material.
pub struct DrawnThumbnail {
    material: String,
    picture: ColorImage,
    badge: Option<Badge>,
    /// The loaded materials and lights of its scene, or `None` if any save may change it.
    made_from: Option<Vec<LoadId>>,
    /// As in the request.
    side: u32,
    /// As in the request.
    saves: u64,
}

pub struct Thumbnail {
    pub texture: TextureHandle,
    pub badge: Option<Badge>,
    made_from: Option<Vec<LoadId>>,
    side: u32,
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
    requests: Option<Sender<Request>>,
    frame: u64,
    saves: u64,
}

impl Thumbnails {
    pub fn get(&mut self, name: &str) -> Option<&Thumbnail> {
        let thumbnail = self.by_material.get_mut(name)?;
        thumbnail.last_seen = self.frame;
        Some(thumbnail)
    }

    /// Asks for those of `names` that are missing, out of date or smaller than `pixels`, and for no
    /// others any more.
    pub fn request(&mut self, names: &[&str], pixels: f32, session: &Session) {
        self.frame += 1;
        let side = (pixels as u32).max(1).next_multiple_of(SIDE_STEP);
        let is_current = |name| {
            let known = self.by_material.get(name);
            known.is_some_and(|it| it.is_current && it.side >= side)
        };
        let missing: Vec<_> = names
            .iter()
            .filter(|&&name| !is_current(name))
            .map(|&name| name.to_owned())
            .collect();
        if missing != self.requested {
            let requests = self.requests.get_or_insert_with(|| start_thread(session));
            _ = requests.send(Request {
                materials: missing.clone(),
                side,
                saves: self.saves,
            });
            self.requested = missing;
        }
    }

    pub fn insert(&mut self, context: &egui::Context, drawn: DrawnThumbnail) {
        let name = drawn.material;
        self.requested.retain(|requested| *requested != name);
        let thumbnail = Thumbnail {
            texture: context.load_texture(&name, drawn.picture, TextureOptions::LINEAR),
            badge: drawn.badge,
            made_from: drawn.made_from,
            side: drawn.side,
            // A save that came while it was being drawn may have affected it.
            is_current: drawn.saves == self.saves,
            last_seen: self.frame,
        };
        self.by_material.insert(name, thumbnail);
        if self.by_material.len() > MOST_KEPT {
            self.drop_oldest();
        }
    }

    fn drop_oldest(&mut self) {
        let all = self.by_material.iter();
        let out_of_sight = all.filter(|(_, thumbnail)| thumbnail.last_seen + 1 < self.frame);
        if let Some((oldest, _)) = out_of_sight.min_by_key(|(_, thumbnail)| thumbnail.last_seen) {
            self.by_material.remove(&oldest.clone());
        }
    }

    /// Marks the thumbnails that a save affects to be drawn again. They stay in sight until then.
    pub fn expire(&mut self, changes: &Changes) {
        self.saves += 1;
        for thumbnail in self.by_material.values_mut() {
            let ids = thumbnail.made_from.as_ref();
            if ids.is_none_or(|ids| ids.iter().any(|id| changes.affects(id))) {
                thumbnail.is_current = false;
            }
        }
    }
}

fn start_thread(session: &Session) -> Sender<Request> {
    let (requests, queue) = channel();
    let library = Arc::clone(&session.game.library);
    let sender = session.workers.sender.clone();
    std::thread::spawn(move || draw_requested(&library, &sender, &queue));
    requests
}

fn draw_requested(library: &Library, sender: &EventSender, requests: &Receiver<Request>) {
    let mut painter = match Gpu::headless() {
        Ok(gpu) => Painter::new(gpu, Fusion::Off),
        Err(error) => {
            sender.send(Event::Warning(format!(
                "Thumbnails cannot be drawn: {error}"
            )));
            return;
        }
    };
    while let Ok(mut request) = requests.recv() {
        loop {
            // Only the latest request counts: what has been scrolled past is no longer wanted.
            request = requests.try_iter().last().unwrap_or(request);
            if request.materials.is_empty() {
                break;
            }
            let material = request.materials.remove(0);
            let drawn = draw(library, &mut painter, material, &request);
            sender.send(Event::Thumbnail(drawn));
            library.trim();
        }
    }
}

/// One that cannot be drawn is black.
fn draw(
    library: &Library,
    painter: &mut Painter,
    material: String,
    request: &Request,
) -> DrawnThumbnail {
    let mut drawn = DrawnThumbnail {
        material,
        picture: ColorImage::filled([1, 1], Color32::BLACK),
        badge: None,
        made_from: None,
        side: request.side,
        saves: request.saves,
    };
    let room = Size::new(request.side, request.side);
    let sitting = Sitting::of(library, &drawn.material, true);
    if let Ok(thumbnail) = sitting.and_then(|sitting| sitting.draw(library, painter, room)) {
        let image = thumbnail.image;
        let size = [image.width(), image.height()];
        drawn.picture = ColorImage::from_rgba_premultiplied(size, image.bytes());
        drawn.badge = thumbnail.badge;
        drawn.made_from = thumbnail.made_from;
    }
    drawn
}
