//! Reads one brush or patch of a `.map`, in any of its forms, into the space of its entity.

use glam::{Vec2, Vec3, Vec4};

use super::scanner::{Scanned, Scanner};
use crate::diagnostic::Span;
use crate::{limits, names};

/// What every Quake 3 side gets, whatever its numbers say (`idMapBrush::ParseQ3`).
const QUAKE_3_MAPPING: [Vec3; 2] = [Vec3::new(0.03125, 0.0, 0.0), Vec3::new(0.0, 0.03125, 0.0)];

/// A material as it is written in the file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MaterialName {
    pub span: Span,
    /// Whether it is written without its leading `textures/`.
    pub is_short: bool,
}

impl MaterialName {
    /// The whole name, given the text of its file.
    pub fn whole(self, text: &[u8]) -> String {
        whole_name(&text[self.span.range()], self.is_short)
    }
}

pub(super) fn whole_name(written: &[u8], is_short: bool) -> String {
    let folder = if is_short { "textures/" } else { "" };
    format!("{folder}{}", names::from_bytes(written))
}

#[derive(Debug)]
pub(super) struct Side {
    /// The solid is where `plane · (p, 1)` is not positive.
    pub plane: Vec4,
    /// The rows that give s and t.
    pub mapping: [Vec3; 2],
    pub material: MaterialName,
}

