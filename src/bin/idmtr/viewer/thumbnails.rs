//! The browser's thumbnails. A thread with a device of its own draws them, so the window never waits for one.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use egui::{ColorImage, TextureHandle};
use foldhash::HashMap;
use idmtr::Library;
use idmtr::gpu::{Fusion, Gpu};
use idmtr::scene::{Scene, SceneAssets};

use super::workers::{Mailbox, News};
use crate::commands::painter::Painter;

const SIDE: u32 = 144;
/// How many are kept; those that were seen longest ago go first.
const KEPT: usize = 600;

struct Thumbnail {
    texture: TextureHandle,
    is_current: bool,
    seen: u64,
}

#[derive(Default)]
pub struct Thumbnails {
    known: HashMap<String, Thumbnail>,
    /// The names that are in sight and missing, as last sent to the thread.
    asked: Vec<String>,
    thread: Option<Sender<Vec<String>>>,
    frame: u64,
}

fn draw_all(library: &Library, mailbox: &Mailbox, wishes: &Receiver<Vec<String>>) {
    let mut painter = match Gpu::headless() {
        Ok(gpu) => Painter::new(gpu, Fusion::Off),
        Err(error) => {
            return mailbox.send(News::Notice(format!("Thumbnails cannot be drawn: {error}")));
        }
    };
    let mut wanted = Vec::<String>::new();
    loop {
        // Only the latest wish counts: what has been scrolled past is no longer wanted.
        wanted = wishes.try_iter().last().unwrap_or(wanted);
        let Some(name) = wanted.pop() else {
            let Ok(wish) = wishes.recv() else { return };
            wanted = wish;
            continue;
        };
        let scene = Scene {
            size: [SIDE; 2].into(),
            time: 1.0,
            ..Scene::for_material(&library.material(&name))
        };
        let picture = SceneAssets::load(&scene, library, Path::new(""))
            .ok()
            .and_then(|assets| painter.paint(&scene, &assets).ok());
        let image = picture.map_or_else(
            || ColorImage::filled([1, 1], egui::Color32::BLACK),
            |(picture, _)| ColorImage::from_rgba_premultiplied([SIDE as usize; 2], picture.bytes()),
        );
        mailbox.send(News::Thumbnail(name, image));
        library.trim();
    }
}

impl Thumbnails {
    pub fn get(&mut self, name: &str) -> Option<&TextureHandle> {
        let known = self.known.get_mut(name)?;
        known.seen = self.frame;
        Some(&known.texture)
    }

    /// Asks for those of `names` that are missing or out of date.
    pub fn want<'a>(
        &mut self,
        names: impl Iterator<Item = &'a str>,
        library: &Arc<Library>,
        mailbox: Mailbox,
    ) {
        self.frame += 1;
        let missing: Vec<_> = names
            .filter(|name| self.known.get(*name).is_none_or(|known| !known.is_current))
            .map(str::to_owned)
            .collect();
        if missing != self.asked {
            let thread = self.thread.get_or_insert_with(|| {
                let ((sender, wishes), library) = (channel(), Arc::clone(library));
                std::thread::spawn(move || draw_all(&library, &mailbox, &wishes));
                sender
            });
            _ = thread.send(missing.iter().rev().cloned().collect());
            self.asked = missing;
        }
    }

    pub fn insert(&mut self, context: &egui::Context, name: String, image: ColorImage) {
        self.asked.retain(|asked| *asked != name);
        let texture = context.load_texture(&name, image, egui::TextureOptions::LINEAR);
        self.known.insert(
            name,
            Thumbnail {
                texture,
                is_current: true,
                seen: self.frame,
            },
        );
        if self.known.len() > KEPT
            && let Some(oldest) = self
                .known
                .iter()
                .min_by_key(|(_, known)| known.seen)
                .map(|(name, _)| name.clone())
        {
            self.known.remove(&oldest);
        }
    }

    /// Marks thumbnails to be drawn again. They stay in sight until then.
    pub fn expire(&mut self, changes: &idmtr::Changes) {
        let affects_all =
            !changes.images.is_empty() || !changes.programs.is_empty() || !changes.media.is_empty();
        self.known.iter_mut().for_each(|(name, known)| {
            known.is_current &= !affects_all && changes.materials.binary_search(name).is_err()
        });
    }
}
