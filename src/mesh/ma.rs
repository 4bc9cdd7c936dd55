//! Maya ASCII: a script of `createNode`, `setAttr` and `connectAttr` commands. Of its nodes, the
//! engine reads polygon meshes, transforms and file textures.

use foldhash::HashMap;
use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::error::{Result, check_count, check_limit, checked_path, number};
use super::ma_mesh::PolyMesh;
use super::model::{NO_MATERIAL, path_in_game};
use super::{LineError, Model, ModelError};
use crate::limits;

/// How many parents, or shading nodes, are followed. It ends a cycle.
const LONGEST_CHAIN: usize = 64;

/// Reads commands, which end with `;`, as their words. Quoted text is one word.
struct Commands<'a> {
    rest: &'a str,
    /// The line that has been reached, counted from 1.
    line: usize,
}

impl<'a> Commands<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += taken.matches('\n').count();
        taken
    }

    fn take_until(&mut self, is_end: impl FnMut(char) -> bool) -> &'a str {
        self.take(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    fn quoted(&mut self) -> Result<&'a str> {
        let mut bytes = self.rest.bytes().enumerate().skip(1);
        while let Some((index, byte)) = bytes.next() {
            match byte {
                b'\\' => _ = bytes.next(),
                b'"' => return Ok(&self.take(index + 1)[1..index]),
                _ => {}
            }
        }
        Err(ModelError::Truncated)
    }

    /// `None` at the end of the file.
    fn next(&mut self) -> Result<Option<Vec<&'a str>>> {
        let is_blank = |c: char| c.is_ascii_whitespace() || matches!(c, '(' | ')' | '\u{feff}');
        let mut words = Vec::new();
        loop {
            check_limit(words.len(), limits::MAYA_WORDS, "words in one command")?;
            self.take_until(|c| !is_blank(c));
            match self.rest.as_bytes() {
                [] if words.is_empty() => return Ok(None),
                [] => return Err(ModelError::Truncated),
                [b';', ..] => {
                    self.take(1);
                    return Ok(Some(words));
                }
                [b'/', b'/', ..] => _ = self.take_until(|c| c == '\n'),
                [b'"', ..] => words.push(self.quoted()?),
                _ => words.push(self.take_until(|c| is_blank(c) || c == ';')),
            }
        }
    }
}

fn vector(values: &[&str]) -> Result<Vec3, LineError> {
    match values {
        [x, y, z, ..] => Ok(Vec3::new(number(x)?, number(y)?, number(z)?)),
        _ => Err(LineError::TooFewNumbers("setAttr")),
    }
}

/// The word after a flag such as `-n`.
fn flag<'a>(words: &[&'a str], name: &str) -> Option<&'a str> {
    let pair = words.windows(2).find(|pair| pair[0] == name)?;
    Some(pair[1])
}

/// The engine knows no pivots, and no order of rotation but XYZ.
struct Transform {
    translation: Vec3,
    degrees: Vec3,
    scale: Vec3,
}

impl Transform {
    const IDENTITY: Self = Self {
        translation: Vec3::ZERO,
        degrees: Vec3::ZERO,
        scale: Vec3::ONE,
    };

    fn matrix(&self) -> Affine3A {
        let [x, y, z] = self.degrees.to_array().map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
        Affine3A::from_scale_rotation_translation(self.scale, rotation, self.translation)
    }
}

enum NodeKind<'a> {
    Transform(Transform),
    Mesh(Box<PolyMesh>),
    File { path: &'a str },
    Other,
}

struct Node<'a> {
    name: &'a str,
    kind: NodeKind<'a>,
    parent: Option<usize>,
    /// What gives it its colour: a mesh's shading group, that group's shader, or a shader's file.
    shaded_by: Option<usize>,
}

#[derive(Default)]
struct Graph<'a> {
    nodes: Vec<Node<'a>>,
    by_name: HashMap<&'a str, usize>,
    /// Whether `setAttr` is about the last node, and not about one that `select` has named.
    is_in_node: bool,
    /// The sum of each mesh's [`PolyMesh::size`].
    size: usize,
}

impl<'a> Graph<'a> {
    /// The node that a path such as `|group|shape.iog` ends in.
    fn find(&self, path: &str) -> Option<usize> {
        let name = path.split('.').next()?.rsplit('|').next()?;
        self.by_name.get(name).copied()
    }

