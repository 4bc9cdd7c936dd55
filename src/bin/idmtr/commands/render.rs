//! `idmtr render`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use idmtr::gpu::{Fusion, Gpu};
use idmtr::mesh::Shape;
use idmtr::scene::{Scene, SceneAssets};
use idmtr::{Library, Watcher};

use super::animation::{self, Timing};
use crate::args::{GameArgs, InputArgs, finite, one_of};
use crate::config::read_text;
use crate::game::{Game, Purpose};
use crate::painter::{Painted, Painter};
use crate::{output, terminal};

fn size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let (width, height) = width
        .parse()
        .ok()
        .zip(height.parse().ok())
        .ok_or("write it like 1280x720")?;
    idmtr::image::Image::check_size([width, height].into())
        .map(|()| [width, height])
        .map_err(|error| error.to_string())
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").args(["material", "scene", "model", "sheet"]).required(true).multiple(true))]
pub struct Args {
    /// The material, in a scene that suits it. With --model, it replaces the model's own
    material: Option<String>,
    /// A .png; for an animation also a .gif, or numbered frames such as frame_###.png
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Draw a scene file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["material", "model", "sheet"])]
    scene: Option<PathBuf>,
    /// Draw a model, by its path in the game
    #[arg(long, value_name = "PATH")]
    model: Option<String>,
    /// Apply a skin
    #[arg(long, value_name = "NAME")]
    skin: Option<String>,
    /// The shape to put the material on
    #[arg(long, value_parser = one_of!(Shape), conflicts_with_all = ["model", "scene"])]
    shape: Option<Shape>,
    /// Draw a labelled contact sheet of all materials that match, such as "textures/base_*"
    #[arg(long, value_name = "PATTERN", conflicts_with_all = ["material", "model", "until"])]
    sheet: Option<String>,
    /// The size of the picture, or of each cell of a sheet [default: 512x512, 192x192 for a cell]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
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

/// The scene that suits a model or, without one, a material.
pub fn scene_for(
    library: &Library,
    material: Option<&str>,
    model: Option<&str>,
) -> anyhow::Result<Scene> {
    let Some(path) = model else {
        return Ok(Scene::for_material(
            &library.material(material.unwrap_or("_default")),
        ));
    };
    let mut scene = Scene::for_model(path, library.model(path)?.bounds());
    scene.objects[0].material = material.map(str::to_owned);
    Ok(scene)
}

impl Args {
    /// Applies the options to a scene. `subject` is the material that it was made for, if it was.
    pub(super) fn adjust(&self, mut scene: Scene, subject: Option<&str>) -> anyhow::Result<Scene> {
        scene.size = self.size.map_or(scene.size, Into::into);
        scene.time = self.inputs.time.unwrap_or(scene.time);
        scene.sound = self.inputs.sound.map_or(scene.sound, |sound| sound as f32);
        scene.anisotropy = self.anisotropy.unwrap_or(scene.anisotropy);
        scene.msaa = if self.msaa { 4 } else { scene.msaa };
        self.inputs
            .globals
            .iter()
            .for_each(|&(index, value)| scene.set_global(index, value));
        self.inputs
            .parms
            .iter()
            .for_each(|&(index, value)| scene.set_parm(subject, index, value));
        if let Some(first) = scene.objects.first_mut() {
            first.shape = first.shape.and(self.shape).or(first.shape);
            first.skin = self.skin.clone().or(first.skin.take());
        }
        scene.check()?;
        Ok(scene)
    }

    fn folder(&self) -> &Path {
        self.scene
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(Path::new(""))
    }

    fn read_scene(path: &Path) -> anyhow::Result<Scene> {
        Scene::parse(&read_text(path)?).with_context(|| format!("cannot use {}", path.display()))
    }

    fn load(&self, library: &Library) -> anyhow::Result<(Scene, SceneAssets)> {
        let scene = match &self.scene {
            Some(path) => Self::read_scene(path)?,
            None => scene_for(library, self.material.as_deref(), self.model.as_deref())?,
        };
        let scene = self.adjust(scene, self.material.as_deref())?;
        let assets = SceneAssets::load(&scene, library, self.folder())?;
        Ok((scene, assets))
    }

