//! The docs and examples of the codes that parsing, lowering and loading report by themselves.

use super::Lint;
use crate::diagnostic::Code;
use crate::dialect::Dialect;

pub(super) static LINTS: [Lint; 22] = [
    Lint::new(
        Code::UnknownKeyword,
        "A keyword is misspelt or out of place, so the engine draws its default material.",
        "demo/wall
{
    {
        map textures/wall
        scrol time, 0
    }
}",
        "demo/wall
{
    {
        map textures/wall
        scroll time, 0
    }
}",
    ),
    Lint::new(
        Code::ForeignKeyword,
        "A word belongs to another engine. In this one it defaults the material.",
        "demo/wall
{
    diffusemap textures/wall
    frobstage_none
}",
        "demo/wall
{
    diffusemap textures/wall
}",
    ),
    Lint::new(
        Code::BadArgument,
        "A keyword lacks a comma or a value, or has one that it does not take, so the engine draws \
         its default material.",
        "demo/wall
{
    {
        blend gl_one, gl_dst_color
        map textures/wall
    }
}",
        "demo/wall
{
    {
        blend gl_dst_color, gl_one
        map textures/wall
    }
}",
    ),
    Lint::new(
        Code::BadExpression,
        "An expression has an unknown term or lacks a bracket, so the engine draws its default \
         material. There is no negation, and `/` needs spaces around it.",
        "demo/wall
{
    {
        map textures/wall
        scroll time/2, 0
    }
}",
        "demo/wall
{
    {
        map textures/wall
        scroll time / 2, 0
    }
}",
    ),
    Lint::new(
        Code::UnknownTable,
        "An expression looks up a table that nothing declares, so the engine draws its default \
         material. `rotate` needs `sinTable` and `cosTable`.",
        "demo/wall
{
    {
        map textures/wall
        rgb pulse[time]
    }
}",
        "table pulse { { 0, 1 } }
demo/wall
{
    {
        map textures/wall
        rgb pulse[time]
    }
}",
    ),
    Lint::new(
        Code::MissingBrace,
        "A brace is missing, or a keyword has taken it as an argument. The material is defaulted, \
         and those after it may be lost.",
        "demo/wall
{
    {
        map textures/wall
}
demo/floor { noShadows }",
        "demo/wall
{
    {
        map textures/wall
    }
}
demo/floor { noShadows }",
    ),
    Lint::new(
        Code::BadToken,
        "Text that is no token cuts a declaration short. After `@` or a backtick the rest of the \
         file is lost.",
        "demo/wall
{
    {
        map textures/wall@2x
    }
}",
        "demo/wall
{
    {
        map textures/wall
    }
}",
    ),
    Lint::new(
        Code::BadGuide,
        "A guide is not declared, or gets the wrong number of arguments.",
        r#"guide demo/wall plain("textures/wall", 2)"#,
        r#"guide demo/wall plain("textures/wall")"#,
    )
    .in_dialect(Dialect::Quake4),
    Lint::without_examples(
        Code::OverLimit,
        "Input is past a limit of the engine, of idmtr or of the graphics device. \
         [limits.md](limits.md) lists them.",
    ),
    Lint::without_examples(
        Code::BadModel,
        "A model's file is damaged, or has a format that the engine cannot load. The game shows a \
         black cube. For a model or a skin that does not exist, `check` reports \
         `missing-reference`; only a preview, which has to draw it, uses this code.",
    ),
    Lint::without_examples(
        Code::PartialModel,
        "The engine leaves out part of a model, such as polygons that are not triangles, or does \
         not load its format.",
    ),
    Lint::without_examples(
        Code::BadMap,
        "A `.map` or a `.proc` is missing, malformed or cut off.",
    ),
    Lint::without_examples(
        Code::PartialMap,
        "The engine leaves out part of a map, such as an entity whose class is not declared.",
    ),
    Lint::without_examples(
        Code::UncompiledMap,
        "A map has no `.proc`, or is shown with one that is out of date.",
    ),
    Lint::without_examples(
        Code::ReleaseRisk,
        "From `pack`: a map has no `.proc`, two names differ only in case, or the game would not \
         search an archive.",
    ),
    Lint::without_examples(
        Code::UnusedFile,
        "With `--unused`: nothing names this image or model. [release.md](release.md) says what \
         counts as a use.",
    ),
    Lint::without_examples(
        Code::UnusedDeclaration,
        "With `--unused`: nothing names this material, table, skin, particle, guide or `model`.",
    ),
    Lint::without_examples(
        Code::UnreadableFile,
        "The system refuses to read a file, a folder or an archive.",
    ),
    Lint::without_examples(
        Code::DamagedArchive,
        "A file in a `.pk4` does not match its checksum.",
    ),
    Lint::without_examples(
        Code::SkippedArchive,
        "A `.pk4` is not a ZIP archive. The game skips it without a message.",
    ),
    Lint::without_examples(
        Code::BuiltIn,
        "A preview supplies something that the game lacks: a fixed program, a standard table or a \
         default light.",
    ),
    Lint::without_examples(
        Code::NotDrawn,
        "The game shows something that a preview or an export leaves out or approximates.",
    ),
];
