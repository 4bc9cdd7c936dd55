//! Half a million triangles under 200 lights, for the tests and the benchmarks.

use idmtr::glam::Vec3;
use idmtr::mesh::Shape;
use idmtr::scene::{Radius, Scene, SceneCamera, SceneLight, SceneObject};

const EYE: Vec3 = Vec3::new(650.0, -300.0, 400.0);

/// 126 spheres of the gallery's bricks on a grid, with the camera turned to them.
pub fn seen() -> Scene {
    let mut scene = Scene::default().with_size([64, 64]);
    scene.camera = Some(SceneCamera::new(EYE, Vec3::new(650.0, 400.0, 0.0)));
    for row in 0..9_u8 {
        for column in 0..14_u8 {
            let mut sphere = SceneObject::of_shape(Shape::Sphere, "gallery/bricks");
            sphere.position = [100.0 * f32::from(column), 100.0 * f32::from(row), 0.0];
            scene.objects.push(sphere);
        }
    }
    for row in 0..10_u8 {
        for column in 0..20_u8 {
            let position = Vec3::new(68.0 * f32::from(column), 88.0 * f32::from(row), 90.0);
            let mut light = SceneLight::at(position);
            light.radius = Some(Radius::Even(150.0));
            light.color = Some([0.2; 3]);
            scene.lights.push(light);
        }
    }
    scene
}

/// The same, with everything behind the camera.
pub fn unseen() -> Scene {
    let mut scene = seen();
    scene.camera = Some(SceneCamera::new(EYE, EYE + Vec3::NEG_Y));
    scene
}
