//! The inputs that a vertex shader can read from a mesh.

/// A field of a [`Vertex`](crate::mesh::Vertex), in the order of that struct. Its number is its
/// location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum VertexField {
    Position,
    Normal,
    Tangent,
    Bitangent,
    TexCoord,
    Color,
}

impl VertexField {
    pub fn components(self) -> usize {
        match self {
            Self::TexCoord => 2,
            Self::Color => 4,
            _ => 3,
        }
    }
}
