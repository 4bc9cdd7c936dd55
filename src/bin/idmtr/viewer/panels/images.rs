//! One of the material's images: each step of its program, its channels and mip levels, and single
//! texels.

use std::collections::{BTreeSet, HashSet};

use egui::{
    Button, Color32, ColorImage, Label, Modal, Response, RichText, Sense, Slider, TextureFilter,
    TextureHandle, TextureOptions, Ui, Vec2, vec2,
};
use idmtr::Dialect;
use idmtr::check::image_meaning;
use idmtr::diagnostic::Severity;
use idmtr::image::{Image, ImageError, Step, Texture};
use idmtr::material::ImageRef;

use super::widgets::{WHOLE_IMAGE, card, footnote, named, section};
use crate::game::has_extension;
use crate::viewer::session::Session;
use crate::viewer::theme;
use crate::viewer::workers::{Job, Loaded};

/// What is shown of each texel.
#[derive(Clone, Copy, Default, PartialEq)]
enum Channels {
    #[default]
    Rgb,
    Red,
    Green,
    Blue,
    Alpha,
}

impl Channels {
    fn color_of(self, [red, green, blue, alpha]: [u8; 4]) -> Color32 {
        match self {
            Self::Rgb => Color32::from_rgb(red, green, blue),
            Self::Red => Color32::from_gray(red),
            Self::Green => Color32::from_gray(green),
            Self::Blue => Color32::from_gray(blue),
            Self::Alpha => Color32::from_gray(alpha),
        }
    }
}

/// An image's copy on the GPU, once it has been shown.
type Upload = Option<TextureHandle>;

/// What has been worked out about one image.
struct Inspected {
    name: String,
    /// Empty until the loader has answered, and for an image that has no steps.
    steps: Result<Vec<Step>, ImageError>,
    step_uploads: Vec<Upload>,
    texture_upload: Upload,
}

impl Inspected {
    fn new(name: &str, steps: Result<Vec<Step>, ImageError>) -> Self {
        Self {
            name: name.to_owned(),
            steps,
            step_uploads: Vec::new(),
            texture_upload: None,
        }
    }
}

/// Which image of a texture is shown.
#[derive(Clone, Copy, Default, PartialEq)]
struct Subresource {
    face: usize,
    mip_level: usize,
}

#[derive(Default)]
pub struct ImageInspector {
    /// The name of the image that is looked at.
    pub image: String,
    channels: Channels,
    subresource: Subresource,
    inspected: Option<Inspected>,
}

/// An image that a material names, with the texture that was loaded for it.
struct MaterialImage<'a> {
    reference: &'a ImageRef,
    texture: Option<&'a Texture>,
}

impl MaterialImage<'_> {
    /// A cube, a built-in image and one from `dds/` have no steps to show.
    fn has_steps(&self, dialect: Dialect) -> bool {
        let mut files = self.texture.into_iter().flat_map(|texture| &texture.files);
        self.reference.cube.is_none()
            && !files.any(|file| has_extension(&file.origin.path, &["dds"]))
            && idmtr::image::builtin(&self.reference.name, dialect).is_none()
    }
}

/// The texture of an image that is one of a light's ambient cubes.
fn ambient_cube<'a>(loaded: &'a Loaded, image: &ImageRef) -> Option<&'a Texture> {
    let material = loaded.compiled();
    let light = loaded.assets.light(&material.name)?;
    if material.ambient_diffuse.as_ref() == Some(image) {
        light.ambient_diffuse.as_deref()
    } else if material.ambient_specular.as_ref() == Some(image) {
        light.ambient_specular.as_deref()
    } else {
        None
    }
}

/// Each use of an image in a material.
fn image_uses(loaded: &Loaded) -> impl Iterator<Item = MaterialImage<'_>> {
    let material = &loaded.material;
    let stages = material.stages.iter();
    let mut textures =
        stages.flat_map(|stage| stage.texture.iter().chain(stage.maps.iter().flatten()));
    material.material.images().map(move |reference| {
        let texture = match textures.next() {
            Some(texture) => Some(&**texture),
            None => ambient_cube(loaded, reference),
        };
        MaterialImage { reference, texture }
    })
}

