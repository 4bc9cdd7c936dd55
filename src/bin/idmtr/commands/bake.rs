//! `idmtr bake`

use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};
use idmtr::bake::{self, BakeError, BakeOptions, LowSurface, MapKind, Misses, OutputName};
use idmtr::diagnostic::Code;
use idmtr::dialect::DeclarationKind;
use idmtr::export::Destination;
use idmtr::image::{Image, Size};
use idmtr::library::AssetKind;
use idmtr::material::SurfaceFlags;
use idmtr::syntax::parse_material;
use idmtr::{Diagnostic, Library, Material, limits};

use crate::args::GameArgs;
use crate::game::{Game, Purpose, WatchedGame};
use crate::{output, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The low model's path in the game; its materials' `renderbump` lines say the rest
    model: String,
    /// The folder below which each image goes to its path in the game
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// MODEL is a high model, which is seen from the front, as by renderbumpFlat
    #[arg(long)]
    flat: bool,
    /// The size of a flat bake [default: 256x256]
    #[arg(long, value_name = "WxH", requires = "flat", value_parser = super::render::parse_size)]
    size: Option<Size>,
    /// Bake again whenever a model or a material of it is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    force: output::Force,
    #[command(flatten)]
    game: GameArgs,
}

/// The surfaces that share an image.
struct Job {
    /// The first surface's.
    material: Arc<Material>,
    options: BakeOptions,
    surfaces: Vec<LowSurface>,
}

/// An error on a material's `renderbump` line.
fn on_line(library: &Library, material: &Material, code: Code, cause: impl ToString) -> Diagnostic {
    let error = Diagnostic::new(code, cause.to_string());
    let Some(found) = library.definition(DeclarationKind::Material, &material.name) else {
        return error;
    };
    let tree = parse_material(&found.source, &found.declaration, library.dialect());
    let statements = tree.statements().map(|(statement, _)| statement);
    match statements
        .filter(|it| it.keyword.name().eq_ignore_ascii_case("renderbump"))
        .last()
    {
        Some(line) => error.at(found.source.at(line.span)),
        None => error.at(found.place()),
    }
}

/// What a low model's materials ask for, in the model's order.
fn jobs(library: &Library, path: &str) -> anyhow::Result<Vec<Job>> {
    let model = library.model(path)?;
    terminal::warn_of(&model.diagnostics(path));
    let mut jobs: Vec<Job> = Vec::new();
    let mut last_outline = BakeOptions::DEFAULT_OUTLINE;
    for surface in &model.surfaces {
        let material = library.material(&surface.material);
        terminal::warn_of(&material.errors);
        last_outline = BakeOptions::DEFAULT_OUTLINE;
        let line = material.details().renderbump.clone();
        if line.is_empty() {
            continue;
        }
        let bad_line = |cause: String| on_line(library, &material, Code::BadArgument, cause);
        let options = BakeOptions::parse(&line).map_err(|error| bad_line(error.to_string()))?;
        last_outline = options.outline;
        let low = LowSurface::new(&surface.mesh, &material);
        let image = options.output.path(MapKind::Local);
        let shares_image = |job: &&mut Job| {
            let own = job.options.output.path(MapKind::Local);
            own.eq_ignore_ascii_case(&image)
        };
        let Some(job) = jobs.iter_mut().find(shares_image) else {
            jobs.push(Job {
                material,
                options,
                surfaces: vec![low],
            });
            continue;
        };
        if let Some(what) = job.options.disagreement(&options) {
            let other = &job.material.name;
            let cause = format!("`{other}` bakes to `{image}` too, and differs in {what}");
            return Err(bad_line(cause).into());
        }
        job.options.has_global_map |= options.has_global_map;
        job.options.has_color_map |= options.has_color_map;
        job.surfaces.push(low);
    }
    ensure!(
        !jobs.is_empty(),
        "no material of `{path}` has a `renderbump` line; add one such as `renderbump -size 512 512 \
         models/a_local.tga models/a_hi.lwo` to `{}`, or bake a high model with --flat",
        model
            .surfaces
            .first()
            .map_or("", |surface| &surface.material)
    );
    for job in &mut jobs {
        if std::mem::replace(&mut job.options.outline, last_outline) != last_outline {
            terminal::say(&format!(
                "note: `{}` gets `outline {last_outline}`, since the engine takes that from the \
                 model's last surface",
                job.material.name
            ));
        }
    }
    Ok(jobs)
}

fn describe(misses: Misses) -> String {
    if misses.missed == 0 {
        return "no ray missed".to_owned();
    }
    let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole as f64;
    let share = percent(misses.missed, misses.rays).max(0.01);
    let advice = match misses.catch {
        Some(catch) => format!(
            "`trace {}` would catch about {:.0} % of those",
            (catch.trace * 100.0 + 1.0).floor() / 100.0,
            percent(catch.rays, misses.missed).max(1.0)
        ),
        None => "no `trace` would catch them, as nothing on their way faces along them".to_owned(),
    };
    format!("{share:.2} % of the rays missed; {advice}")
}

