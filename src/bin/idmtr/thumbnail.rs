//! The small picture that tells one entry from another, for the browser and for contact sheets.
//!
//! A surface is seen flat and face-on, at the aspect of its image. What is no flat surface, such as
//! a light, a sky, a particle or a model, keeps the scene that suits it.

use std::path::Path;
use std::sync::Arc;

use idmtr::glam::Vec3;
use idmtr::image::{Image, Size, Texture};
use idmtr::library::LoadId;
use idmtr::material::Lighting;
use idmtr::mesh::Shape;
use idmtr::scene::{
    Backdrop, Exhibit, Radius, Scene, SceneAssets, SceneCamera, SceneLight, SceneObject, Setting,
};
use idmtr::{Diagnostic, Library, Material};
use image::RgbaImage;
use image::imageops::{self, FilterType};

use crate::entry::{EntryKind, SkinWearer, name_in_game};
use crate::painter::{Painter, pixels_of};

/// The time on the game's clock, by which most effects are under way.
const SECONDS: f64 = 1.0;
/// Half the side of the built-in shapes.
const HALF_SIDE: f32 = 32.0;
/// The field of view of a face-on picture, in degrees.
const FOV: f32 = 40.0;
/// What shows through the holes of a surface.
const BEHIND: [f32; 3] = [0.13, 0.14, 0.17];
/// The proportions of a GUI.
const SCREEN: Size = Size::new(640, 480);
const SQUARE: Size = Size::new(1, 1);

/// Marks a thumbnail that is not the game's picture, since that would tell nothing.
#[derive(Clone, Copy)]
pub enum Badge {
    /// The game draws nothing. The picture is the editor image, or stripes.
    Invisible,
    /// The bump image cannot be loaded, so lights miss the surface. The picture is the diffuse
    /// image.
    Dark,
}

impl Badge {
    pub fn text(self) -> &'static str {
        match self {
            Self::Invisible => "invisible in the game",
            Self::Dark => "dark in the game",
        }
    }

    pub fn one_word(self) -> &'static str {
        match self {
            Self::Invisible => "invisible",
            Self::Dark => "dark",
        }
    }
}

pub struct Thumbnail {
    /// As large as fits the room that was given.
    pub image: Image,
    pub badge: Option<Badge>,
    pub has_errors: bool,
    /// What could not be drawn.
    pub notes: Vec<Diagnostic>,
    /// The loaded things that it shows, or `None` if it depends on more than those.
    pub made_from: Option<Vec<LoadId>>,
}

/// The scene for a thumbnail, which the caller may adjust before it is drawn.
pub struct Sitting {
    pub scene: Scene,
    /// Its name, if it is a material, a particle or a GUI.
    exhibit: Option<Exhibit>,
    is_flat: bool,
    is_of_skin: bool,
}

impl Sitting {
    /// With `may_flatten` off, every material gets the scene that suits it.
    pub fn of(library: &Library, name: &str, may_flatten: bool) -> anyhow::Result<Self> {
        Ok(match EntryKind::of(name) {
            EntryKind::Exhibit(_) => Self::of_exhibit(library, name, may_flatten),
            EntryKind::Model => Self::of_model(library, name, None)?,
            EntryKind::Map => anyhow::bail!("a map has no thumbnail"),
            EntryKind::Skin => {
                let skin = name_in_game(name);
                let sitting = match SkinWearer::of(library, skin) {
                    SkinWearer::Model(path) => Self::of_model(library, &path, Some(skin))?,
                    SkinWearer::Material(name) => Self::of_exhibit(library, &name, may_flatten),
                };
                Self {
                    is_of_skin: true,
                    ..sitting
                }
            }
        })
    }

    fn of_model(library: &Library, path: &str, skin: Option<&str>) -> anyhow::Result<Self> {
        let bounds = library.model(path)?.bounds();
        let mut scene = Scene::for_model(path, bounds).as_played_in(library.dialect());
        scene.objects[0].skin = skin.map(str::to_owned);
        scene.time = SECONDS;
        Ok(Self {
            scene,
            exhibit: None,
            is_flat: false,
            is_of_skin: false,
        })
    }

