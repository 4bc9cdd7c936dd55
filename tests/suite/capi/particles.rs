//! A particle's quads, through the C interface.

use std::ptr::null_mut;

use idmtr::capi::*;
use idmtr::decl::Emission;
use idmtr::glam::Mat3;

use super::host::*;
use crate::support::conformance;

#[test]
fn a_particle_gives_the_quads_that_the_library_gives() {
    let folder = conformance("effects/particles");
    let path = std::ffi::CString::new(folder.to_str().unwrap()).unwrap();
    let library = Handle::new(idmtr_library_free, |out| unsafe {
        idmtr_library_open(&path.as_ptr(), 1, c"doom3".as_ptr(), out)
    });
    let names = output(|out| unsafe { idmtr_library_particle_names(Some(&library), out) });
    assert_eq!(take_strings(names).len(), 84);
    let get = |name: &std::ffi::CStr| {
        Handle::new(idmtr_particle_free, |out| unsafe {
            idmtr_particle_get(Some(&library), name.as_ptr(), out)
        })
    };
    let describe = |particle: &IdmtrParticle| {
        described(|out, size| unsafe { idmtr_particle_describe(Some(particle), out, size) })
    };
    let broken = get(c"syntax_top_level");
    assert!(lent(describe(&broken).error).contains("`count`"));
    assert_eq!(describe(&broken).is_default, 1);
    assert_eq!(describe(&get(c"syntax_depth_hack")).depth_hack, 20.0);

    let particle = get(c"syntax_case.prt");
    assert_eq!(describe(&particle).stage_count, 1);
    let stage = described(|out, size| unsafe {
        idmtr_particle_stage_describe(Some(&particle), 0, out, size)
    });
    assert_eq!(lent(stage.material), "fx/b");
    assert_eq!((stage.most_quads, stage.cycle_seconds), (3, 1.5));

    let (object, view) = (Mat3::from_rotation_x(1.0), Mat3::from_rotation_z(2.0));
    let emission = Emission::at(1300).turned(object, view);
    let mut expected = Vec::new();
    let same = idmtr::Library::open(&folder)
        .unwrap()
        .particle("syntax_case");
    same.emit(0, &emission, &mut expected);
    let inputs = IdmtrEmission {
        milliseconds: 1300,
        parms: emission.parms,
        object_axes: object.to_cols_array_2d(),
        view_axes: view.to_cols_array_2d(),
    };
    let mut quads = [<IdmtrQuad as bytemuck::Zeroable>::zeroed(); 3];
    let mut emit = |stage, capacity, count| unsafe {
        let room = quads.as_mut_ptr();
        idmtr_particle_emit(Some(&particle), stage, Some(&inputs), room, capacity, count)
    };
    fails(
        emit(1, 3, &mut 0),
        IdmtrStatus::BadArgument,
        "no such stage",
    );
    fails(emit(0, 3, null_mut()), IdmtrStatus::BadArgument, "null");
    assert_eq!(output(|count| emit(0, 2, count)), 2);
    assert_eq!(output(|count| emit(0, 3, count)), 3);
    assert_eq!(quads, bytemuck::cast_slice(&expected));
}
