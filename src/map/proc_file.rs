//! A `.proc` file: the triangles, areas and portals that `dmap` made of a map.
//!
//! One pass finds the blocks by their braces, and the models are then read on all cores. Of a
//! shadow model only the name is read.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::areas::{Areas, Child, Node, Portal};
use super::scanner::{Scanned, Scanner};
use super::surfaces::UNSET_COLOR;
use crate::diagnostic::{Code, Diagnostic, Origin, Source, Span};
use crate::mesh::{Mesh, ModelSurface, Normals, Vertex};
use crate::{limits, names};

/// The fewest bytes that a vertex is written in, which bounds what a count may reserve.
const VERTEX_BYTES: usize = "(0 0 0 0 0 0 0 0)".len();
/// The same for a triangle.
const TRIANGLE_BYTES: usize = "0 0 0 ".len();
/// The same for a surface.
const SURFACE_BYTES: usize = "{a 0 0}".len();

#[derive(Debug)]
pub(crate) struct ProcFile {
    pub origin: Origin,
    /// By their names in lower case.
    pub(super) models: HashMap<String, Vec<ModelSurface>>,
    /// In lower case.
    shadow_models: HashSet<String>,
    /// With every portal open.
    pub(super) areas: Option<Areas>,
}

/// The blocks of a file, each from after its `{`.
#[derive(Default)]
struct Blocks {
    models: Vec<Span>,
    shadow_models: HashSet<String>,
    portals: Option<Span>,
    nodes: Option<Span>,
}

impl ProcFile {
    pub fn read(source: &Arc<Source>) -> Result<Self, Box<Diagnostic>> {
        Self::read_text(source).map_err(|error| Box::new(error.report(Code::BadMap, source)))
    }

    fn read_text(source: &Source) -> Scanned<Self> {
        let text = source.text();
        let mut scanner = Scanner::new(text);
        let blocks = find_blocks(&mut scanner)?;
        let read: Vec<_> = blocks
            .models
            .par_iter()
            .with_max_len(1)
            .map(|&span| model(&mut Scanner::within(text, span)))
            .collect();
        let models = read.into_iter().collect::<Scanned<HashMap<_, _>>>()?;

        // A file that was cut off between two blocks lacks the later ones.
        if !models.contains_key("_area0") {
            return Err(scanner.unexpected("the model `_area0`"));
        }
        let mut areas = None;
        if let Some(span) = blocks.portals {
            let mut inside = Scanner::within(text, span);
            let count = inside.count_up_to(limits::MAP_AREAS, "areas")?;
            let portals = portals(&mut inside, count)?;
            if count > 1 {
                let span = blocks.nodes.ok_or_else(|| scanner.unexpected("`nodes`"))?;
                areas = Some(Areas {
                    count,
                    portals,
                    nodes: nodes(&mut Scanner::within(text, span), count)?.into(),
                });
            }
        } else if models.contains_key("_area1") {
            return Err(scanner.unexpected("`interAreaPortals`"));
        }
        Ok(Self {
            origin: source.origin().clone(),
            models,
            shadow_models: blocks.shadow_models,
            areas,
        })
    }

    /// Where each surface names its material. Of the rest only the braces are read.
    pub fn materials(source: &Arc<Source>) -> Result<Vec<Span>, Box<Diagnostic>> {
        let text = source.text();
        let read = || -> Scanned<Vec<Span>> {
            let blocks = find_blocks(&mut Scanner::new(text))?;
            let mut materials = Vec::new();
            for span in blocks.models {
                let mut scanner = Scanner::within(text, span);
                let (_, count) = model_header(&mut scanner)?;
                for _ in 0..count {
                    materials.push(Scanner::within(text, scanner.block()?).name("a material")?);
                }
            }
            Ok(materials)
        };
        read().map_err(|error| Box::new(error.report(Code::BadMap, source)))
    }

    pub(super) fn has_shadow_model(&self, light: &str) -> bool {
        let name = format!("_prelight_{}", light.to_ascii_lowercase());
        self.shadow_models.contains(&name)
    }
}

