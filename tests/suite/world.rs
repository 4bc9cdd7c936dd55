//! The retained world: what it culls, what it keeps, and that keeping changes no picture.

use fastrand::Rng;
use idmtr::frame::{Output, Plan};
use idmtr::glam::{Mat4, Vec3};
use idmtr::gpu::{Canvas, Formats, FrameStats, Fusion, Renderer};
use idmtr::image::Image;
use idmtr::mesh::Shape;
use idmtr::scene::{Scene, SceneAssets};
use idmtr::world::{LightId, LightShape, SurfaceId};
use idmtr::{Camera, Dialect, Frame, Library, Light, RenderView, Surface, World};

use crate::crowd;
use crate::support::*;

fn frame_of(library: &Library, scene: &Scene) -> Frame {
    let assets = SceneAssets::load(scene, library, "".as_ref()).unwrap();
    assets.frame(scene)
}

fn paint(renderer: &mut Renderer, world: &World, view: &RenderView) -> Image {
    let canvas = Canvas::new(&GPU.device, [96, 96], Formats::default()).unwrap();
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    let notes = renderer.draw_world(&mut encoder, &canvas.target(), world, view);
    assert_none(notes.iter().map(ToString::to_string));
    canvas.read(&GPU.device, &GPU.queue, encoder).unwrap()
}

fn stats_of(renderer: &mut Renderer, frame: &Frame) -> FrameStats {
    let canvas = Canvas::new(&GPU.device, [64, 64], Formats::default()).unwrap();
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    // The encoder is dropped: what counts here is the work before the device's.
    renderer.draw(&mut encoder, &canvas.target(), frame);
    renderer.stats()
}

#[test]
fn what_is_behind_the_camera_makes_no_draws() {
    let frame = frame_of(&game(Dialect::Doom3, ""), &crowd::unseen());
    let triangles = frame
        .surfaces
        .iter()
        .map(|surface| surface.mesh.triangles().len());
    assert!(triangles.sum::<usize>() > 450_000 && frame.lights.len() == 200);

    let stats = stats_of(&mut renderer(&GPU, Fusion::On), &frame);
    assert_eq!(stats.draws, 0);
    assert_eq!(stats.interactions_computed, 0);
    assert_eq!(stats.bytes_uploaded, 0);
}

#[test]
fn a_frame_in_which_only_time_advances_works_out_and_uploads_nothing() {
    let mut frame = frame_of(&game(Dialect::Doom3, ""), &crowd::seen());
    for light in frame.lights.iter_mut().step_by(2) {
        light.shadows = false;
    }
    let mut renderer = renderer(&GPU, Fusion::On);
    let first = stats_of(&mut renderer, &frame);
    assert!(first.interactions_computed > 1000, "{first:?}");

    frame.time += 1.0;
    frame.lights[0].parms[0] = 0.5;
    let second = stats_of(&mut renderer, &frame);
    assert_eq!(second.draws, first.draws);
    assert_eq!(second.interactions_computed, 0);
    assert_eq!(second.bytes_uploaded, 0);
    assert_eq!(second.objects_created, 0);

    frame.surfaces[60].transform *= Mat4::from_translation(Vec3::Z);
    let third = stats_of(&mut renderer, &frame);
    assert!((1..50).contains(&third.interactions_computed), "{third:?}");
}

/// A world that is changed at random, with its parts in the order that they were added.
struct Changing {
    library: Library,
    random: Rng,
    world: World,
    surfaces: Vec<SurfaceId>,
    lights: Vec<LightId>,
}

impl Changing {
    const MATERIALS: &str = "plain { diffusemap _white }
        both_sides { twoSided diffusemap _white }
        no_self_shadow { noSelfShadow diffusemap _white }
        other_spectrum { spectrum 1\ndiffusemap _white }
        ambient { ambientLight { map _white\nrgb 0.1 } }";

    fn place(&mut self) -> Mat4 {
        let mut coordinate = || self.random.f32() * 160.0 - 80.0;
        Mat4::from_translation(Vec3::new(coordinate(), coordinate(), coordinate()))
    }

    fn surface(&mut self) -> Surface {
        let shapes = [Shape::Cube, Shape::Quad, Shape::Torus];
        let materials = ["plain", "both_sides", "no_self_shadow", "other_spectrum"];
        let mesh = self.random.choice(shapes).unwrap().mesh();
        let material = self.library.load(self.random.choice(materials).unwrap());
        Surface::new(mesh, material).at(self.place())
    }

    fn light(&mut self) -> Light {
        let materials = [
            "lights/defaultPointLight",
            "lights/defaultPointLight",
            "ambient",
        ];
        let material = self
            .library
            .load_light(self.random.choice(materials).unwrap());
        let mut light = Light::point(material, Vec3::ZERO, 60.0 + 200.0 * self.random.f32());
        light.transform = self.place();
        light
    }

