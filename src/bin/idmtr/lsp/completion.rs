//! Completion. The parser is run up to the cursor, and says what it wanted there.

use idmtr::arb::{Opcode, ShaderStage};
use idmtr::diagnostic::Span;
use idmtr::dialect::FileRole;
use idmtr::syntax::keywords::Level;
use idmtr::syntax::{Declaration, DeclarationKind, Wanted, parse_material};
use serde_json::{Value, json};

use super::workspace::View;

/// The protocol's kinds of item.
#[derive(Clone, Copy)]
enum Kind {
    Function = 3,
    Variable = 6,
    Value = 12,
    Keyword = 14,
    File = 17,
    Folder = 19,
}

struct Items<'a> {
    view: &'a View<'a>,
    typed: &'a str,
    range: Value,
    items: Vec<Value>,
}

impl Items<'_> {
    fn add(&mut self, label: &str, kind: Kind, detail: &str, doc: &str) {
        self.items.push(json!({ "label": label, "kind": kind as u8, "detail": detail, "documentation": doc, "textEdit": { "range": self.range, "newText": label } }));
    }

    fn words(&mut self, level: Level) {
        let kind = match level {
            Level::ImageFunction => Kind::Function,
            Level::Term => Kind::Variable,
            _ => Kind::Keyword,
        };
        for keyword in level.keywords(self.view.library.dialect()) {
            keyword
                .names
                .iter()
                .for_each(|name| self.add(name, kind, &keyword.example(), keyword.doc));
        }
    }

    fn declared(&mut self, kind: DeclarationKind) {
        const MOST: usize = 1000;
        let typed = self.typed.to_ascii_lowercase();
        let names = self.view.library.names(kind);
        let is_many = names.len() > MOST;
        names
            .iter()
            .filter(|name| !is_many || name.contains(&typed))
            .take(MOST)
            .for_each(|name| self.add(name, Kind::Value, kind.name(), ""));
    }

    /// What lies in the folder that has been typed so far, below `root`. The engine adds `.tga` by itself.
    fn paths(&mut self, root: &str, extensions: &[&str]) {
        let folder = &self.typed[..self.typed.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        for entry in self
            .view
            .library
            .files()
            .list(format!("{root}{folder}").trim_end_matches(['/', '\\']))
        {
            let (stem, extension) = entry
                .name
                .rsplit_once('.')
                .map_or((&*entry.name, String::new()), |(stem, extension)| {
                    (stem, extension.to_ascii_lowercase())
                });
            if entry.is_folder {
                self.add(&format!("{folder}{}/", entry.name), Kind::Folder, "", "");
            } else if extensions.contains(&extension.as_str()) {
                self.add(
                    &format!(
                        "{folder}{}",
                        if matches!(&*extension, "tga" | "jpg" | "png") {
                            stem
                        } else {
                            &entry.name
                        }
                    ),
                    Kind::File,
                    &entry.name,
                    "",
                );
            }
        }
    }

    fn wanted(&mut self, wanted: Wanted) {
        let dialect = self.view.library.dialect();
        match wanted {
            Wanted::Word(Level::Blend) => [Level::Blend, Level::Factor]
                .into_iter()
                .for_each(|level| self.words(level)),
            Wanted::Word(Level::Term) => {
                self.words(Level::Term);
                self.declared(DeclarationKind::Table);
            }
            Wanted::Word(level) => self.words(level),
            Wanted::Table => self.declared(DeclarationKind::Table),
            Wanted::ProgramFile => {
                let role = if dialect.runs_arb() {
                    FileRole::ArbProgram
                } else {
                    FileRole::Shader
                };
                self.paths("glprogs/", &role.extensions(dialect).collect::<Vec<_>>());
            }
            Wanted::Image => {
                if !self.typed.contains(['/', '\\']) {
                    self.words(Level::ImageFunction);
                    idmtr::image::builtin_names(dialect)
                        .for_each(|name| self.add(name, Kind::Value, "built-in image", ""));
                }
                self.paths("", &FileRole::Image.extensions(dialect).collect::<Vec<_>>());
            }
            _ => {}
        }
    }

    /// An instruction at the start of a statement, and a binding anywhere else.
    fn program(&mut self, before: &str) {
        let stage = ShaderStage::ALL
            .iter()
            .copied()
            .max_by_key(|stage| before.rfind(stage.marker()))
            .unwrap_or(ShaderStage::Fragment);
        if before
            .rsplit([';', '\n'])
            .next()
            .is_some_and(|statement| statement.trim().is_empty())
        {
            Opcode::ALL
                .iter()
                .filter(|opcode| opcode.is_in(stage))
                .for_each(|opcode| self.add(opcode.name(), Kind::Function, opcode.meaning(), ""));
            return [
                "TEMP", "PARAM", "ATTRIB", "OUTPUT", "ALIAS", "OPTION", "END",
            ]
            .iter()
            .for_each(|word| self.add(word, Kind::Keyword, "", ""));
        }
        let own: &[&str] = match stage {
            ShaderStage::Vertex => &[
                "vertex.position",
                "vertex.normal",
                "vertex.color",
                "vertex.texcoord",
                "vertex.attrib",
                "result.position",
                "result.texcoord",
            ],
            ShaderStage::Fragment => &[
                "fragment.position",
                "fragment.color",
                "fragment.texcoord",
                "result.depth",
                "texture",
            ],
        };
        let shared = [
            "result.color",
            "program.env",
            "program.local",
            "state.matrix.mvp",
            "state.matrix.modelview",
            "state.matrix.projection",
        ];
        own.iter()
            .chain(&shared)
            .for_each(|binding| self.add(binding, Kind::Variable, "", ""));
    }
}

pub fn complete(view: &View<'_>, params: &Value) -> Value {
    let offset = view.lines.offset(&params["position"]);
    let before = view.document.text[..offset]
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_/\\.:".contains(c));
    let (start, line) = (
        before.len(),
        view.document.text[..offset]
            .rsplit('\n')
            .next()
            .unwrap_or_default(),
    );
    let mut items = Items {
        view,
        typed: &view.document.text[start..offset],
        range: view.lines.range(Span::new(start, offset)),
        items: Vec::new(),
    };
    let is_inside = |declaration: &Declaration| {
        declaration.body.start as usize <= start
            && (declaration.is_unclosed || start < declaration.body.end as usize)
    };
    match view
        .definition_at(start)
        .map(|found| found.declaration)
        .filter(is_inside)
    {
        _ if line
            .split_ascii_whitespace()
            .any(|word| word.starts_with("//") || word.starts_with('#')) => {}
        _ if view.document.is_program() => items.program(before),
        None if line.trim_start().starts_with("guide ") => items.declared(DeclarationKind::Guide),
        None => ["table", "skin", "material"]
            .iter()
            .for_each(|word| items.add(word, Kind::Keyword, "declaration", "")),
        Some(declaration) => match declaration.kind {
            DeclarationKind::Skin => items.declared(DeclarationKind::Material),
            DeclarationKind::Table => ["snap", "clamp"]
                .iter()
                .for_each(|word| items.add(word, Kind::Keyword, "table option", "")),
            DeclarationKind::Other => {}
            _ if declaration.by_guide => items.declared(DeclarationKind::Guide),
            _ => {
                let so_far = Declaration {
                    body: Span {
                        end: start as u32,
                        ..declaration.body
                    },
                    ..declaration
                };
                parse_material(&view.source, &so_far, view.library.dialect())
                    .wanted
                    .into_iter()
                    .for_each(|wanted| items.wanted(wanted));
            }
        },
    }
    json!({ "isIncomplete": true, "items": items.items })
}
