//! The lines that the Problems panel lists of a survey: filtered, and in groups that fold.
//!
//! Invariant: the findings are gone through only when they, the filter or a fold have changed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;
use idmtr::Diagnostic;
use idmtr::diagnostic::Severity;

use super::catalog::Survey;

/// If more findings are listed, and in several groups, those start closed.
const MOST_FOR_OPEN_GROUPS: usize = 12;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Grouping {
    #[default]
    Code,
    File,
}

/// What the user has chosen to see.
#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    /// Words that must each be in a finding's code, file or message.
    pub text: String,
    pub hidden: Vec<Severity>,
    pub is_selection_only: bool,
    pub grouping: Grouping,
}

pub enum Line {
    Group {
        title: String,
        count: usize,
        worst: Severity,
        is_open: bool,
    },
    /// An index into the survey's problems.
    Finding(usize),
}

#[derive(Default)]
pub struct ProblemList {
    pub filter: Filter,
    /// The groups that the user has opened or closed.
    toggled: HashSet<String>,
    /// `None` when they have to be worked out again.
    lines: Option<Vec<Line>>,
    /// The filter that the lines are for, and the selection if that is part of it.
    listed: (Filter, Option<String>),
}

/// The game path of the file that a finding lies in.
pub fn file_of(finding: &Diagnostic) -> &str {
    let place = finding.place.as_ref();
    place.map_or("(no file)", |place| &place.source.origin().path)
}

fn has_word(finding: &Diagnostic, word: &str) -> bool {
    let is_in = |text: &str| text.to_lowercase().contains(word);
    let mut other_files = finding.uses.iter().map(|it| &it.place.source.origin().path);
    finding.code.name().contains(word)
        || is_in(file_of(finding))
        || is_in(&finding.message)
        || other_files.any(|file| is_in(file))
}

impl ProblemList {
    /// Takes note that there is a new survey.
    pub fn expire(&mut self) {
        self.lines = None;
    }

    pub fn toggle(&mut self, group: &str) {
        if !self.toggled.remove(group) {
            self.toggled.insert(group.to_owned());
        }
        self.lines = None;
    }

    pub fn lines(&mut self, survey: &Survey, selected: &str) -> &[Line] {
        let selection = self.filter.is_selection_only.then(|| selected.to_owned());
        let wanted = (self.filter.clone(), selection);
        if wanted != self.listed {
            self.listed = wanted;
            self.toggled.clear();
            self.lines = None;
        }
        let lines = self.lines.take().unwrap_or_else(|| self.list(survey));
        self.lines.insert(lines)
    }

    /// The indices of the findings that pass the filter, the worst first.
    fn passing(&self, survey: &Survey) -> Vec<usize> {
        let (filter, selection) = &self.listed;
        let mut indices: Vec<_> = match selection {
            Some(name) => survey.by_entry.get(name).cloned().unwrap_or_default(),
            None => (0..survey.problems.len()).collect(),
        };
        indices.dedup();
        let text = filter.text.replace('\\', "/").to_lowercase();
        indices.retain(|&index| {
            let finding = &survey.problems[index];
            !filter.hidden.contains(&finding.severity)
                && text.split_whitespace().all(|word| has_word(finding, word))
        });
        indices
    }

    fn list(&self, survey: &Survey) -> Vec<Line> {
        let passing = self.passing(survey);
        let mut by_title = BTreeMap::<&str, Vec<usize>>::new();
        for &index in &passing {
            let finding = &survey.problems[index];
            let title = match self.filter.grouping {
                Grouping::Code => finding.code.name(),
                Grouping::File => file_of(finding),
            };
            by_title.entry(title).or_default().push(index);
        }
        let starts_open = passing.len() <= MOST_FOR_OPEN_GROUPS || by_title.len() == 1;
        let worst = |members: &[usize]| survey.problems[members[0]].severity;
        let mut groups = Vec::from_iter(by_title);
        // A rare kind of mistake comes first, so that it is not lost among the common ones.
        groups.sort_by_key(|(_, members)| {
            let length = (self.filter.grouping == Grouping::Code).then_some(members.len());
            (Reverse(worst(members)), length)
        });

        let mut lines = Vec::new();
        for (title, members) in groups {
            let is_open = starts_open != self.toggled.contains(title);
            lines.push(Line::Group {
                title: title.to_owned(),
                count: members.len(),
                worst: worst(&members),
                is_open,
            });
            if is_open {
                lines.extend(members.into_iter().map(Line::Finding));
            }
        }
        lines
    }
}