    fn change(&mut self) {
        let surface = self.surface();
        let light = self.light();
        let some_surface = self.random.usize(..self.surfaces.len().max(1));
        let some_light = self.random.usize(..self.lights.len().max(1));
        let world = &mut self.world;
        match self.random.u8(..8) {
            _ if self.surfaces.len() < 4 => self.surfaces.push(world.add_surface(surface)),
            _ if self.lights.len() < 2 => self.lights.push(world.add_light(light)),
            0 => self.surfaces.push(world.add_surface(surface)),
            1 => assert!(
                world
                    .remove_surface(self.surfaces.remove(some_surface))
                    .is_some()
            ),
            2 => assert!(world.remove_light(self.lights.remove(some_light)).is_some()),
            3 => world.update_surface(self.surfaces[some_surface], |old| old.mesh = surface.mesh),
            4 => world.update_surface(self.surfaces[some_surface], |old| {
                old.material = surface.material
            }),
            5 => world.update_surface(self.surfaces[some_surface], |old| {
                old.transform = surface.transform
            }),
            6 => world.update_light(self.lights[some_light], |old| old.material = light.material),
            _ => world.update_light(self.lights[some_light], |old| old.shape = light.shape),
        }
    }

    fn made_anew(&self) -> World {
        let mut world = World::default();
        for &id in &self.surfaces {
            world.add_surface(self.world.surface(id).unwrap().clone());
        }
        for &id in &self.lights {
            world.add_light(self.world.light(id).unwrap().clone());
        }
        world
    }
}

#[test]
fn a_changed_world_looks_like_one_that_is_made_anew() {
    let mut changing = Changing {
        library: game(Dialect::Doom3, Changing::MATERIALS),
        random: Rng::with_seed(1),
        world: World::default(),
        surfaces: Vec::new(),
        lights: Vec::new(),
    };
    let camera = Camera::looking_at(Vec3::new(30.0, -260.0, 60.0), Vec3::ZERO, Vec3::Z, 60.0);
    let view = RenderView::new(camera, 0.0);
    let mut renderer = renderer(&GPU, Fusion::Off);
    let mut lit_pictures = 0;
    for round in 0..60 {
        // Sometimes there are more changes than the world remembers.
        for _ in 0..changing.random.choice([1, 1, 2, 12]).unwrap() {
            changing.change();
        }
        let kept = paint(&mut renderer, &changing.world, &view);
        assert!(
            kept == paint(&mut renderer, &changing.made_anew(), &view),
            "round {round}"
        );
        lit_pictures += usize::from(kept.bytes().chunks(4).any(|pixel| pixel[0] > 0));
    }
    assert!(lit_pictures > 40, "{lit_pictures}");
}

/// A wall 120 units before the camera that fills the picture.
fn wall(library: &Library) -> Frame {
    let camera = Camera::looking_at(Vec3::NEG_Y * 120.0, Vec3::ZERO, Vec3::Z, 60.0);
    let mut frame = Frame::new(camera, 0.0);
    let surface = Surface::new(Shape::Quad.mesh(), library.load("wall"));
    frame
        .surfaces
        .push(surface.at(Mat4::from_scale(Vec3::splat(4.0))));
    frame
}

#[test]
fn a_light_that_does_not_fade_is_cut_to_its_rectangle() {
    let materials = "wall { diffusemap _white }\nhard { lightFalloffImage _white { map _white } }";
    let library = game(Dialect::Doom3, materials);
    let mut frame = wall(&library);
    frame.lights.push(Light::point(
        library.load_light("hard"),
        Vec3::NEG_Y * 15.0,
        20.0,
    ));
    for fusion in [Fusion::Off, Fusion::On] {
        let picture = paint(&mut renderer(&GPU, fusion), &frame.to_world(), &frame);
        // The near face of the light's box reaches 19.6 pixels from the middle.
        assert_ne!(picture.texel(48 + 18, 48)[0], 0, "{fusion:?}");
        assert_eq!(picture.texel(48 + 22, 48)[0], 0, "{fusion:?}");
    }
}

#[test]
fn a_caster_behind_the_camera_still_casts_its_shadow() {
    let library = game(Dialect::Doom3, "wall { diffusemap _white }");
    let mut frame = wall(&library);
    let cube = Surface::new(Shape::Cube.mesh(), library.load("wall"));
    let behind = Mat4::from_translation(Vec3::NEG_Y * 200.0) * Mat4::from_scale(Vec3::splat(0.3));
    frame.surfaces.push(cube.at(behind));
    let lamp = library.load_light("lights/defaultPointLight");
    frame
        .lights
        .push(Light::point(lamp, Vec3::NEG_Y * 400.0, 1200.0));

    let picture = paint(&mut renderer(&GPU, Fusion::On), &frame.to_world(), &frame);
    assert_eq!(picture.texel(48, 48)[0], 0);
    assert_ne!(picture.texel(10, 10)[0], 0);
}

