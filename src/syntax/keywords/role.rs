//! What each argument of a keyword is, or names, as its row says.

use super::{ImageOption, Key, Keyword, Level, Shape};
use crate::syntax::{Argument, CubeLayout, Statement, Tree};

/// What an argument is, or what it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArgumentRole {
    /// A row of the keyword table, such as a blend mode or an image option.
    Keyword,
    /// Any token, which means something if it is a word of this level.
    Word(Level),
    /// A number.
    Number,
    /// An expression.
    Expression,
    /// An image program.
    Image,
    /// The image program of a cube map whose faces are stored like this.
    CubeMap(CubeLayout),
    /// The name of an image, as a single token.
    ImageName,
    /// The name of a table.
    Table,
    /// The name of a particle system.
    Particle,
    /// The file in `glprogs/` that draws a stage.
    Program,
    /// A file in `glprogs/` in a language that idmtr does not read.
    Shader,
    /// The path of a video.
    Video,
    /// The path of a GUI, or one of the words that stand for an entity's own.
    Gui,
    /// Text that names nothing in the game's files.
    Other,
}

impl Key {
    /// How the faces are stored, if this makes an image a cube map.
    pub(crate) fn cube_layout(self) -> Option<CubeLayout> {
        match self {
            Self::Option(ImageOption::Cube(layout)) => Some(layout),
            Self::AmbientDiffuse | Self::AmbientSpecular => Some(CubeLayout::Native),
            Self::Bundle(keys) => keys.iter().find_map(|key| key.cube_layout()),
            _ => None,
        }
    }
}

impl Keyword {
    /// The role of the argument that is any one token, if it has one. No row has two.
    fn token_role(&self) -> Option<ArgumentRole> {
        self.shapes.iter().find_map(|shape| match *shape {
            Shape::Token(role) | Shape::OnLine(role) | Shape::NeededOnLine(role) => Some(role),
            Shape::Rest => Some(ArgumentRole::Other),
            _ => None,
        })
    }

    fn has_switches(&self) -> bool {
        matches!(self.shapes, [Shape::Switch(_) | Shape::Switches(_), ..])
    }
}

impl Tree {
    /// The arguments that a statement was given, each with its role.
    pub fn roles(&self, statement: &Statement) -> Vec<(Argument, ArgumentRole)> {
        let arguments = self.arguments(statement);
        // In `deform turbulent sinTable`, the row of `turbulent` describes what follows it.
        let mut row = statement.keyword;
        let mut cube = row.key.cube_layout();
        let mut roles = Vec::new();
        for (index, &argument) in arguments.iter().enumerate() {
            let is_switch = row.has_switches() && index + 1 < arguments.len();
            let role = match argument {
                Argument::Absent => continue,
                Argument::Keyword(chosen, _) => {
                    row = chosen;
                    cube = chosen.key.cube_layout().or(cube);
                    ArgumentRole::Keyword
                }
                Argument::Expr(_) => ArgumentRole::Expression,
                Argument::Image(_) => cube.map_or(ArgumentRole::Image, ArgumentRole::CubeMap),
                Argument::Word(_) if is_switch => ArgumentRole::Other,
                Argument::Word(_) => row.token_role().unwrap_or(ArgumentRole::Other),
                Argument::Number(..) => row.token_role().unwrap_or(ArgumentRole::Number),
            };
            roles.push((argument, role));
        }
        roles
    }
}

#[cfg(test)]
mod tests {
    use super::ArgumentRole::*;
    use super::*;
    use crate::dialect::Dialect;
    use crate::syntax::testing::parse;

    fn roles(body: &str) -> Vec<ArgumentRole> {
        let tree = parse(Dialect::Doom3, body);
        let (statement, _) = tree.statements().next().unwrap();
        let roles = tree.roles(statement);
        roles.into_iter().map(|(_, role)| role).collect()
    }

    #[test]
    fn a_row_says_what_its_token_names() {
        assert_eq!(roles("qer_editorimage a"), [ImageName]);
        assert_eq!(roles("sort 5"), [Word(Level::Sort)]);
        assert_eq!(roles("{ program a.vfp }"), [Program]);
        assert_eq!(roles("{ videoMap loop a.roq }"), [Other, Video]);
        assert_eq!(roles("polygonOffset"), []);
    }

    #[test]
    fn a_chosen_word_describes_what_follows_it() {
        assert_eq!(roles("deform particle a"), [Keyword, Particle]);
        assert_eq!(
            roles("deform turbulent t 1 2 3"),
            [Keyword, Table, Expression, Expression, Expression]
        );
    }

    #[test]
    fn a_cube_map_has_the_layout_of_its_keyword_or_option() {
        assert_eq!(roles("{ map a }"), [Image]);
        assert_eq!(roles("{ cubeMap a }"), [CubeMap(CubeLayout::Native)]);
        assert_eq!(
            roles("{ fragmentMap 0 cameraCubeMap clamp a }"),
            [Number, Keyword, Keyword, CubeMap(CubeLayout::Camera)]
        );
    }
}
