//! `idmtr render`

mod animation;
mod sheet;
mod watch;

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use idmtr::diagnostic::printable;
use idmtr::dialect::FileRole;
use idmtr::gpu::{Fusion, Gpu};
use idmtr::image::{Image, Size};
use idmtr::map::Geometry;
use idmtr::mesh::Shape;
use idmtr::scene::{Exhibit, ExhibitKind, Scene, SceneAssets};

use animation::Animation;

use crate::args::{GameArgs, InputArgs, finite, one_of};
use crate::config::read_scene;
use crate::game::{Game, Purpose, game_path};
use crate::painter::{MSAA_SAMPLES, Painter};
use crate::{output, terminal};

const EXTENSIONS: &[&str] = &["png", "apng", "gif"];

pub fn parse_size(text: &str) -> Result<Size, String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |text: &str| text.parse().map_err(|_| "write it like 1280x720");
    let size = Size::new(side(width)?, side(height)?);
    Image::check_size(size).map_err(|error| error.to_string())?;
    Ok(size)
}

fn parse_state(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it like gui_parm1=TEXT")?;
    Ok((key.to_owned(), value.to_owned()))
}

/// At least one of these says what to draw.
fn subject_group() -> clap::ArgGroup {
    clap::ArgGroup::new("subject")
        .args(["material", "scene", "model", "map", "sheet"])
        .required(true)
        .multiple(true)
}

#[derive(clap::Args)]
#[command(group = subject_group())]
pub struct Args {
    /// A material, a particle or a .gui file, in a scene that suits it. With --model, a material
    /// that replaces the model's own
    material: Option<String>,
    /// A .png; for an animation also an .apng, a .gif, or numbered frames such as frame_###.png
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Draw a scene file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["material", "model", "sheet"])]
    scene: Option<PathBuf>,
    /// Draw a model, by its path in the game
    #[arg(long, value_name = "PATH")]
    model: Option<String>,
    /// Draw a map from the player's start, by its path in the game or on disk
    #[arg(long, value_name = "PATH")]
    #[arg(conflicts_with_all = ["material", "scene", "model", "sheet"])]
    #[arg(conflicts_with_all = ["shape", "skin", "gui", "frob"])]
    map: Option<String>,
    /// Build the map's geometry from its .map, even if it has a .proc
    #[arg(long)]
    from_source: bool,
    /// Apply a skin
    #[arg(long, value_name = "NAME")]
    skin: Option<String>,
    /// The shape to put the material on
    #[arg(long, value_parser = one_of!(Shape), conflicts_with_all = ["model", "scene"])]
    shape: Option<Shape>,
    /// Draw a labelled contact sheet of all materials that match, such as "textures/base_*", or of
    /// particles, GUIs, models or skins, such as "*.prt", "guis/*.gui", "*.lwo" or "*.skin"
    #[arg(long, value_name = "PATTERN", conflicts_with_all = ["material", "model", "until"])]
    sheet: Option<String>,
    /// The most cells on a page of a sheet. Further pages are written as OUT-2.png and so on
    #[arg(long, value_name = "N", default_value_t = 400, requires = "sheet")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    per_page: u32,
    /// The size of the picture, or of each cell of a sheet [default: 512x512, 192x192 for a cell]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<Size>,
    /// Animate from --time to this time, in seconds
    #[arg(long, value_name = "T", value_parser = finite)]
    until: Option<f64>,
    /// Frames a second of an animation
    #[arg(long, default_value_t = 25, value_parser = clap::value_parser!(u16).range(1..=100))]
    fps: u16,
    /// The most anisotropy that filtering uses [default: 1; the game's is 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=16))]
    anisotropy: Option<u16>,
    /// Smooth edges with four samples a pixel
    #[arg(long)]
    msaa: bool,
    /// Show the highlight of an object that The Dark Mod's player points at, as --parm 11=1 does
    #[arg(long)]
    frob: bool,
    /// The entity's GUI, for a material with `guiSurf entity`
    #[arg(long, value_name = "PATH")]
    gui: Option<String>,
    /// Set a GUI's state, such as gui_parm1="Door 7"
    #[arg(long, value_name = "KEY=TEXT", value_parser = parse_state)]
    gui_parm: Vec<(String, String)>,
    /// Draw again after every save
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    force: output::Force,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

impl Args {
    /// Applies the options to a scene. `subject` is the material that it was made for, if it was.
    fn adjust(&self, scene: &mut Scene, subject: Option<&str>) -> anyhow::Result<()> {
        scene.size = self.size.unwrap_or(scene.size);
        if self.from_source {
            ensure!(scene.map.is_some(), "--from-source needs a map");
            scene.map_geometry = Geometry::Source;
        }
        // A still shows an effect at its best, and an animation from its start.
        if self.until.is_some() && self.scene.is_none() {
            scene.time = 0.0;
        }
        scene.anisotropy = self.anisotropy.unwrap_or(scene.anisotropy);
        if self.msaa {
            scene.msaa = MSAA_SAMPLES;
        }
        if self.frob {
            scene.set_parm(None, Scene::FROB_PARM, 1.0);
        }
        self.inputs.apply_to(scene, subject);
        if let Some(first) = scene.objects.first_mut() {
            if self.shape.is_some() && first.shape.is_some() {
                first.shape = self.shape;
            }
            if self.gui.is_some() {
                first.set_guis(self.gui.clone());
            }
            first.gui_parms.extend(self.gui_parm.iter().cloned());
            if self.skin.is_some() {
                first.skin.clone_from(&self.skin);
            }
        }
        Ok(scene.check()?)
    }

