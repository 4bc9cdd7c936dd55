//! Every word of a GUI. The parser, did-you-mean, hover, completion and the reference read these
//! rows, and a test compiles each example.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::model::{Field, Setting};
use crate::dialect::bits::*;
use crate::dialect::{Dialect, Dialects};

/// What follows a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// A name, and items in braces.
    Window,
    /// So many expressions, with commas between them.
    Expressions(usize),
    /// A name, and so many expressions.
    Definition(usize),
    /// So many plain numbers, with commas between them.
    Numbers(usize),
    /// One token.
    Word,
    /// Whatever is left of the line.
    Line,
    /// A script.
    Script,
    /// One token, and a script.
    WordAndScript,
    /// In a script: at least so many tokens, up to `;`.
    Command(usize),
    /// In a script: `if` or `else`.
    Branch,
}

/// What a word does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Key {
    Window,
    Field(Field),
    Setting(Setting),
    Font,
    Float,
    Vec4,
    OnTime,
    OnEvent,
    /// A script that waits for the player or the game.
    Waits,
    Set,
    Transition,
    ResetTime,
    EvalRegs,
    /// It has no effect on the picture.
    Inert,
    /// It has an effect that idmtr does not draw.
    Unshown,
}

/// One row of the table.
#[derive(Debug)]
#[non_exhaustive]
pub struct Keyword {
    /// The words that this row is for.
    pub spellings: &'static [&'static str],
    /// The engines that have them.
    pub dialects: Dialects,
    /// What follows them.
    pub shape: Shape,
    /// A use of the first word.
    pub example: &'static str,
    /// What they do.
    pub doc: &'static str,
    pub(crate) key: Key,
}

impl Keyword {
    /// Whether it stands in a script, and not among a window's items.
    pub fn is_command(&self) -> bool {
        matches!(self.shape, Shape::Command(_) | Shape::Branch)
    }

    /// Whether it names a variable, which scripts can change.
    pub fn is_variable(&self) -> bool {
        matches!(self.key, Key::Field(_))
    }

    /// Whether the engine knows it only in the case that it has here.
    pub(super) fn is_case_sensitive(&self) -> bool {
        matches!(
            self.shape,
            Shape::Window | Shape::Definition(_) | Shape::WordAndScript
        )
    }
}

/// The row of a word in any case, with the word as that row spells it.
pub fn find(word: &str, dialect: Dialect) -> Option<(&'static Keyword, &'static str)> {
    type Rows = Vec<(&'static Keyword, &'static str)>;
    static BY_WORD: LazyLock<HashMap<String, Rows>> = LazyLock::new(|| {
        let mut by_word = HashMap::<String, Rows>::default();
        for keyword in KEYWORDS {
            for spelling in keyword.spellings {
                by_word
                    .entry(spelling.to_ascii_lowercase())
                    .or_default()
                    .push((keyword, spelling));
            }
        }
        by_word
    });
    let rows = BY_WORD.get(&word.to_ascii_lowercase())?;
    rows.iter()
        .copied()
        .find(|(keyword, _)| keyword.dialects.contains(dialect))
}

/// The rows of one engine.
pub fn of(dialect: Dialect) -> impl Iterator<Item = &'static Keyword> {
    KEYWORDS
        .iter()
        .filter(move |keyword| keyword.dialects.contains(dialect))
}

const fn row(
    spellings: &'static [&'static str],
    dialects: u8,
    key: Key,
    shape: Shape,
    example: &'static str,
    doc: &'static str,
) -> Keyword {
    Keyword {
        spellings,
        dialects: Dialects(dialects),
        shape,
        example,
        doc,
        key,
    }
}

use Field as F;
use Setting as S;
use Shape::*;