/// The images of a material, each name once.
fn images_of(loaded: &Loaded) -> Vec<MaterialImage<'_>> {
    let mut seen = HashSet::new();
    image_uses(loaded)
        .filter(|image| seen.insert(&image.reference.name))
        .collect()
}

/// The ways in which a material reads the image of this name.
fn meanings(loaded: &Loaded, name: &str, dialect: Dialect) -> BTreeSet<String> {
    let uses = image_uses(loaded).filter(|image| &*image.reference.name == name);
    let meaning = |image: MaterialImage<'_>| {
        let is_rmao = image.texture.is_some_and(Texture::is_rmao);
        image_meaning(loaded.compiled(), image.reference, dialect, is_rmao)
    };
    uses.map(meaning).collect()
}

impl ImageInspector {
    /// Drops what was made from files that may have changed.
    pub fn forget(&mut self) {
        self.inspected = None;
    }

    pub fn accept_steps(&mut self, image: &str, steps: Result<Vec<Step>, ImageError>) {
        if image == self.image {
            self.inspected = Some(Inspected::new(image, steps));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, loaded: &Loaded, session: &Session) {
        let images = images_of(loaded);
        let chosen = images
            .iter()
            .find(|image| *image.reference.name == self.image);
        let Some(image) = chosen.or(images.first()) else {
            ui.weak("This material has no images.");
            return;
        };
        let name = &*image.reference.name;
        name.clone_into(&mut self.image);
        self.choose_image(ui, &images);
        ui.separator();
        for meaning in meanings(loaded, name, session.library().dialect()) {
            ui.label(format!("Read as {meaning}."));
        }
        self.choose_channels(ui);

        self.inspected.take_if(|inspected| inspected.name != name);
        if self.inspected.is_none() && image.has_steps(session.library().dialect()) {
            session.workers.ask(Job::ImageSteps(name.to_owned()));
        }
        let without_steps = || Inspected::new(name, Ok(Vec::new()));
        let inspected = self.inspected.get_or_insert_with(without_steps);
        let steps = match &inspected.steps {
            Ok(steps) => steps,
            Err(error) => {
                ui.colored_label(theme::of(Severity::Error), error.to_string());
                return;
            }
        };
        inspected.step_uploads.resize(steps.len(), None);
        for (step, upload) in steps.iter().zip(&mut inspected.step_uploads) {
            card(ui, |ui| show_step(ui, step, self.channels, upload));
        }

        let Some(texture) = image.texture else {
            return;
        };
        section(ui, "As the GPU samples it");
        card(ui, |ui| {
            let upload = &mut inspected.texture_upload;
            show_texture(ui, texture, &mut self.subresource, self.channels, upload);
            // Steps name their own files.
            if steps.is_empty() {
                for file in &texture.files {
                    footnote(ui, file.origin.to_string());
                }
            }
        });
    }

    fn choose_image(&mut self, ui: &mut Ui, images: &[MaterialImage<'_>]) {
        let current = self.image.clone();
        for image in images {
            let name = &*image.reference.name;
            if ui
                .add(Button::selectable(name == current, name).truncate())
                .clicked()
            {
                name.clone_into(&mut self.image);
            }
        }
    }

    fn choose_channels(&mut self, ui: &mut Ui) {
        let before = self.channels;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.channels, Channels::Rgb, "RGB");
            ui.selectable_value(&mut self.channels, Channels::Red, "R");
            ui.selectable_value(&mut self.channels, Channels::Green, "G");
            ui.selectable_value(&mut self.channels, Channels::Blue, "B");
            ui.selectable_value(&mut self.channels, Channels::Alpha, "A");
        });
        if self.channels != before
            && let Some(inspected) = &mut self.inspected
        {
            inspected.step_uploads.clear();
            inspected.texture_upload = None;
        }
    }
}

fn show_step(ui: &mut Ui, step: &Step, channels: Channels, upload: &mut Upload) {
    let color = match step.file {
        Some(_) => theme::TEXT,
        None => theme::VIOLET,
    };
    ui.colored_label(color, &step.text);
    show_image(ui, &step.text, &step.image, channels, upload);
    if let Some(file) = &step.file {
        footnote(ui, format!("{} ({})", file.origin, file.sizes()));
    }
}

