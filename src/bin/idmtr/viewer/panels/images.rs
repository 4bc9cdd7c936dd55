//! One of the material's images: each step of its program, its channels and mip levels, and single texels.

use egui::{Color32, ColorImage, RichText, Sense, Slider, TextureHandle, Ui, vec2};
use idmtr::image::{Image, ImageError, Step, Texture};

use super::widgets::{WHOLE, card, named, section};
use crate::viewer::state::Workbench;
use crate::viewer::theme;
use crate::viewer::workers::Job;

type Steps = Result<Vec<Step>, ImageError>;

/// The state of this panel.
#[derive(Default)]
pub struct Inspector {
    /// The name of the image that is looked at.
    pub image: String,
    /// One channel alone, or all colours.
    channel: Option<usize>,
    level: usize,
    face: usize,
    /// The image whose steps have been asked for, and those once they have come.
    steps: Option<(String, Option<Steps>)>,
    /// The pictures on the GPU, by step; the texture is the last.
    uploaded: Vec<Option<TextureHandle>>,
}

impl Inspector {
    /// Drops what was made from files that may have changed.
    pub fn forget(&mut self) {
        (self.steps, self.uploaded) = (None, Vec::new());
    }

    pub fn take_steps(&mut self, name: String, steps: Result<Vec<Step>, ImageError>) {
        if name == self.image {
            (self.steps, self.uploaded) = (Some((name, Some(steps))), Vec::new());
        }
    }
}

fn picture(
    ui: &mut Ui,
    name: &str,
    image: &Image,
    channel: Option<usize>,
    uploaded: &mut Option<TextureHandle>,
) {
    /// A larger image is thinned out for display; the texel under the pointer is still the real one.
    const LARGEST: usize = 1024;
    let (width, height) = (image.width(), image.height());
    let handle = uploaded.get_or_insert_with(|| {
        let stride = width.max(height).div_ceil(LARGEST);
        let size = [width, height].map(|side| side.div_ceil(stride));
        let color = |texel @ [red, green, blue, _]: [u8; 4]| {
            channel.map_or(Color32::from_rgb(red, green, blue), |channel| {
                Color32::from_gray(texel[channel])
            })
        };
        let pixels = (0..size[0] * size[1])
            .map(|index| color(image.texel(index % size[0] * stride, index / size[0] * stride)))
            .collect();
        ui.ctx().load_texture(
            name,
            ColorImage::new(size, pixels),
            egui::TextureOptions {
                magnification: egui::TextureFilter::Nearest,
                ..egui::TextureOptions::LINEAR
            },
        )
    });
    let scale = (ui.available_width() / width as f32).min(190.0 / height as f32);
    let (rect, response) = ui.allocate_exact_size(
        (vec2(width as f32, height as f32) * scale).max(vec2(12.0, 12.0)),
        Sense::hover(),
    );
    ui.painter().image(handle.id(), rect, WHOLE, Color32::WHITE);
    let texel = named(response, &format!("Picture of {name}"))
        .hover_pos()
        .map_or(String::new(), |at| {
            let share = (at - rect.min) / rect.size();
            let (x, y) = (
                ((share.x * width as f32) as usize).min(width - 1),
                ((share.y * height as f32) as usize).min(height - 1),
            );
            format!("   ({x}, {y}) = {:?}", image.texel(x, y))
        });
    ui.label(
        RichText::new(format!("{width}x{height}{texel}"))
            .monospace()
            .weak(),
    );
}