/// Every row.
#[rustfmt::skip]
pub static KEYWORDS: &[Keyword] = &[
    row(&["windowDef"], ALL, Key::Window, Window, "windowDef label { rect 0, 0, 320, 40 }", "A window within this one, drawn after it and cut by its inside. The file itself is one, the desktop, 640 by 480."),
    row(&["editDef", "listDef", "choiceDef", "sliderDef", "bindDef", "fieldDef", "markerDef", "renderDef", "animationDef", "gameSSDDef", "gameBearShootDef", "gameBustOutDef"], ALL, Key::Unshown, Window, "editDef name { rect 0, 0, 320, 40 }", "A window of another kind, as menus have. idmtr draws it as a `windowDef`."),
    row(&["buttonDef", "superWindowDef", "tabContainerDef", "tabDef", "creditDef", "splineDef"], PREY, Key::Unshown, Window, "buttonDef ok { rect 0, 0, 80, 40 }", "A window of one of Prey's own kinds. idmtr draws it as a `windowDef`."),
    row(&["float", "definefloat"], ALL, Key::Float, Definition(1), "float level 0", "A variable of this window. Name it as `\"WINDOW::NAME\"`: in its own window's expressions, the bare name is 0."),
    row(&["definevec4"], ALL, Key::Vec4, Definition(4), "definevec4 warm 1, 0.5, 0.1, 1", "A variable of four numbers. It belongs to the desktop, wherever it is written."),

    row(&["rect"], ALL, Key::Field(F::Rect), Expressions(4), "rect 20, 20, 600, 80", "The window's x, y, width and height, from the top left of its parent's inside."),
    row(&["backcolor"], ALL, Key::Field(F::BackColor), Expressions(4), "backcolor 0, 0, 0.2, 1", "The colour that fills the window. By default there is none."),
    row(&["bordercolor"], ALL, Key::Field(F::BorderColor), Expressions(4), "bordercolor 1, 1, 1, 0.5", "The colour of the border, which also needs a `bordersize`."),
    row(&["matcolor"], ALL, Key::Field(F::MatColor), Expressions(4), "matcolor 1, 1, 1, 0.5", "Parms 0 to 3 of the `background` material."),
    row(&["forecolor"], ALL, Key::Field(F::ForeColor), Expressions(4), "forecolor 1, 0.8, 0, 1", "The colour of the text."),
    row(&["hovercolor"], ALL, Key::Field(F::HoverColor), Expressions(4), "hovercolor 1, 1, 1, 1", "The colour of the text under the cursor, in some kinds of window."),
    row(&["visible"], ALL, Key::Field(F::Visible), Expressions(1), "visible 0", "With 0, neither the window nor its children are drawn. Their scripts still run."),
    row(&["rotate"], ALL, Key::Field(F::Rotate), Expressions(1), "rotate time * 0.09", "Degrees that the window is turned anticlockwise about its middle, after it is cut."),
    row(&["textscale"], ALL, Key::Field(F::TextScale), Expressions(1), "textscale 0.5", "The size of the text: 1 is 48 units, and the default 0.35."),
    row(&["noevents"], ALL, Key::Field(F::NoEvents), Expressions(1), "noevents 1", "The window ignores the player."),
    row(&["hidecursor"], ALL, Key::Field(F::HideCursor), Expressions(1), "hidecursor 1", "The cursor is not drawn."),
    row(&["text"], ALL, Key::Field(F::Text), Word, "text \"gui::gui_parm1\"", "The text. `\"gui::KEY\"` follows that state, `\"#str_…\"` is one of the game's strings, and `^1` to `^9` change the colour."),
    row(&["background"], ALL, Key::Field(F::Background), Word, "background \"_white\"", "A material or an image, stretched over the window. `\"gui::KEY\"` follows that state."),
    row(&["notime"], ALL, Key::Field(F::NoTime), Word, "notime 1", "The window's `onTime` scripts wait for a `resetTime`."),

    row(&["matscalex"], ALL, Key::Setting(S::MatScaleX), Numbers(1), "matscalex 2", "How often the background repeats across. A negative number mirrors it."),
    row(&["matscaley"], ALL, Key::Setting(S::MatScaleY), Numbers(1), "matscaley -1", "How often the background repeats downwards. A negative number mirrors it."),
    row(&["naturalmatscale"], ALL, Key::Setting(S::NaturalMatScale), Numbers(1), "naturalmatscale 1", "The background has one texel for each unit, before `matscalex` and `matscaley`."),
    row(&["bordersize"], ALL, Key::Setting(S::BorderSize), Numbers(1), "bordersize 2", "The width of the border. It also moves the inside right and down."),
    row(&["textalign"], ALL, Key::Setting(S::TextAlign), Numbers(1), "textalign 1", "0 puts each line at the left, 1 in the middle and 2 at the right."),
    row(&["textalignx"], ALL, Key::Setting(S::TextAlignX), Numbers(1), "textalignx 8", "Moves the text to the right."),
    row(&["textaligny"], ALL, Key::Setting(S::TextAlignY), Numbers(1), "textaligny -2", "Moves the text down."),
    row(&["shadow"], ALL, Key::Setting(S::Shadow), Numbers(1), "shadow 2", "Draws the text in black first, so far to the right and down."),
    row(&["shear"], ALL, Key::Setting(S::Shear), Numbers(2), "shear 0, -0.3", "Slants the window: the first number moves y by x, and the second x by y."),
    row(&["noclip"], ALL, Key::Setting(S::NoClip), Numbers(1), "noclip 1", "A window with children, scripts or operators cuts nothing. Any other is cut by nothing."),
    row(&["nowrap"], ALL, Key::Setting(S::NoWrap), Numbers(1), "nowrap 1", "Only the first line of the text is drawn."),
    row(&["invertrect"], ALL, Key::Setting(S::InvertRect), Numbers(1), "invertrect 1", "The x and y of `rect` are its bottom right corner, so a bar grows upwards."),
    row(&["forceaspectwidth"], ALL, Key::Setting(S::AspectWidth), Numbers(1), "forceaspectwidth 1280", "The width of the screen in this window's units, in place of 640."),
    row(&["forceaspectheight"], ALL, Key::Setting(S::AspectHeight), Numbers(1), "forceaspectheight 240", "The height of the screen in this window's units, in place of 480."),
    row(&["font"], ALL, Key::Font, Word, "font \"fonts\"", "The font: `\"fonts/NAME\"` is in `fonts/english/NAME/`, and `\"fonts\"` is the default."),
    row(&["comment", "name", "play", "nocursor", "modal", "wantenter", "menugui", "runscript", "varbackground"], ALL, Key::Inert, Word, "comment \"A door\"", "These concern the editor, sound or input, and change nothing in the picture."),
    row(&["showtime", "showcoords", "scaleto43", "cstanchor", "cstanchorto", "cstanchorfactor", "cstnoclipbackground"], ALL, Key::Unshown, Line, "showtime 1", "Aids to debugging, and dhewm3's settings for wide menus. idmtr leaves them out."),
    row(&["textspacing", "textstyle", "matcolor_r", "matcolor_g", "matcolor_b", "matcolor_x", "matcolor_y", "matcolor_z", "matcolor_w", "forecolor_r", "forecolor_g", "forecolor_b", "forecolor_x", "forecolor_y", "forecolor_z", "forecolor_w", "backcolor_r", "backcolor_g", "backcolor_b", "backcolor_x", "backcolor_y", "backcolor_z", "backcolor_w", "bordercolor_r", "bordercolor_g", "bordercolor_b", "bordercolor_x", "bordercolor_y", "bordercolor_z", "bordercolor_w", "rect_x", "rect_y", "rect_w", "rect_h", "defineicon", "alwaysthink", "chatwindow"], Q4, Key::Unshown, Line, "textspacing -2", "Quake 4's own settings, and its names for one part of a colour or a `rect`. idmtr leaves them out."),

    row(&["onTime"], ALL, Key::OnTime, WordAndScript, "onTime 500 { resetTime \"0\"; }", "Runs once, when the window's clock reaches so many milliseconds. `resetTime` arms it again."),
    row(&["onEvent"], ALL, Key::OnEvent, Script, "onEvent { set \"text\" \"$gui::status\"; }", "Runs at every tick, which is every 16 ms."),
    row(&["onNamedEvent"], ALL, Key::Waits, WordAndScript, "onNamedEvent open { set \"visible\" \"1\"; }", "Runs when the game sends this name, and so never in idmtr."),
    row(&["onActivate", "onDeactivate", "onTrigger", "onAction", "onActionRelease", "onMouseEnter", "onMouseExit", "onEnter", "onEnterRelease", "onESC"], ALL, Key::Waits, Script, "onActivate { set \"visible\" \"1\"; }", "These wait for the player or the game. None runs at the start, and none in idmtr."),
    row(&["onInit", "onBackAction", "onTabRelease", "onGainFocus", "onLoseFocus", "onSelChange", "onJoyStart", "onJoySelect", "onJoyBack", "onJoyLShoulder", "onJoyRShoulder", "onJoyUp", "onJoyDown", "onJoyLeft", "onJoyRight", "onJoyButton1", "onJoyButton2", "onJoyBackButton"], Q4, Key::Waits, Script, "onInit { set \"visible\" \"1\"; }", "Quake 4's own events. None runs in idmtr."),
    row(&["onStartup", "onTabActivate", "onSliderChange", "onMaxChars"], PREY, Key::Waits, Script, "onStartup { set \"visible\" \"1\"; }", "Prey's own events. None runs in idmtr."),

    row(&["set"], ALL, Key::Set, Command(2), "set \"backcolor\" \"1 0 0 1\";", "Stores a value in `NAME`, `WINDOW::NAME` or `gui::KEY`, which then no longer follows its expression. `$VARIABLE` is that variable's value."),
    row(&["transition"], ALL, Key::Transition, Command(4), "transition \"matcolor\" \"1 1 1 0\" \"1 1 1 1\" \"500\";", "Moves a variable from one value to another in so many milliseconds. Two more numbers are the shares of that time spent speeding up and slowing down."),
    row(&["resetTime"], ALL, Key::ResetTime, Command(0), "resetTime \"0\";", "Sets the clock of this window, or of one named first, clears its `notime`, and arms its later `onTime` scripts."),
    row(&["evalRegs"], ALL, Key::EvalRegs, Command(0), "evalRegs;", "Works out the window's expressions now."),
    row(&["if", "else"], ALL, Key::Inert, Branch, "if ( \"gui::open\" == 1 ) { set \"visible\" \"1\"; }", "Chooses by the condition as it was last worked out, so it does not see a `set` of the same tick."),
    row(&["localSound", "runScript", "setFocus", "showCursor", "resetCinematics", "endGame"], ALL, Key::Inert, Command(0), "localSound \"guisounds_click\";", "These commands change nothing in the picture."),
    row(&["namedEvent", "stopTransitions", "consoleCmd", "resetVideo", "nonInteractive", "setLightColor"], Q4 | PREY | TDM, Key::Unshown, Command(0), "namedEvent \"open\";", "Commands of later engines. idmtr leaves them out."),
];