fn show_texture(
    ui: &mut Ui,
    texture: &Texture,
    shown: &mut Subresource,
    channels: Channels,
    upload: &mut Upload,
) {
    const FACES: [&str; 6] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];

    let before = *shown;
    let last_level = texture.faces[0].len() - 1;
    shown.face = shown.face.min(texture.faces.len() - 1);
    shown.mip_level = shown.mip_level.min(last_level);
    if texture.is_cube() {
        ui.horizontal(|ui| {
            for (face, name) in FACES.into_iter().enumerate() {
                ui.selectable_value(&mut shown.face, face, name);
            }
        });
    }
    ui.add(Slider::new(&mut shown.mip_level, 0..=last_level).text("Mip level"));
    if *shown != before {
        *upload = None;
    }

    let image = &texture.faces[shown.face][shown.mip_level];
    show_image(ui, "the texture", image, channels, upload);
    let mut sampling = format!("{}, {}", texture.wrap, texture.filter);
    if texture.has_bump_layout {
        sampling += "; a bump image, so x is in alpha";
    }
    if texture.is_two_channel_normal() {
        sampling += "; a bump image, so only red and green are kept";
    }
    if let Some(border) = texture.border() {
        sampling += &format!("; texels outside it are {border:?}");
    }
    footnote(ui, sampling);
}

fn upload_image(ui: &Ui, name: &str, image: &Image, channels: Channels) -> TextureHandle {
    /// A larger image is thinned out for display. The texel under the pointer is the real one.
    const LONGEST_SIDE: usize = 1024;

    let stride = image.width().max(image.height()).div_ceil(LONGEST_SIDE);
    let width = image.width().div_ceil(stride);
    let height = image.height().div_ceil(stride);
    let mut pixels = Vec::with_capacity(width * height);
    for y in 0..height {
        for x in 0..width {
            pixels.push(channels.color_of(image.texel(x * stride, y * stride)));
        }
    }
    let options = TextureOptions {
        magnification: TextureFilter::Nearest,
        ..TextureOptions::LINEAR
    };
    let thinned = ColorImage::new([width, height], pixels);
    ui.ctx().load_texture(name, thinned, options)
}

/// An image as wide as the panel. A click shows it as large as the window.
fn show_image(ui: &mut Ui, name: &str, image: &Image, channels: Channels, upload: &mut Upload) {
    const TALLEST: f32 = 300.0;
    /// The share of the window that an enlarged image may take.
    const ENLARGED: f32 = 0.85;

    let handle = upload.get_or_insert_with(|| upload_image(ui, name, image, channels));
    let room = vec2(ui.available_width(), TALLEST);
    let picture = picture(ui, &format!("Picture of {name}"), image, handle, room);

    let id = picture.id.with("enlarged");
    let mut is_enlarged = picture.clicked() || ui.data(|data| data.get_temp(id) == Some(true));
    if is_enlarged {
        let room = ENLARGED * ui.ctx().content_rect().size();
        let modal = Modal::new(id).show(ui.ctx(), |ui| {
            self::picture(ui, &format!("Enlarged {name}"), image, handle, room)
        });
        is_enlarged = !modal.should_close() && !modal.inner.clicked();
    }
    ui.data_mut(|data| data.insert_temp(id, is_enlarged));
}

/// An image that fits `room`, above one line with its size or the texel under the pointer.
fn picture(
    ui: &mut Ui,
    label: &str,
    image: &Image,
    handle: &TextureHandle,
    room: Vec2,
) -> Response {
    const SMALLEST: Vec2 = Vec2::splat(12.0);

    let texels = vec2(image.width() as f32, image.height() as f32);
    let scale = (room / texels).min_elem();
    let (rect, response) = ui.allocate_exact_size((texels * scale).max(SMALLEST), Sense::CLICK);
    ui.painter()
        .image(handle.id(), rect, WHOLE_IMAGE, Color32::WHITE);

    let mut caption = format!("{}x{}", image.width(), image.height());
    if let Some(pointer) = response.hover_pos() {
        let at = (pointer - rect.min) / rect.size() * texels;
        let x = (at.x as usize).min(image.width() - 1);
        let y = (at.y as usize).min(image.height() - 1);
        caption = format!("({x}, {y}) = {:?}", image.texel(x, y));
    }
    ui.add(Label::new(RichText::new(caption).monospace().weak()).truncate());
    named(response, label)
}