/// Runs a bake with a progress bar.
fn with_progress<T>(work: impl FnOnce(bake::Progress<'_>) -> T) -> T {
    let bar = terminal::progress(1);
    let result = work(&|steps| {
        bar.set_length(steps as u64);
        bar.inc(1);
    });
    bar.finish_and_clear();
    result
}

/// An image, and its path in the game.
struct Output {
    path: String,
    image: Image,
}

impl Args {
    /// Refuses to replace a file that is not an earlier bake.
    fn check_replaceable(&self, path: &str) -> anyhow::Result<()> {
        let target = self.output.join(path);
        if self.force.force || !target.is_file() {
            return Ok(());
        }
        let shown = target.display();
        let mut bytes = Vec::new();
        std::fs::File::open(&target)
            .and_then(|file| file.take(limits::FILE_BYTES).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {shown}"))?;
        ensure!(
            bake::is_stamped(&bytes),
            "{shown} was not baked by idmtr, or has been edited since; choose another output, or \
             replace it with --force"
        );
        Ok(())
    }

    fn bake_flat(&self, library: &Library) -> anyhow::Result<Vec<Output>> {
        let name = OutputName::new(&self.model)?;
        let high = library.high_model(&self.model)?;
        terminal::warn_of(&high.diagnostics(&self.model));
        let is_null_normal = matches!(&high.surfaces[..], [only] if {
            let flags = library.material(&only.material).surface_flags;
            flags.contains(SurfaceFlags::NULL_NORMAL)
        });
        let size = self.size.unwrap_or(bake::FLAT_SIZE);
        let maps = with_progress(|step| bake::bake_flat(&high, size, is_null_normal, step))
            .with_context(|| format!("cannot bake `{}`", self.model))?;
        let output = |(kind, image)| Output {
            path: name.flat_path(kind),
            image,
        };
        Ok(maps.into_iter().map(output).collect())
    }

    fn bake_surfaces(&self, library: &Library) -> anyhow::Result<Vec<Output>> {
        let jobs = jobs(library, &self.model)?;
        let mut paths = foldhash::HashSet::default();
        for Job { options, .. } in &jobs {
            for kind in options.kinds() {
                let path = options.output.path(kind);
                ensure!(
                    paths.insert(path.to_ascii_lowercase()),
                    "two images are named `{path}`"
                );
                self.check_replaceable(&path)?;
            }
        }
        let mut outputs = Vec::new();
        for Job {
            material,
            options,
            surfaces,
        } in &jobs
        {
            let high = library
                .high_model(&options.high_model)
                .map_err(|error| on_line(library, material, Code::BadModel, error))?;
            terminal::warn_of(&high.diagnostics(&options.high_model));
            let baked = with_progress(|step| bake::bake(surfaces, &high, options, step))
                .map_err(|error: BakeError| on_line(library, material, Code::BadModel, error))?;
            let name = options.output.path(MapKind::Local);
            terminal::say(&format!("{name}: {}", describe(baked.misses)));
            for (kind, image) in baked.maps {
                outputs.push(Output {
                    path: options.output.path(kind),
                    image,
                });
            }
        }
        Ok(outputs)
    }

    fn bake(&self, game: &Game) -> anyhow::Result<()> {
        let outputs = if self.flat {
            self.bake_flat(&game.library)?
        } else {
            self.bake_surfaces(&game.library)?
        };
        for output in &outputs {
            self.check_replaceable(&output.path)?;
        }
        // Whatever is there has been found to be ours to replace.
        let mut writer = game.writer.clone();
        writer.force = true;
        let count = writer.tree(&self.output, |folder| {
            for output in &outputs {
                folder.create(&output.path, &bake::stamped_tga(&output.image))?;
            }
            Ok(())
        })?;
        let images = terminal::count(count, "image");
        terminal::say(&format!("Wrote {images} below {}.", self.output.display()));
        Ok(())
    }

    /// The names of the materials that the bake depends on.
    fn materials(&self, library: &Library) -> Vec<String> {
        let model = if self.flat {
            library.high_model(&self.model)
        } else {
            library.model(&self.model)
        };
        let surfaces = model.iter().flat_map(|model| &model.surfaces);
        let materials = surfaces.map(|surface| library.material(&surface.material));
        materials.map(|material| material.name.clone()).collect()
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let game = Game::named(&args.game, Purpose::Preview)?;
    if !args.watch {
        return args.bake(&game);
    }
    let mut watched = WatchedGame::new(game)?;
    loop {
        if let Err(error) = args.bake(&watched.game) {
            terminal::error(&error);
        }
        terminal::say("Watching for changes.");
        let materials = args.materials(&watched.game.library);
        watched.wait(|changes, _| {
            changes
                .assets
                .iter()
                .any(|asset| asset.kind == AssetKind::Model)
                || changes
                    .materials
                    .iter()
                    .any(|name| materials.contains(name))
        })?;
    }
}