    fn run(&mut self, command: &[&'a str]) -> Result<(), LineError> {
        match command {
            ["createNode", kind, flags @ ..] => self.create(kind, flags),
            ["setAttr", words @ ..] if self.is_in_node => self.set(words)?,
            ["connectAttr", from, to, ..] => self.connect(from, to),
            ["select", ..] => self.is_in_node = false,
            _ => {}
        }
        Ok(())
    }

    fn create(&mut self, kind: &str, flags: &[&'a str]) {
        let node = Node {
            name: flag(flags, "-n").unwrap_or_default(),
            kind: match kind {
                "transform" => NodeKind::Transform(Transform::IDENTITY),
                "mesh" => NodeKind::Mesh(Box::default()),
                "file" => NodeKind::File { path: "" },
                _ => NodeKind::Other,
            },
            parent: flag(flags, "-p").and_then(|parent| self.find(parent)),
            shaded_by: None,
        };
        self.by_name.insert(node.name, self.nodes.len());
        self.nodes.push(node);
        self.is_in_node = true;
    }

    fn set(&mut self, words: &[&'a str]) -> Result<(), LineError> {
        let start = words.iter().position(|word| word.starts_with('.'));
        let (Some(start), Some(node)) = (start, self.nodes.last_mut()) else {
            return Ok(());
        };
        let values = match &words[start + 1..] {
            ["-type", _, values @ ..] | values => values,
        };
        match (&mut node.kind, words[start]) {
            (NodeKind::Transform(transform), ".t") => transform.translation = vector(values)?,
            (NodeKind::Transform(transform), ".r") => transform.degrees = vector(values)?,
            (NodeKind::Transform(transform), ".s") => transform.scale = vector(values)?,
            (NodeKind::File { path }, ".ftn") => {
                *path = checked_path(values.first().unwrap_or(&""))?
            }
            (NodeKind::Mesh(mesh), attribute) => {
                self.size -= mesh.size();
                mesh.set(attribute, values)?;
                self.size += mesh.size();
            }
            _ => {}
        }
        Ok(())
    }

    fn connect(&mut self, from: &str, to: &str) {
        let (Some(source), Some(sink)) = (self.find(from), self.find(to)) else {
            return;
        };
        if from.contains(".iog") {
            self.nodes[source].shaded_by = Some(sink);
        } else if from.ends_with(".oc") {
            self.nodes[sink].shaded_by = Some(source);
        }
    }

    /// A node, and those that `link` leads to from it.
    fn chain(
        &self,
        first: usize,
        link: fn(&Node<'a>) -> Option<usize>,
    ) -> impl Iterator<Item = &Node<'a>> {
        let next = move |node: &&Node<'a>| Some(&self.nodes[link(node)?]);
        std::iter::successors(Some(&self.nodes[first]), next).take(LONGEST_CHAIN)
    }

    fn to_world(&self, index: usize) -> Affine3A {
        let mut matrix = Affine3A::IDENTITY;
        for node in self.chain(index, |node| node.parent) {
            if let NodeKind::Transform(transform) = &node.kind {
                matrix = transform.matrix() * matrix;
            }
        }
        matrix
    }

    fn texture(&self, index: usize) -> Option<&'a str> {
        let mut shaders = self.chain(index, |node| node.shaded_by);
        shaders.find_map(|node| match node.kind {
            NodeKind::File { path } => Some(path),
            _ => None,
        })
    }
}

pub(super) fn read(text: &str, game_folders: &[String]) -> Result<Model> {
    let mut commands = Commands {
        rest: text,
        line: 1,
    };
    let mut graph = Graph::default();
    while let Some(command) = commands.next()? {
        let line = commands.line;
        graph
            .run(&command)
            .map_err(|error| ModelError::Line { line, error })?;
        check_limit(graph.nodes.len(), limits::MAYA_NODES, "nodes")?;
        check_count(graph.size)?;
    }

    let mut model = Model::default();

    for (index, node) in graph.nodes.iter().enumerate() {
        let NodeKind::Mesh(polygons) = &node.kind else {
            continue;
        };
        let name = node.name;
        let texture = graph.texture(index).unwrap_or_default();

        let material = path_in_game(&texture.replace(r"\\", "/"), game_folders);
        if material.is_none() && !texture.is_empty() {
            let warning = format!("the texture of `{name}` does not lie in a game folder");
            model.warnings.push(warning);
        }
        if !polygons.is_triangulated() {
            model.warnings.push(format!(
                "the engine cannot load it, since `{name}` has faces that are not triangles; \
                 triangulate the model"
            ));
        }
        let mesh = polygons.to_mesh(graph.to_world(index))?;

        model.add(material.unwrap_or_else(|| NO_MATERIAL.to_owned()), mesh);
    }
    Ok(model)
}
