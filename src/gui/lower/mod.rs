//! From a syntax tree to a [`Model`], in the order in which the engine loads a GUI: windows and
//! their variables, then expressions, a first evaluation, scripts, and last the state.

mod assets;
mod expressions;
mod names;
mod scripts;
mod windows;

use std::sync::Arc;

use foldhash::HashMap;

use super::lexer::{Token, to_latin1};
use super::machine::{Machine, Progress};
use super::model::{Model, Operand, Variable, VariableId};
use super::preprocess::{Log, preprocess};
use super::tree::{Command, Expr, Head, Node, WindowDef};
use super::value::{Text, TextId, Value};
use super::{Context, Gui, GuiState, adapter};
use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::expr::Registers;
use crate::preprocess::{Checked, Language};

const DESKTOP: usize = 0;

/// A variable and the expressions that it is given.
struct Assignment {
    variable: VariableId,
    parts: Vec<Expr>,
}

struct Event<'a> {
    head: Head,
    word: Option<&'a Token>,
    script: &'a [Command],
}

/// A `float` or a `definevec4`.
#[derive(Clone, Copy)]
struct Defined {
    variable: VariableId,
    span: Span,
    /// Whether it is given just the number 0.
    is_zero: bool,
}

/// What is known of a window until it is lowered.
struct Draft<'a> {
    definition: &'a WindowDef,
    /// In written order, with the conditions of its scripts.
    assignments: Vec<Assignment>,
    events: Vec<Event<'a>>,
    /// By name, in lower case.
    defined: HashMap<String, Defined>,
    font: Option<&'a Token>,
}

struct Lowering<'a> {
    context: &'a dyn Context,
    log: &'a Log,
    nodes: &'a [Node],
    gui: &'a mut Gui,
    model: Model,
    drafts: Vec<Draft<'a>>,
    /// The windows in the order of their closing braces.
    closing_order: Vec<usize>,
    /// The first window of each name, in lower case.
    window_names: HashMap<String, usize>,
    /// The variable that holds each name of the state, in lower case.
    state: HashMap<String, VariableId>,
    text_ids: HashMap<Vec<u8>, TextId>,
    /// The game's strings that have been used, by name in lower case.
    string_ids: HashMap<String, TextId>,
    /// Whether one was not found, which is when the faults of their files are reported.
    has_missed_string: bool,
    /// Where each text is first written.
    text_spans: HashMap<TextId, Span>,
    /// The variable that holds each condition, by its root node.
    conditions: HashMap<usize, VariableId>,
    /// The variables that their own window names, and where it does.
    frozen: HashMap<VariableId, Span>,
    /// What `set` can store in each variable.
    sources: HashMap<VariableId, Vec<Operand>>,
    /// The variables that the scripts which run read.
    observed: Vec<VariableId>,
}