fn find_blocks(scanner: &mut Scanner<'_>) -> Scanned<Blocks> {
    if scanner.eat_word("PROC") {
        scanner.name("a version")?;
        scanner.name("a checksum")?;
    } else if !scanner.eat_word("mapProcFile003") {
        return Err(scanner.unexpected("`mapProcFile003`"));
    }
    let mut blocks = Blocks::default();
    let mut surface_count = 0;
    while scanner.peek().is_some() {
        let before = scanner.clone();
        if scanner.eat_word("model") {
            let mut inside = scanner.clone();
            let block = scanner.block()?;
            blocks.models.push(block);
            inside.expect(b'{')?;
            let (_, count) = model_header(&mut inside)?;
            // A wrong count is reported when the model is read. An empty model takes room too.
            surface_count += count.min(block.range().len() / SURFACE_BYTES).max(1);
            if surface_count > limits::MAP_SURFACES {
                return Err(before.unexpected(format!("at most {} surfaces", limits::MAP_SURFACES)));
            }
        } else if scanner.eat_word("shadowModel") {
            before.check_room(
                blocks.shadow_models.len(),
                limits::MAP_ENTITIES,
                "shadow models",
            )?;
            let mut inside = scanner.clone();
            scanner.block()?;
            inside.expect(b'{')?;
            blocks.shadow_models.insert(model_name(&mut inside)?);
        } else if scanner.eat_word("interAreaPortals") {
            blocks.portals = Some(scanner.block()?);
        } else if scanner.eat_word("nodes") {
            blocks.nodes = Some(scanner.block()?);
        } else {
            let expected = "`model`, `shadowModel`, `interAreaPortals` or `nodes`";
            return Err(scanner.unexpected(expected));
        }
    }
    Ok(blocks)
}

fn model_name(scanner: &mut Scanner<'_>) -> Scanned<String> {
    let name = scanner.name("the name of a model")?;
    Ok(names::from_bytes(scanner.text(name)).to_ascii_lowercase())
}

/// A model's name, and how many surfaces it has.
fn model_header(scanner: &mut Scanner<'_>) -> Scanned<(String, usize)> {
    let name = model_name(scanner)?;
    let count = scanner.count()?;
    // In Quake 4, an area says whether it sees the sky.
    if matches!(scanner.peek(), Some(b'0'..=b'9')) {
        scanner.count()?;
    }
    Ok((name, count))
}

fn model(scanner: &mut Scanner<'_>) -> Scanned<(String, Vec<ModelSurface>)> {
    let (name, count) = model_header(scanner)?;
    let mut surfaces = Vec::new();
    for _ in 0..count {
        let surface = surface(scanner)?;
        if !surface.mesh.triangles().is_empty() {
            surfaces.push(surface);
        }
    }
    scanner.expect(b'}')?;
    Ok((name, surfaces))
}

fn surface(scanner: &mut Scanner<'_>) -> Scanned<ModelSurface> {
    scanner.expect(b'{')?;
    let material = scanner.name("a material")?;
    let vertex_count = scanner.count_up_to(limits::MODEL_TRIANGLES, "vertices")?;
    let before = scanner.clone();
    let index_count = scanner.count_up_to(3 * limits::MODEL_TRIANGLES, "indices")?;
    if !index_count.is_multiple_of(3) {
        return Err(before.unexpected("a number of indices that is a multiple of 3"));
    }
    let triangle_count = index_count / 3;

    let mut vertices = Vec::with_capacity(vertex_count.min(scanner.rest().len() / VERTEX_BYTES));
    for _ in 0..vertex_count {
        vertices.push(vertex(scanner)?);
    }
    let room = scanner.rest().len() / TRIANGLE_BYTES;
    let mut triangles = Vec::with_capacity(triangle_count.min(room));
    for _ in 0..triangle_count {
        let mut triangle = [0; 3];
        for corner in &mut triangle {
            *corner = index(scanner, vertex_count, "a vertex")? as u32;
        }
        triangles.push(triangle);
    }
    scanner.expect(b'}')?;
    // All that `Mesh::new` refuses has been refused above.
    let mesh = Mesh::new(vertices, triangles, Normals::Given).unwrap_or_default();
    Ok(ModelSurface {
        material: names::from_bytes(scanner.text(material)).into_owned(),
        mesh: Arc::new(mesh),
    })
}