    /// The files outside the game that a scene is made from, whether or not they exist.
    fn files_of(&self, scene: Option<&Scene>) -> Vec<PathBuf> {
        let meshes = scene
            .iter()
            .flat_map(|scene| &scene.objects)
            .filter_map(|object| object.mesh.as_ref());
        meshes
            .map(|mesh| self.folder().join(mesh))
            .chain(self.scene.clone())
            .collect()
    }

    fn draw(&self, game: &Game, painter: &mut Option<Painter>) -> anyhow::Result<()> {
        let Game {
            library, writer, ..
        } = game;
        if let Some(name) = &self.material {
            game.ensure_known(name)?;
        }
        if let Some(name) = &self.skin {
            game.ensure_skin(name)?;
        }
        writer.check(&self.output)?;
        // Fusing pays off only over many frames; a single one is drawn exactly as the engine draws it.
        let fusion = if self.until.is_some() {
            Fusion::On
        } else {
            Fusion::Off
        };
        let start = || {
            painter
                .take()
                .map_or_else(|| Gpu::headless().map(|gpu| Painter::new(gpu, fusion)), Ok)
        };
        let (started, loaded) = rayon::join(start, || {
            self.sheet.is_none().then(|| self.load(library)).transpose()
        });
        let (loaded, painter) = (loaded?, painter.insert(started?));
        let Some((scene, assets)) = loaded else {
            let sheet = super::sheet::draw(
                self,
                library,
                painter,
                self.sheet.as_deref().unwrap_or("*"),
                self.size.unwrap_or([192; 2]),
            )?;
            return writer.file(&self.output, &sheet.to_png());
        };
        terminal::warn_of(&assets.diagnostics);
        self.files_of(Some(&scene))
            .iter()
            .for_each(|file| writer.protect(file));
        if let Some(until) = self.until {
            return animation::write(
                writer,
                &self.output,
                painter,
                &scene,
                &assets,
                Timing {
                    until,
                    fps: self.fps,
                },
            );
        }
        let Painted {
            image: picture,
            notes,
        } = painter.paint(&scene, &assets)?;
        terminal::warn_of(&notes);
        writer.file(&self.output, &picture.to_png())
    }

    fn watch(&self, mut game: Game) -> anyhow::Result<()> {
        let (mut watcher, mut painter) = (Watcher::new(&game.library)?, None);
        loop {
            // Watching starts before reading does, so no save falls between the two.
            let mut watch = |files: Vec<PathBuf>| {
                files
                    .iter()
                    .filter_map(|file| watcher.also(file).ok())
                    .collect::<Vec<_>>()
            };
            watch(self.files_of(None));
            let outside = watch(
                self.files_of(
                    self.scene
                        .as_deref()
                        .and_then(|path| Self::read_scene(path).ok())
                        .as_ref(),
                ),
            );
            match self.draw(&game, &mut painter) {
                Ok(()) => terminal::say(&format!(
                    "Wrote {}. Watching for changes.",
                    self.output.display()
                )),
                Err(error) => terminal::error(&error),
            }
            loop {
                let paths = watcher.next_paths(Duration::MAX);
                if game.is_outdated_by(&paths) {
                    match game.reopened(&game.options) {
                        Ok(reopened) => {
                            game = reopened.announced();
                            watcher = Watcher::new(&game.library)?;
                            break;
                        }
                        Err(error) => terminal::error(&error),
                    }
                }
                if !game.library.refresh(&paths).is_empty()
                    || paths.iter().any(|path| outside.contains(path))
                {
                    break;
                }
            }
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    if output::extension(&args.output, &["png", "apng", "gif"])? != "png" && args.until.is_none() {
        bail!("an animation needs an end; add --until SECONDS");
    }
    let mut game = Game::named(&args.game, Purpose::Preview)?;
    game.writer.force = args.force.force;
    if args.watch {
        return args.watch(game);
    }
    args.draw(&game, &mut None)?;
    game.ensure_all_read()
}