    fn of_exhibit(library: &Library, name: &str, may_flatten: bool) -> Self {
        let exhibit = Exhibit::named(library, name);
        let mut scene = exhibit.scene(library);
        if scene.time == 0.0 && exhibit.duration().is_none() {
            scene.time = SECONDS;
        }
        let is_flat = may_flatten && flatten(&mut scene, &exhibit);
        if is_flat {
            scene.match_brightness(library.dialect());
        }
        Self {
            scene,
            exhibit: Some(exhibit),
            is_flat,
            is_of_skin: false,
        }
    }

    pub fn draw(
        mut self,
        library: &Library,
        painter: &mut Painter,
        room: Size,
    ) -> anyhow::Result<Thumbnail> {
        if let Some(Exhibit::Material(material)) = &self.exhibit
            && material.stages.is_empty()
            && !material.has_gui()
        {
            return of_invisible(library, material, room);
        }
        if let Some(Exhibit::Material(material)) = &self.exhibit
            && self.is_flat
            && let Some(diffuse) = diffuse_without_bump(library, material)
        {
            return Ok(Thumbnail {
                image: shrunk(&diffuse, room)?,
                badge: Some(Badge::Dark),
                has_errors: true,
                notes: Vec::new(),
                made_from: None,
            });
        }
        let assets = SceneAssets::load(&self.scene, library, Path::new(""))?;
        let aspect = match &self.exhibit {
            _ if !self.is_flat => room,
            Some(Exhibit::Material(material)) if !material.has_gui() => {
                library.load(&material.name).image_size().unwrap_or(SQUARE)
            }
            _ => SCREEN,
        };
        // A flat surface is a square, whose picture is then squeezed along its shorter side.
        let size = fit(aspect, room);
        let side = size.width.max(size.height);
        self.scene.size = if self.is_flat {
            Size::new(side, side)
        } else {
            size
        };
        let painted = painter.paint(&self.scene, &assets)?;
        let is_known = self.exhibit.is_some() && !self.is_of_skin;
        Ok(Thumbnail {
            image: resized(&painted.image, size)?,
            badge: None,
            has_errors: assets.diagnostics.iter().any(Diagnostic::is_error),
            notes: painted.notes,
            made_from: is_known.then(|| assets.ids().collect()),
        })
    }
}

/// Makes a scene's subject a square that fills the picture, if it is a surface that can be one.
fn flatten(scene: &mut Scene, exhibit: &Exhibit) -> bool {
    let setting = exhibit.setting();
    match (exhibit, setting) {
        (Exhibit::Material(material), _) if material.deform.is_some() => return false,
        (_, Setting::Mark) => {}
        (_, Setting::Screen) => scene.objects[0].shape = Some(Shape::Quad),
        (_, Setting::Decal) => scene.objects[0] = square(scene, exhibit),
        (_, Setting::Solid) => scene.objects = vec![square(scene, exhibit)],
        (
            Exhibit::Material(material),
            Setting::SeeThrough | Setting::LitSeeThrough | Setting::Liquid,
        ) => {
            let wall = if material.is_lit() {
                Backdrop::LitWall
            } else {
                Backdrop::Wall
            };
            scene.objects = vec![square(scene, exhibit)];
            scene.objects.extend(wall.around_shape());
        }
        _ => return false,
    }
    let distance = HALF_SIDE / (FOV.to_radians() / 2.0).tan();
    scene.camera = Some(SceneCamera::new(Vec3::NEG_Y * distance, Vec3::ZERO).with_fov(FOV));
    scene.clear = BEHIND;
    let is_ambient = |light: &SceneLight| light.material_name() == SceneLight::AMBIENT_WORLD;
    scene.lights.retain(is_ambient);
    scene.lights.push(even_light());
    true
}