impl Lowering<'_> {
    fn add_variable(&mut self, value: Value) -> VariableId {
        self.model.variables.push(Variable {
            ty: value.ty(),
            state: None,
            follows_time: false,
        });
        self.model.start.values.push(value);
        self.model.start.is_live.push(true);
        VariableId(self.model.variables.len() - 1)
    }

    fn intern(&mut self, bytes: Vec<u8>) -> TextId {
        let texts = &mut self.model.texts.0;
        *self.text_ids.entry(bytes).or_insert_with_key(|bytes| {
            texts.push(Text::new(bytes.clone()));
            TextId(texts.len() - 1)
        })
    }

    /// A token's text, or the string that it names.
    fn text(&mut self, token: &Token) -> Value {
        let id = match names::strip_prefix(token.content(), "#str_") {
            Some(_) => self.translated(token),
            None => self.intern(token.bytes()),
        };
        self.text_spans.entry(id).or_insert(token.span);
        Value::Text(id)
    }

    /// The string that a `#str_` name stands for, or else that name.
    fn translated(&mut self, token: &Token) -> TextId {
        let name = token.content().to_ascii_lowercase();
        if let Some(&known) = self.string_ids.get(&name) {
            return known;
        }
        let strings = self.context.strings();
        let Some(string) = strings.get(&name) else {
            if !std::mem::replace(&mut self.has_missed_string, true) {
                for problem in &strings.problems {
                    self.log.report(problem.clone());
                }
            }
            return self.intern(token.bytes());
        };
        let id = self.intern(string.to_vec());
        self.string_ids.insert(name, id);
        id
    }

    /// Runs part of a tick on the starting memory.
    fn at_start(&mut self, run: impl FnOnce(&mut Machine<'_>)) {
        let mut memory = std::mem::take(&mut self.model.start);
        run(&mut Machine {
            model: &self.model,
            memory: &mut memory,
            registers: &mut Registers::default(),
            milliseconds: 0,
            steps: 0,
        });
        self.model.start = memory;
    }

    fn give_state(&mut self, state: &GuiState) {
        for (name, text) in state.iter() {
            if let Some(&variable) = self.state.get(name) {
                self.model.start.values[variable.0] = Value::Text(self.intern(to_latin1(text)));
            }
        }
        self.gui.state_keys.sort();
        self.gui.state_keys.dedup();
    }

    fn finish(mut self, state: &GuiState) -> Checked<()> {
        for window in 0..self.drafts.len() {
            self.lower_expressions(window)?;
        }
        let closing_order = std::mem::take(&mut self.closing_order);
        self.at_start(|machine| {
            for window in closing_order {
                machine.evaluate(window);
            }
        });
        for window in 0..self.drafts.len() {
            self.lower_scripts(window);
        }
        self.freeze();
        self.trace_time();
        self.give_state(state);
        self.load_assets();
        self.find_lost_turns();

        for (index, window) in self.model.windows.iter().enumerate() {
            self.model.start.windows.push(Progress::new(window));
            let has_scripts = !window.on_time.is_empty() || !window.on_event.is_empty();
            self.model.is_animated |= has_scripts;
            if has_scripts || window.computes || !window.copies.is_empty() {
                self.model.ticking.push(index);
            }
        }
        self.at_start(|machine| {
            for &window in &machine.model.ticking {
                machine.update(window);
            }
        });
        self.gui.model = self.model;
        Ok(())
    }
}

fn lower(
    context: &dyn Context,
    log: &Log,
    source: &Arc<Source>,
    state: &GuiState,
    gui: &mut Gui,
) -> Checked<()> {
    let tokens = preprocess(context, log, source)?;
    // A file of macros is no mistake.
    if tokens.is_empty() {
        log.report_at(
            Span::default(),
            Diagnostic::new(Code::NotDrawn, "this file has no window"),
        );
        return Ok(());
    }
    let mut nodes = Vec::new();
    let desktop = adapter::parse(context, log, &tokens, &mut nodes)?;
    gui.place = Some(log.place(desktop.name.span));
    let mut lowering = Lowering {
        context,
        log,
        nodes: &nodes,
        gui,
        model: Model::default(),
        drafts: Vec::new(),
        closing_order: Vec::new(),
        window_names: HashMap::default(),
        state: HashMap::default(),
        text_ids: HashMap::default(),
        string_ids: HashMap::default(),
        has_missed_string: false,
        text_spans: HashMap::default(),
        conditions: HashMap::default(),
        frozen: HashMap::default(),
        sources: HashMap::default(),
        observed: Vec::new(),
    };
    lowering.intern(Vec::new());
    lowering.add_window(&desktop, None);
    lowering.finish(state)
}

/// Compiles the GUI at a game path. One that is missing or over a limit has no windows.
pub(crate) fn compile(context: &dyn Context, path: &str, state: &GuiState) -> Gui {
    let mut gui = Gui {
        path: path.to_owned(),
        ..Gui::default()
    };
    let log = Log::default();
    let result = match context.source(path) {
        Ok(Some(source)) => {
            gui.place = Some(source.at(Span::default()));
            lower(context, &log, &source, state, &mut gui)
        }
        Ok(None) => Err(Box::new(context.missing_file(path))),
        Err(error) => Err(error),
    };
    if let Err(error) = result {
        gui.windows.clear();
        log.report(*error);
    }
    gui.sources = log.sources();
    gui.findings = log.findings.into_inner().into_vec();
    gui.traps = log.traps.into_inner();
    gui.mentions = log.mentions.into_inner();
    gui
}