    /// What the paths in the scene file are relative to.
    fn scene_folder(&self) -> &Path {
        let folder = self.scene.as_deref().and_then(Path::parent);
        folder.unwrap_or(Path::new(""))
    }

    /// The files outside the game that a scene is made from, whether or not they exist.
    fn outside_files(&self, scene: &Scene) -> Vec<PathBuf> {
        let meshes = scene
            .objects
            .iter()
            .filter_map(|object| object.mesh.as_ref());
        let meshes = meshes.map(|mesh| self.scene_folder().join(mesh));
        meshes.chain(self.scene.clone()).collect()
    }

    /// The scene file, or else the scene that suits the map, the model or the material.
    fn plain_scene(&self, game: &Game) -> anyhow::Result<Scene> {
        let library = &*game.library;
        if let Some(path) = &self.map {
            return self.map_scene(game, path);
        }
        if let Some(path) = &self.scene {
            return read_scene(path);
        }
        if let Some(path) = &self.model {
            let mut scene = match ExhibitKind::of(path) {
                ExhibitKind::Particle => Scene::for_particle(&library.particle(path)),
                _ => Scene::for_model(path, library.model(path)?.bounds()),
            };
            scene.objects[0].material.clone_from(&self.material);
            return Ok(scene.as_played_in(library.dialect()));
        }
        let name = self.material.as_deref().unwrap_or("_default");
        Ok(Exhibit::named(library, name).scene(library))
    }

    fn map_scene(&self, game: &Game, path: &str) -> anyhow::Result<Scene> {
        let geometry = if self.from_source {
            Geometry::Source
        } else {
            Geometry::Compiled
        };
        let in_game = match &game.root {
            Some(root) if Path::new(path).is_file() => game_path(root, Path::new(path)),
            _ => None,
        };
        let level = game.level(in_game.as_deref().unwrap_or(path), geometry)?;
        let scene = Scene::for_map(&level, &game.library);
        if level.is_whole && !scene.lights.is_empty() {
            terminal::say("note: the map lacks lights, so an ambient one is added");
        }
        Ok(scene)
    }

    /// The game of --game, or else the one that a map on disk lies in.
    fn open_game(&self) -> anyhow::Result<Game> {
        let mut args = self.game.clone();
        if let Some(map) = &self.map
            && FileRole::Map.fits(map)
            && Path::new(map).is_file()
        {
            args.game.get_or_insert_with(|| map.into());
        }
        Game::named(&args, Purpose::Preview)
    }

    fn load(&self, game: &Game) -> anyhow::Result<(Scene, SceneAssets)> {
        let mut scene = self.plain_scene(game)?;
        self.adjust(&mut scene, self.material.as_deref())?;
        let assets = SceneAssets::load_seen(&scene, &game.library, self.scene_folder())?;
        Ok((scene, assets))
    }

    /// The painter that has been kept from an earlier picture, or else a new one.
    fn painter<'a>(&self, kept: &'a mut Option<Painter>) -> anyhow::Result<&'a mut Painter> {
        // Fusing pays off only over many frames; one alone is drawn as the engine draws it.
        let fusion = match self.until {
            Some(_) => Fusion::On,
            None => Fusion::Off,
        };
        Ok(match kept {
            Some(painter) => painter,
            None => kept.insert(Painter::new(Gpu::headless()?, fusion)),
        })
    }

    /// Draws what was asked for, and writes it.
    fn render(&self, game: &Game, painter: &mut Option<Painter>) -> anyhow::Result<()> {
        if let Some(name) = &self.material {
            match &self.model {
                Some(_) => game.ensure_material(name)?,
                None => game.ensure_exhibit(name)?,
            }
        }
        if let Some(name) = &self.skin {
            game.ensure_skin(name)?;
        }
        let writer = &game.writer;
        writer.check(&self.output)?;
        if let Some(pattern) = &self.sheet {
            return sheet::write(self, game, self.painter(painter)?, pattern);
        }

        // The scene loads while the device starts.
        let (painter, loaded) = rayon::join(|| self.painter(painter), || self.load(game));
        let (scene, assets) = loaded?;
        let painter = painter?;
        terminal::warn_of(&assets.diagnostics);
        if let Some(level) = assets.level()
            && !level.is_whole
        {
            bail!(
                "{} is malformed, so nothing is written",
                printable(&level.path)
            );
        }
        for file in self.outside_files(&scene) {
            writer.protect(&file);
        }
        if let Some(until) = self.until {
            let animation = Animation {
                scene: &scene,
                assets: &assets,
                until,
                fps: self.fps,
            };
            return animation.write(painter, writer, &self.output);
        }
        let painted = painter.paint(&scene, &assets)?;
        terminal::warn_of(&painted.notes);
        writer.file(&self.output, &painted.image.to_png())
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    if output::extension(&args.output, EXTENSIONS)? != "png" && args.until.is_none() {
        bail!("an animation needs an end; add --until SECONDS");
    }
    let mut game = args.open_game()?;
    game.writer.force = args.force.force;
    if args.watch {
        return watch::run(args, game);
    }
    args.render(&game, &mut None)?;
    game.ensure_all_read()
}