/// A white light from the upper left, under which a diffuse map has about its own colours.
fn even_light() -> SceneLight {
    const POSITION: Vec3 = Vec3::new(-90.0, -150.0, 110.0);
    const RADIUS: f32 = 1200.0;
    const LEVEL: f32 = 0.62;

    let mut light = SceneLight::at(POSITION);
    light.material = Some("_studio/lamp".to_owned());
    light.radius = Some(Radius::Even(RADIUS));
    light.color = Some([LEVEL; 3]);
    light.shadows = Some(false);
    light
}

/// A square at the origin with a material. A vertex blend gets the face of the painted cube.
fn square(scene: &Scene, material: &Exhibit) -> SceneObject {
    if scene.objects[0].shape != Some(Shape::PaintedCube) {
        return SceneObject::of_shape(Shape::Quad, material.name());
    }
    let mut cube = SceneObject::of_shape(Shape::PaintedCube, material.name());
    cube.position = [0.0, HALF_SIDE, 0.0];
    cube
}

/// The largest size with these proportions that fits the room.
fn fit(aspect: Size, room: Size) -> Size {
    let scale = (room.as_vec2() / aspect.as_vec2()).min_element();
    aspect.map(|side| ((side as f32 * scale).round() as u32).max(1))
}

fn resized(image: &Image, size: Size) -> anyhow::Result<Image> {
    let mut pixels = pixels_of(image);
    for pixel in pixels.pixels_mut() {
        pixel[3] = u8::MAX;
    }
    let pixels = imageops::resize(&pixels, size.width, size.height, FilterType::Triangle);
    Ok(Image::from_rgba(size.width, size.height, &pixels)?)
}

/// A texture at the proportions of its file, as large as fits the room.
fn shrunk(texture: &Texture, room: Size) -> anyhow::Result<Image> {
    let file_size = texture.files.first().map(|file| file.size);
    let size = fit(file_size.unwrap_or(texture.base().size()), room);
    let mut levels = texture.faces[0].iter();
    let least = levels.rfind(|level| level.size().area() >= size.area());
    resized(&least.unwrap_or(texture.base()).to_rgba8(), size)
}

/// The first diffuse image of a material none of whose bump images can be loaded.
fn diffuse_without_bump(library: &Library, material: &Material) -> Option<Arc<Texture>> {
    let textures = |lighting| {
        let stages = material.stages.iter();
        let fitting = stages.filter(move |stage| stage.lighting == lighting);
        fitting.filter_map(|stage| Some(library.texture(stage.image.as_ref()?)))
    };
    let mut bumps = textures(Lighting::Bump).peekable();
    if bumps.peek().is_none() || bumps.any(|bump| bump.is_ok()) {
        return None;
    }
    textures(Lighting::Diffuse).find_map(Result::ok)
}

/// For a material that the game does not draw: what the map editor shows, or else stripes.
fn of_invisible(library: &Library, material: &Material, room: Size) -> anyhow::Result<Thumbnail> {
    let editor_image = material.editor_image.as_ref();
    let image = match editor_image.and_then(|image| library.texture(image).ok()) {
        Some(texture) => shrunk(&texture, room)?,
        None => stripes(room)?,
    };
    Ok(Thumbnail {
        image,
        badge: Some(Badge::Invisible),
        has_errors: false,
        notes: Vec::new(),
        made_from: None,
    })
}

fn stripes(size: Size) -> anyhow::Result<Image> {
    const WIDTH: u32 = 10;
    const COLORS: [[u8; 4]; 2] = [[33, 35, 42, 255], [40, 42, 50, 255]];
    let color = |x, y| image::Rgba(COLORS[((x + y) / WIDTH % 2) as usize]);
    let pixels = RgbaImage::from_fn(size.width, size.height, color);
    Ok(Image::from_rgba(size.width, size.height, &pixels)?)
}
