//! Generates the parsers, gives the Windows program its icon, and rebuilds when an embedded game
//! folder changes.

/// The program works without an icon, so a machine with no resource compiler only gets a warning.
#[cfg(feature = "cli")]
fn embed_icon() {
    const ICON: &str = "icon/idmtr.ico";
    if std::env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    println!("cargo::rerun-if-changed={ICON}");
    let mut resource = winresource::WindowsResource::new();
    if let Err(error) = resource.set_icon(ICON).compile_for("idmtr") {
        println!("cargo::warning=idmtr.exe gets no icon: the resource compiler failed: {error}");
    }
}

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
    #[cfg(feature = "cli")]
    embed_icon();
    lalrpop::Configuration::new()
        .set_in_dir("grammar")
        .set_out_dir(std::env::var("OUT_DIR")?)
        .process()
}
