//! Every ceiling on input, in one place. Reaching one is a diagnostic, never a crash.

/// Bytes in one file, loose or unpacked from an archive.
pub const FILE_BYTES: u64 = 512 << 20;
/// Bytes in one text file: declarations, a program or a scene.
pub const TEXT_BYTES: u64 = 64 << 20;
/// Entries in one archive.
pub const ARCHIVE_ENTRIES: usize = 1 << 20;
/// Bytes by which the files of a container, which may overlap, are together longer than it.
pub const CONTAINER_OVERLAP: u64 = FILE_BYTES;
/// Bytes in a name that is stored once and used many times: that of a file in a container, or of a
/// map's `overrideMaterial`.
pub const NAME_BYTES: usize = 4096;
/// Folders within folders, where a listing descends.
pub const FOLDER_DEPTH: usize = 32;
/// Symbolic links to folders in one game folder, counted once for each path that reaches them.
pub const FOLDER_LINKS: usize = 1024;
/// Brackets within brackets in an expression, or functions within functions in an image program.
pub const NESTING: usize = 1024;
/// Errors reported for one material or program; reading stops after them.
pub const ERRORS: usize = 100;
/// Stages in a material. This is the engine's `MAX_SHADER_STAGES`.
pub const STAGES: usize = 256;
/// Constants and operations in a material. This is the engine's `MAX_EXPRESSION_REGISTERS`, less
/// the 21 that hold inputs.
pub const EXPRESSION_SLOTS: usize = 4075;
/// Bytes of an image program that the engine keeps: `MAX_IMAGE_NAME`, less the closing zero.
pub const IMAGE_PROGRAM_BYTES: usize = 255;
/// Texels along one side of an image, or pixels along one side of a picture.
pub const IMAGE_SIDE: u32 = 16384;
/// Texels in one image, or pixels in one picture.
pub const IMAGE_TEXELS: u64 = 8192 * 8192;
/// Texels in all the images of one material, and likewise in all the steps of one image program.
pub const MATERIAL_TEXELS: u64 = 8 * IMAGE_TEXELS;
/// Texels in one frame of a video.
pub const VIDEO_TEXELS: u64 = 4096 * 2048;
/// How many frames' worth of texels a playing video holds, as it counts towards
/// [`MATERIAL_TEXELS`].
pub const VIDEO_FRAMES_HELD: u64 = 8;
/// Mirrors, monitors and other subviews in one frame.
pub const SUBVIEWS: usize = 16;
/// Subviews within subviews.
pub const SUBVIEW_DEPTH: usize = 3;
/// Stages in a particle.
pub const PARTICLE_STAGES: usize = 256;
/// Quads that one stage of a particle emits, as a model or from one surface or triangle.
pub const PARTICLE_QUADS: usize = 1 << 16;
/// Bytes that guides may add to one material.
pub const GUIDE_BYTES: usize = 32 << 10;
/// Parameters of one guide. Each takes a pass over the guide's text.
pub const GUIDE_PARAMETERS: usize = 64;
/// Instructions in one ARB program.
pub const ARB_INSTRUCTIONS: usize = 16384;
/// Temporaries in one ARB program, and likewise parameters.
pub const ARB_REGISTERS: usize = 4096;
/// Dependent instructions in a program that is drawn. Drivers overflow their stack on
/// far longer chains.
pub const SHADER_CHAIN: usize = 1024;
/// Steps of each kind that a parallax stage takes for one pixel.
pub const PARALLAX_STEPS: i32 = 256;
/// Triangles in one model, and likewise vertices.
pub const MODEL_TRIANGLES: usize = 4 << 20;
/// Bytes in the path of a model's texture, which each surface that has it gets a copy of.
pub const MODEL_PATH_BYTES: usize = 4096;
/// Corners of a concave face. Cutting one into triangles takes time by their square at worst.
pub const CONCAVE_CORNERS: usize = 16384;
/// Nodes in a Maya file.
pub const MAYA_NODES: usize = 1 << 20;
/// Words in one command of a Maya file. Maya itself writes a few thousand.
pub const MAYA_WORDS: usize = 1 << 24;
/// The `aa` of a bake. The size that it traces at is also held to [`IMAGE_SIDE`] and
/// [`IMAGE_TEXELS`].
pub const BAKE_AA: u32 = 4;
/// Times that a baked image repeats across one triangle, along either axis.
pub const BAKE_REPEATS: u32 = 16;
/// Objects in one scene file.
pub const SCENE_OBJECTS: usize = 100_000;
/// Lights in one scene file.
pub const SCENE_LIGHTS: usize = 1024;
/// Decals and overlays in one scene file.
pub const SCENE_MARKS: usize = 1024;
/// Surfaces that the lights in one view reach, counted once for each light.
pub const VIEW_INTERACTIONS: usize = 1 << 19;
/// Triangles that they light or that cast their shadows, counted likewise.
pub const VIEW_LIT_TRIANGLES: usize = 16 * MODEL_TRIANGLES;
/// Times that a portal's corner is cut by a plane, to find the areas that one view sees. Past it
/// the view takes in every area.
pub const VIEW_PORTAL_CUTS: usize = 1 << 20;
/// The same for the areas that one light sees. Past it the light has those that it touches.
pub const LIGHT_PORTAL_CUTS: usize = 1 << 16;
/// Quads of particles in one view. The stage that passes it is the last to be drawn.
pub const VIEW_PARTICLE_QUADS: usize = 1 << 18;
/// Vertices in all the different meshes of one scene. Each scale, tiling and colour makes a mesh of
/// its own.
pub const SCENE_VERTICES: usize = 2 * MODEL_TRIANGLES;
/// Bytes in one GLSL shader with its includes, and likewise in all that its macros give.
pub const GLSL_BYTES: usize = 1 << 20;
/// Includes within includes.
pub const GLSL_INCLUDE_DEPTH: usize = 32;
/// Tokens in one GLSL shader, once its macros are expanded.
pub const GLSL_TOKENS: usize = 1 << 17;
/// Statements, operations, macros or structs within each other in GLSL.
pub const GLSL_NESTING: usize = 128;
/// Functions in one GLSL shader.
pub const GLSL_FUNCTIONS: usize = 512;
/// Operations in one GLSL shader, with those of a function counted for each call of it.
pub const GLSL_OPERATIONS: usize = 1 << 17;
/// Branches and loops in one GLSL shader, counted likewise. Drivers take time by their square.
/// The largest real shader that we know has 2,174.
pub const GLSL_BRANCHES: usize = 4096;
/// Global variables and constants in one GLSL shader. Drivers take time by their square too.
pub const GLSL_GLOBALS: usize = 4096;
/// Numbers in one GLSL variable.
pub const GLSL_COMPONENTS: usize = 4096;
/// Uniforms that one GLSL program reads. So many `mat4` fit the smallest block of any GPU.
pub const GLSL_UNIFORMS: usize = 255;
/// Samplers that one GLSL program reads. Any GPU has so many.
pub const GLSL_SAMPLERS: usize = 16;
/// The `vec4` that a GLSL vertex shader passes on. OpenGL 3.3 promises as many.
pub const GLSL_VARYINGS: usize = 15;
/// Turns of all the loops that a GLSL shader runs for one vertex or pixel. After them, every loop
/// ends at once.
pub const GLSL_LOOP_TURNS: usize = 4096;
/// Bytes in one GUI with its includes, and likewise in all that its macros give.
pub const GUI_BYTES: usize = 8 << 20;
/// Includes within includes in a GUI.
pub const GUI_INCLUDE_DEPTH: usize = 32;
/// Files that one GUI includes, counted for each `#include`.
pub const GUI_INCLUDES: usize = 4096;
/// Windows, branches, brackets or macros within each other in a GUI.
pub const GUI_DEPTH: usize = 64;
/// Windows in one GUI.
pub const GUI_WINDOWS: usize = 16384;
/// Materials that one GUI can show, and likewise its fonts.
pub const GUI_MATERIALS: usize = 2048;
/// Bytes of one window's text that are drawn.
pub const GUI_TEXT_BYTES: usize = 16384;
/// Quads that one GUI draws, together with the bytes of text that it lays out.
pub const GUI_QUADS: usize = 1 << 16;
/// Unfinished transitions of one window. A new one then ends the oldest.
pub const GUI_TRANSITIONS: usize = 256;
/// Commands, operations and transitions in one tick of a GUI. After them, its scripts stop until
/// the next.
pub const GUI_TICK_STEPS: usize = 1 << 20;
/// Steps that one seek takes in a GUI that does not repeat itself. After them, its scripts stand
/// still up to the time asked for, as they do in the game while it is out of view.
pub const GUI_SEEK_STEPS: usize = 1 << 24;
/// Warnings for one GUI.
pub const GUI_TRAPS: usize = 1000;
/// Entities in one map, with those that are attached to others.
pub const MAP_ENTITIES: usize = 1 << 16;
/// Keys that are written in one `.map`.
pub const MAP_KEYS: usize = 1 << 22;
/// Brushes and patches in one `.map`.
pub const MAP_PRIMITIVES: usize = 1 << 20;
/// Surfaces in one map, counted for each entity that shows them, and likewise in one `.proc`.
pub const MAP_SURFACES: usize = 1 << 20;
/// Bytes of keys and material names in one map. Those of a class or a model count for each entity
/// that has it, and those of an entity again for each of its attachments.
pub const MAP_KEY_BYTES: usize = 1 << 30;
/// Vertices that are built from the brushes and patches of one `.map`.
pub const MAP_VERTICES: usize = MODEL_TRIANGLES / 2;
/// Areas in one `.proc`.
pub const MAP_AREAS: usize = 1 << 14;
/// Nodes on one path through the tree of a `.proc`. Those of real maps have a few dozen.
pub const MAP_TREE_DEPTH: usize = 1 << 10;
/// Portals in one `.proc`.
pub const MAP_PORTALS: usize = 1 << 14;
/// Points of one portal. This is the engine's `MAX_POINTS_ON_WINDING`.
pub const PORTAL_POINTS: usize = 64;
/// Sides of one brush.
pub const BRUSH_SIDES: usize = 256;
/// Control points along one side of a patch.
pub const PATCH_SIDE: usize = 255;
/// Steps that a `patchDef3` cuts one curve into.
pub const PATCH_STEPS: usize = 256;
/// Vertices of one patch, once it is subdivided.
pub const PATCH_VERTICES: usize = 1 << 16;
/// Declarations that one `entityDef` or `model` inherits from, directly or not.
pub const ANCESTORS: usize = 64;
/// Attachments on attachments.
pub const ATTACHMENT_DEPTH: usize = 8;
/// Keys of one entity that start alike, such as its `gui_parm`, `def_attach` or `set` keys.
pub const ENTITY_LIST_KEYS: usize = 256;