fn texture(ui: &mut Ui, inspector: &mut Inspector, texture: &Texture, slot: usize) {
    section(ui, "As the GPU samples it");
    card(ui, |ui| {
        let before = (inspector.face, inspector.level);
        (inspector.face, inspector.level) = (
            before.0.min(texture.faces.len() - 1),
            before.1.min(texture.faces[0].len() - 1),
        );
        if texture.is_cube() {
            ui.horizontal(|ui| {
                (0..)
                    .zip(["+X", "-X", "+Y", "-Y", "+Z", "-Z"])
                    .for_each(|(face, name)| {
                        _ = ui.selectable_value(&mut inspector.face, face, name)
                    })
            });
        }
        ui.add(Slider::new(&mut inspector.level, 0..=texture.faces[0].len() - 1).text("Mip level"));
        if before != (inspector.face, inspector.level) {
            inspector.uploaded[slot] = None;
        }
        picture(
            ui,
            "the texture",
            &texture.faces[inspector.face][inspector.level],
            inspector.channel,
            &mut inspector.uploaded[slot],
        );
        ui.label(
            RichText::new(format!(
                "{}, {}{}",
                texture.wrap,
                texture.filter,
                if texture.has_bump_layout {
                    "; a bump image, so x is in alpha"
                } else {
                    ""
                }
            ))
            .small()
            .weak(),
        );
        for file in texture.files.iter().filter(|_| slot == 0) {
            ui.label(RichText::new(file.origin.to_string()).small().weak());
        }
    });
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let Some(shown) = bench.shown().cloned() else {
        return;
    };
    let material = &shown.material.material;
    let textures = shown
        .material
        .stages
        .iter()
        .flat_map(|stage| stage.texture.iter().chain(stage.maps.iter().flatten()));
    let images: Vec<_> = material
        .images()
        .zip(textures.map(Some).chain([None]))
        .collect();
    let inspector = &mut bench.inspector;
    let Some(&(image, loaded)) = images
        .iter()
        .find(|(image, _)| *image.name == inspector.image)
        .or(images.first())
    else {
        return drop(ui.weak("This material has no images."));
    };
    let before = (inspector.channel, image.name.to_string());
    inspector.image.clone_from(&before.1);
    for (index, (other, _)) in images.iter().enumerate().filter(|&(index, (other, _))| {
        images[..index]
            .iter()
            .all(|(earlier, _)| earlier.name != other.name)
    }) {
        if ui
            .push_id(index, |ui| {
                ui.add(egui::Button::selectable(other.name == image.name, &*other.name).truncate())
            })
            .inner
            .clicked()
        {
            inspector.image = other.name.to_string();
        }
    }
    ui.separator();
    ui.horizontal(|ui| {
        [None, Some(0), Some(1), Some(2), Some(3)]
            .into_iter()
            .zip(["RGB", "R", "G", "B", "A"])
            .for_each(|(channel, name)| {
                _ = ui.selectable_value(&mut inspector.channel, channel, name)
            })
    });
    if before.0 != inspector.channel {
        inspector.uploaded.clear();
    }
    // A cube, a built-in image and one from `dds/` have no steps to show.
    let is_stored = loaded.is_some_and(|texture| {
        texture
            .files
            .iter()
            .any(|file| crate::game::has_extension(&file.origin.path, &["dds"]))
    });
    let has_steps = image.cube.is_none()
        && !is_stored
        && idmtr::image::builtin(&image.name, bench.game.library.dialect()).is_none();
    if inspector
        .steps
        .as_ref()
        .is_none_or(|(name, _)| **name != *image.name)
    {
        (inspector.steps, inspector.uploaded) = (Some((image.name.to_string(), None)), Vec::new());
        has_steps.then(|| bench.workers.ask(Job::Steps(image.name.to_string())));
    }
    let steps = match inspector
        .steps
        .as_ref()
        .and_then(|(_, steps)| steps.as_ref())
    {
        Some(Err(error)) => {
            return drop(ui.colored_label(
                theme::of(idmtr::diagnostic::Severity::Error),
                error.to_string(),
            ));
        }
        Some(Ok(steps)) => &steps[..],
        None => &[],
    };
    let count = steps.len();
    inspector.uploaded.resize(count + 1, None);
    for (step, uploaded) in steps.iter().zip(&mut inspector.uploaded) {
        card(ui, |ui| {
            ui.colored_label(
                if step.file.is_some() {
                    theme::TEXT
                } else {
                    theme::VIOLET
                },
                &step.text,
            );
            picture(ui, &step.text, &step.image, inspector.channel, uploaded);
            if let Some(file) = &step.file {
                ui.label(
                    RichText::new(format!("{} ({})", file.origin, file.sizes()))
                        .small()
                        .weak(),
                );
            }
        });
    }
    loaded
        .into_iter()
        .for_each(|loaded| texture(ui, inspector, loaded, count));
}
