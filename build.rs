//! Generates the parsers, and rebuilds when an embedded game folder changes.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for folder in [
        "grammar",
        "materials",
        "particles",
        "glprogs",
        "guis",
        "maps",
        "textures",
        "templates",
    ] {
        println!("cargo::rerun-if-changed={folder}");
    }
    lalrpop::Configuration::new()
        .set_in_dir("grammar")
        .set_out_dir(std::env::var("OUT_DIR")?)
        .process()
}