#[inline(always)]
fn vertex(scanner: &mut Scanner<'_>) -> Scanned<Vertex> {
    scanner.expect(b'(')?;
    let position = scanner.vector()?;
    let st = Vec2::new(scanner.number()?, scanner.number()?);
    let mut vertex = Vertex {
        normal: scanner.vector()?,
        color: UNSET_COLOR,
        ..Vertex::new(position, st)
    };
    // Quake 4 may add a colour.
    if !scanner.eat(b')') {
        for channel in &mut vertex.color {
            *channel = scanner.number()? as u8;
        }
        scanner.expect(b')')?;
    }
    Ok(vertex)
}

/// Takes the index of one of `count` things.
#[inline(always)]
fn index(scanner: &mut Scanner<'_>, count: usize, what: &str) -> Scanned<usize> {
    let before = scanner.clone();
    let index = scanner.count()?;
    if index >= count {
        return Err(before.unexpected(format!("the index of {what}, below {count}")));
    }
    Ok(index)
}

fn portals(scanner: &mut Scanner<'_>, area_count: usize) -> Scanned<Vec<Portal>> {
    let mut portals = Vec::new();
    for _ in 0..scanner.count_up_to(limits::MAP_PORTALS, "portals")? {
        let point_count = scanner.count_up_to(limits::PORTAL_POINTS, "points")?;
        let mut portal = Portal {
            points: Vec::new(),
            front: index(scanner, area_count, "an area")?,
            back: index(scanner, area_count, "an area")?,
            is_shut: false,
        };
        for _ in 0..point_count {
            portal.points.push(scanner.numbers()?.into());
        }
        // In Quake 4, a portal may fade with distance.
        if scanner.eat(b'(') {
            scanner.name("an image")?;
            scanner.number()?;
            scanner.number()?;
            scanner.expect(b')')?;
        }
        if point_count >= 3 {
            portals.push(portal);
        }
    }
    scanner.expect(b'}')?;
    Ok(portals)
}

fn nodes(scanner: &mut Scanner<'_>, area_count: usize) -> Scanned<Vec<Node>> {
    const NODE_BYTES: usize = "(0 0 0 0)0 0".len();

    let before = scanner.clone();
    let count = scanner.count()?;
    if count == 0 || count > scanner.rest().len() / NODE_BYTES {
        return Err(before.unexpected("the number of the nodes that follow"));
    }
    let mut has_parent = vec![false; count];
    let mut nodes = Vec::with_capacity(count);
    for _ in 0..count {
        nodes.push(Node {
            plane: Vec4::from(scanner.numbers()?),
            positive: child(scanner, &mut has_parent, area_count)?,
            negative: child(scanner, &mut has_parent, area_count)?,
        });
    }
    scanner.expect(b'}')?;
    let most = limits::MAP_TREE_DEPTH;
    if depth(&nodes) > most {
        return Err(before.unexpected(format!("a tree that is at most {most} nodes deep")));
    }
    Ok(nodes)
}

/// How many nodes the longest path from the root has.
fn depth(nodes: &[Node]) -> usize {
    let mut deepest = 0;
    let mut pending = vec![(&nodes[0], 1)];
    while let Some((node, depth)) = pending.pop() {
        deepest = deepest.max(depth);
        for child in [node.positive, node.negative] {
            if let Child::Node(index) = child {
                pending.push((&nodes[index as usize], depth + 1));
            }
        }
    }
    deepest
}

fn child(scanner: &mut Scanner<'_>, has_parent: &mut [bool], area_count: usize) -> Scanned<Child> {
    let before = scanner.clone();
    match scanner.integer()? {
        0 => Ok(Child::Solid),
        node @ 1.. => match has_parent.get_mut(node as usize) {
            Some(has_parent @ false) => {
                *has_parent = true;
                Ok(Child::Node(node as u32))
            }
            Some(true) => Err(before.unexpected("a node that no other leads to")),
            None => Err(before.unexpected(format!("a node below {}", has_parent.len()))),
        },
        leaf => {
            let area = (-1 - leaf) as u32;
            if area as usize >= area_count {
                return Err(before.unexpected(format!("one of the {area_count} areas")));
            }
            Ok(Child::Area(area))
        }
    }
}