#[derive(Debug)]
pub(super) struct Brush {
    pub sides: Vec<Side>,
    /// The entity's origin, which shifts the textures.
    pub origin: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ControlPoint {
    pub position: Vec3,
    pub st: Vec2,
}

/// How many equal steps each curve of a `patchDef3` is cut into.
#[derive(Clone, Copy, Debug)]
pub(super) struct Steps {
    pub across_lists: usize,
    pub along_lists: usize,
}

#[derive(Debug)]
pub(super) struct Patch {
    pub material: MaterialName,
    /// List after list. Their number and their length are odd, and at least 3.
    pub points: Vec<ControlPoint>,
    pub list_length: usize,
    pub steps: Option<Steps>,
}

#[derive(Debug)]
pub(super) enum Shape {
    Brush(Brush),
    Patch(Patch),
}

#[derive(Debug)]
pub(super) struct Primitive {
    /// Its opening brace.
    pub span: Span,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BrushForm {
    Planes,
    Points,
    Quake3,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subdivision {
    Automatic,
    Fixed,
}

/// A primitive that has been found, and not yet read.
#[derive(Clone, Copy)]
pub(super) struct Unread {
    /// From after its `{` to its end.
    pub body: Span,
    /// The entity's origin, as far as it had been read by then.
    pub origin: Vec3,
    pub has_short_names: bool,
}

impl Unread {
    pub fn read(self, text: &[u8]) -> Scanned<Primitive> {
        let mut scanner = Scanner::within(text, self.body);
        let shape = if scanner.peek() == Some(b'(') {
            self.brush(&mut scanner, BrushForm::Quake3)?
        } else if scanner.eat_word("brushDef3") || scanner.eat_word("brushDef2") {
            self.brush(&mut scanner, BrushForm::Planes)?
        } else if scanner.eat_word("brushDef") {
            self.brush(&mut scanner, BrushForm::Points)?
        } else if scanner.eat_word("patchDef2") {
            self.patch(&mut scanner, Subdivision::Automatic)?
        } else if scanner.eat_word("patchDef3") {
            self.patch(&mut scanner, Subdivision::Fixed)?
        } else {
            return Err(scanner.unexpected("`brushDef3`, `patchDef2` or `patchDef3`"));
        };
        scanner.expect(b'}')?;
        let start = self.body.start as usize;
        let span = Span::new(start - 1, start);
        Ok(Primitive { span, shape })
    }

    fn brush(self, scanner: &mut Scanner<'_>, form: BrushForm) -> Scanned<Shape> {
        /// Most brushes are boxes.
        const USUAL_SIDES: usize = 6;

        if form != BrushForm::Quake3 {
            scanner.expect(b'{')?;
        }
        let mut sides = Vec::with_capacity(USUAL_SIDES);
        loop {
            skip_pairs(scanner)?;
            if scanner.peek() == Some(b'}') {
                break;
            }
            if sides.len() == limits::BRUSH_SIDES {
                let expected = format!("`}}` after the limit of {} sides", limits::BRUSH_SIDES);
                return Err(scanner.unexpected(expected));
            }
            sides.push(self.side(scanner, form)?);
        }
        if form != BrushForm::Quake3 {
            scanner.expect(b'}')?;
        }
        let origin = self.origin;
        Ok(Shape::Brush(Brush { sides, origin }))
    }

    fn side(self, scanner: &mut Scanner<'_>, form: BrushForm) -> Scanned<Side> {
        let plane = if form == BrushForm::Planes {
            Vec4::from(scanner.numbers()?)
        } else {
            let first = Vec3::from(scanner.numbers()?) - self.origin;
            let second = Vec3::from(scanner.numbers()?) - self.origin;
            let third = Vec3::from(scanner.numbers()?) - self.origin;
            let normal = (first - second).cross(third - second).normalize_or_zero();
            normal.extend(-normal.dot(second))
        };
        let mut mapping = QUAKE_3_MAPPING;
        if form != BrushForm::Quake3 {
            scanner.expect(b'(')?;
            mapping = [scanner.numbers()?.into(), scanner.numbers()?.into()];
            scanner.expect(b')')?;
        }
        let material = MaterialName {
            span: scanner.name("a material")?,
            is_short: self.has_short_names || form == BrushForm::Quake3,
        };
        // The numbers that may end a side mean nothing, and are nearly always these.
        scanner.skip_exactly(b" 0 0 0\n");
        while matches!(scanner.peek(), Some(b'0'..=b'9' | b'-' | b'.')) {
            scanner.number()?;
        }
        Ok(Side {
            plane,
            mapping,
            material,
        })
    }

    fn patch(self, scanner: &mut Scanner<'_>, subdivision: Subdivision) -> Scanned<Shape> {
        scanner.expect(b'{')?;
        let material = MaterialName {
            span: scanner.name("a material")?,
            is_short: self.has_short_names,
        };
        scanner.expect(b'(')?;
        let list_count = patch_side(scanner)?;
        let list_length = patch_side(scanner)?;
        let mut steps = None;
        if subdivision == Subdivision::Fixed {
            steps = Some(Steps {
                across_lists: scanner.count_up_to(limits::PATCH_STEPS, "steps")?.max(1),
                along_lists: scanner.count_up_to(limits::PATCH_STEPS, "steps")?.max(1),
            });
        }
        scanner.vector()?;
        scanner.expect(b')')?;

        let mut points = Vec::new();
        scanner.expect(b'(')?;
        for _ in 0..list_count {
            scanner.expect(b'(')?;
            for _ in 0..list_length {
                let [x, y, z, s, t] = scanner.numbers()?;
                points.push(ControlPoint {
                    position: Vec3::new(x, y, z) - self.origin,
                    st: Vec2::new(s, t),
                });
            }
            scanner.expect(b')')?;
        }
        scanner.expect(b')')?;
        skip_pairs(scanner)?;
        scanner.expect(b'}')?;
        Ok(Shape::Patch(Patch {
            material,
            points,
            list_length,
            steps,
        }))
    }
}

fn patch_side(scanner: &mut Scanner<'_>) -> Scanned<usize> {
    let before = scanner.clone();
    let count = scanner.count_up_to(limits::PATCH_SIDE, "control points")?;
    if count < 3 || count.is_multiple_of(2) {
        return Err(before.unexpected("an odd number of control points, and at least 3"));
    }
    Ok(count)
}

/// Editors may keep keys of their own in a primitive.
fn skip_pairs(scanner: &mut Scanner<'_>) -> Scanned<()> {
    while scanner.peek() == Some(b'"') {
        scanner.name("a key")?;
        scanner.name("a value")?;
    }
    Ok(())
}