#[test]
fn a_shadow_is_the_same_among_hundreds_of_casters() {
    let library = game(Dialect::Doom3, "wall { diffusemap _white }");
    let mut frame = wall(&library);
    let cube = Surface::new(Shape::Cube.mesh(), library.load("wall"));
    let place = |y| Mat4::from_translation(Vec3::Y * y) * Mat4::from_scale(Vec3::splat(0.3));
    frame.surfaces.push(cube.clone().at(place(-200.0)));
    let lamp = library.load_light("lights/defaultPointLight");
    frame
        .lights
        .push(Light::point(lamp, Vec3::NEG_Y * 400.0, 1200.0));
    let alone = paint(&mut renderer(&GPU, Fusion::On), &frame.to_world(), &frame);

    let behind_the_wall = cube.at(place(100.0));
    frame
        .surfaces
        .extend(std::iter::repeat_n(behind_the_wall, 200));
    let crowded = paint(&mut renderer(&GPU, Fusion::On), &frame.to_world(), &frame);
    assert_eq!(crowded.texel(48, 48)[0], 0);
    assert_eq!(greatest_difference(&alone, &crowded), 0);
}

#[test]
fn a_light_with_no_end_is_not_culled() {
    let library = game(Dialect::Doom3, "wall { diffusemap _white }");
    let mut frame = wall(&library);
    let lamp = library.load_light("lights/defaultProjectedLight");
    let mut light = Light::point(lamp, Vec3::NEG_Y * 100.0, 1.0);
    // The falloff runs across the beam, so the pyramid is open.
    light.shape = LightShape::Projected {
        target: Vec3::Y * 50.0,
        right: Vec3::X * 20.0,
        up: Vec3::Z * 20.0,
        start: Vec3::NEG_X * 30.0,
        end: Vec3::X * 30.0,
    };
    frame.lights.push(light);
    let picture = paint(&mut renderer(&GPU, Fusion::On), &frame.to_world(), &frame);
    assert_ne!(picture.texel(48, 48)[0], 0);
}

#[test]
fn lights_past_the_limit_are_left_out_and_named() {
    let library = game(Dialect::Doom3, "wall { noShadows { map _white } }");
    let mut frame = wall(&library);
    frame.surfaces = vec![frame.surfaces[0].clone(); 1024];
    let light = Light::point(
        library.load_light("lights/defaultPointLight"),
        Vec3::ZERO,
        300.0,
    );
    frame.lights = vec![light; idmtr::limits::VIEW_INTERACTIONS / 1024 + 1];
    let plan = Plan::new(&frame.to_world(), &frame, Output::new([8, 8]));
    assert!(plan.notes()[0].message.contains("some lights are left out"));
}

#[test]
fn a_world_follows_the_saves_of_its_materials_and_its_lighting() {
    let program = |color: &str| {
        format!(
            "!!ARBvp1.0 OPTION ARB_position_invariant; END !!ARBfp1.0 MOV result.color, {color}; END"
        )
    };
    let material =
        |extra: &str| format!("wall {{ diffusemap _white\n{extra} }}\nlamp {{ {{ map _white }} }}");
    let game = folder(&[]);
    write(game.path(), "materials/a.mtr", material(""));
    write(
        game.path(),
        "glprogs/interaction.vfp",
        program("{1, 0, 0, 1}"),
    );
    let library = Library::open(game.path()).unwrap();
    let mut frame = wall(&library);
    frame.lights.push(Light::point(
        library.load_light("lamp"),
        Vec3::NEG_Y * 50.0,
        300.0,
    ));
    let mut world = frame.to_world();
    let mut renderer = renderer(&GPU, Fusion::On);
    assert_eq!(
        paint(&mut renderer, &world, &frame).texel(48, 48),
        [255, 0, 0, 255]
    );

    let mut save = |path: &str, text: String| {
        write(game.path(), path, text);

        world.reload(&library, &library.refresh_paths([path]));
        let seen = paint(&mut renderer, &world, &frame).texel(48, 48);
        assert_eq!(renderer.stats().interactions_computed, 0);
        seen
    };
    assert_eq!(
        save("glprogs/interaction.vfp", program("{0, 1, 0, 1}")),
        [0, 255, 0, 255]
    );
    assert_eq!(
        save("materials/a.mtr", material("{ blend add\nmap _white }")),
        [255; 4]
    );
}
