//! What to do, step by step: the author's sentences, and formulas for whatever those leave out.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::notation::{plain, typeset};
use super::player::Player;
use super::values::{LiveValues, written_value};
use crate::base::{Span, Value, Word, capitalised, one_line};
use crate::compile::{
    Action, ActionLine, Freshness, Merged, MergedAction, Namespace, Reads, Ruleset, Sentence, Topic,
};
use crate::report::show::formulas::FormulaWriter;
use crate::syntax::ast::{ActionStep, ItemKind, StatementKind, StepKind, Unit, Wording};
use crate::syntax::tokens::first_word;

/// An action's lines in the order that they take effect, each with the words that bring it in.
const OPENINGS: [(&str, &str); 9] = [
    ("change", "Here,"),
    ("require", "You can try only if"),
    ("targets", "Take the undead"),
    ("pick", "Pick"),
    ("order", "Put them in order, lowest first,"),
    ("rule", "If"),
    ("otherwise", "Otherwise the creature is"),
    ("always", "Whatever becomes of it,"),
    ("afterwards", "Afterwards,"),
];

/// Puts one action into words.
pub struct Instructor<'a> {
    pub ruleset: &'a Ruleset,
    pub action: &'a Action,
    pub values: LiveValues<'a>,
    /// The definitions that it has printed the names of.
    pub mentioned: IndexSet<Word>,
    /// The definitions that it has printed in full.
    pub defined: FxHashSet<Word>,
    /// Whether any of its steps is a formula.
    pub has_formulas: bool,
    /// Whether the player has given their stats.
    pub has_character: bool,
    merged: Merged<'a>,
    lines: &'a MergedAction,
    /// The steps that still hold, its own and its parents'.
    fresh: Vec<(&'a Action, &'a Sentence)>,
    writer: FormulaWriter,
}

/// One numbered step.
pub struct Instruction<'a> {
    pub text: String,
    /// The line or statement that it comes from.
    pub source: Span,
    /// The author's sentence, if it is one.
    pub sentence: Option<&'a Sentence>,
}

impl Instruction<'_> {
    fn of(formula: &str, source: &Span) -> Self {
        Self { text: noted(formula, source), source: source.clone(), sentence: None }
    }
}

impl<'a> Instructor<'a> {
    pub fn new(ruleset: &'a Ruleset, action: &'a Action, player: &'a Player) -> Self {
        let named = |(name, _)| ruleset.actions.iter().find(|action| action.name == name);
        let lineage = ruleset.lineage(action).filter_map(named);
        let steps = lineage.flat_map(|it| it.sentences.iter().map(move |step| (it, step)));
        let fresh: Vec<_> =
            steps.filter(|(it, step)| ruleset.freshness(it, step) == Freshness::Fresh).collect();
        Self {
            ruleset,
            action,
            values: LiveValues::new(ruleset, action, player, &fresh),
            mentioned: IndexSet::new(),
            defined: FxHashSet::default(),
            has_formulas: false,
            merged: ruleset.merged(),
            lines: &ruleset.merge.actions[&action.name],
            fresh,
            writer: FormulaWriter::new(ruleset),
            has_character: player.has_character,
        }
    }

    /// The action that it extends.
    pub fn parent(&self) -> Option<Word> {
        self.lines.parent
    }

    /// Why the player's character cannot take the action, if that is known.
    pub fn refusal(&mut self) -> Option<&'a str> {
        let mut requirements = self.action.requirements.iter().filter(|_| self.has_character);
        let unmet = requirements.find(|it| self.values.value(it.condition) == Some(Value::NO));
        unmet.map(|requirement| requirement.refusal.as_str())
    }

    /// Whether a step that still holds explains a definition.
    pub fn explains(&self, name: Word) -> bool {
        self.fresh.iter().any(|(_, step)| step.topics.contains(&Topic::Definition(name)))
    }

    /// The steps. Those of an action that extends another say only what differs.
    pub fn steps(&mut self) -> Vec<Instruction<'a>> {
        let own = self.fresh.iter().filter(|(action, _)| action.name == self.action.name);
        let own: Vec<&Sentence> = own.map(|(_, step)| *step).collect();
        let mut untold = self.untold_lines(&own);
        let mut steps = Vec::new();
        for sentence in &self.action.sentences {
            let is_fresh = match self.ruleset.freshness(self.action, sentence) {
                Freshness::Moot => continue,
                freshness => freshness == Freshness::Fresh,
            };
            let due = untold.extract_if(.., |&mut line| self.is_due(line, sentence));
            let mut due: Vec<usize> = due.collect();
            // `otherwise` must not overtake a rule that is still to come.
            if due.iter().any(|&line| self.lines.lines[line].keyword == "otherwise") {
                due.extend(untold.extract_if(.., |line| self.lines.lines[*line].keyword == "rule"));
                due.sort_by_key(|&line| self.rank(line));
            }
            steps.extend(due.into_iter().map(|line| self.line(line)));
            if is_fresh {
                steps.push(self.sentence(sentence));
                continue;
            }
            for name in self.left_unsaid(sentence) {
                self.has_formulas = true;
                steps.extend(self.definition(name));
            }
            steps.extend(sentence.topics.iter().filter_map(|topic| self.unit(*topic)));
        }
        steps.extend(untold.into_iter().map(|line| self.line(line)));
        steps
    }

    /// The definitions that stand in for a stale sentence: those that it lists, and unless lines of
    /// the action take its place, those in its braces.
    fn left_unsaid(&self, sentence: &Sentence) -> IndexSet<Word> {
        let mut names = IndexSet::new();
        if !sentence.topics.iter().any(|topic| matches!(topic, Topic::Line(_))) {
            let values = sentence.wording.iter().filter_map(Wording::value);
            names.extend(values.filter_map(|&value| self.ruleset.name_of(value)));
        }
        for topic in &sentence.topics {
            if let Topic::Definition(name) = *topic {
                names.insert(name);
            }
        }
        names.retain(|&name| !self.explains(name));
        names
    }

    /// The lines that neither the action's parent nor one of `sentences` accounts for, in order.
    fn untold_lines(&self, sentences: &[&Sentence]) -> Vec<usize> {
        let edit = |line: &ActionLine| std::ptr::from_ref(line.last_edit(&self.ruleset.files));
        let parent = self.parent().map(|parent| &self.ruleset.merge.actions[&parent]);
        let inherited: FxHashSet<_> = parent.iter().flat_map(|it| &it.lines).map(edit).collect();
        // Only a bare list of differences need say what is gone.
        let lists_removals = parent.is_some() && sentences.is_empty();
        let is_untold = |&at: &usize| {
            let line = &self.lines.lines[at];
            line.keyword != "step"
                && (line.removed_in.is_none() || lists_removals)
                && !inherited.contains(&edit(line))
                && !sentences.iter().any(|sentence| sentence.topics.contains(&Topic::Line(at)))
        };
        let mut untold: Vec<usize> = (0..self.lines.lines.len()).filter(is_untold).collect();
        untold.sort_by_key(|&line| self.rank(line));
        untold
    }

    /// When a line takes effect: by its keyword, and then by its place.
    fn rank(&self, line: usize) -> (usize, usize) {
        let keyword = self.lines.lines[line].keyword;
        (OPENINGS.iter().position(|(own, _)| *own == keyword).unwrap_or(OPENINGS.len()), line)
    }

    /// Whether a line cannot wait until after a sentence: it is one that a stale sentence
    /// explained, or comes before one of its like there, or before all that are there.
    fn is_due(&self, line: usize, sentence: &Sentence) -> bool {
        let told = sentence.topics.iter().filter_map(|topic| match *topic {
            Topic::Line(told) => Some(self.rank(told)),
            _ => None,
        });
        let own = self.rank(line);
        let mut alike = told.clone().filter(|told| told.0 == own.0);
        alike.any(|told| own <= told) || told.min().is_some_and(|first| own < first)
    }

    fn sentence(&mut self, sentence: &'a Sentence) -> Instruction<'a> {
        let values = sentence.wording.iter().filter_map(Wording::value).copied();
        let mut values = self.values.of_step(values).into_iter();
        let stretches = sentence.wording.iter().map(|stretch| match stretch {
            Wording::Words(words) => words.clone(),
            Wording::Value(_) => self.typeset(&values.next().unwrap_or_default()),
        });
        let text = one_line(&stretches.collect::<String>());
        Instruction { text, source: sentence.span.clone(), sentence: Some(sentence) }
    }

    /// A line of the action as a formula.
    fn line(&mut self, at: usize) -> Instruction<'a> {
        let line = &self.lines.lines[at];
        let item = line.last_edit(&self.ruleset.files);
        if line.removed_in.is_some() {
            return Instruction::of(&format!("Leave out “{}”", plain(line.label())), &item.span);
        }
        self.has_formulas = true;
        let opening = OPENINGS.get(self.rank(at).0).map_or(line.keyword, |opening| opening.1);
        let is_only_rule = line.keyword == "otherwise" && self.action.rules.len() == 1;
        let opening = if is_only_rule { "Each is" } else { opening };
        let formula = match &item.kind {
            ItemKind::Definition(change) => self.stated(change.name.span.to(&item.span).text()),
            ItemKind::Step(ActionStep { kind: StepKind::Require { refusal, .. }, .. }) => {
                format!("{} (if not: {refusal})", self.condition(line))
            }
            ItemKind::Step(ActionStep { kind: StepKind::Rule { when, .. }, .. }) => {
                let verdict = self.typeset(when.span.after().to(&item.span).text());
                let (_then, verdict) = verdict.split_once(' ').unwrap_or_default();
                format!("{}, the creature is {verdict}", self.condition(line))
            }
            _ => {
                let text = self.writer.action_line(line, &self.merged);
                let heading_ends = if line.name.is_some() { ':' } else { ' ' };
                let rest = text.split_once(heading_ends).map(|(_, rest)| rest);
                self.typeset(rest.unwrap_or(&text[line.keyword.len()..]))
            }
        };
        Instruction::of(&format!("{opening} {formula}"), &item.span)
    }

    fn condition(&mut self, line: &ActionLine) -> String {
        let text = self.writer.formula(&line.conditions(&self.ruleset.files), 0, None);
        self.typeset(&text)
    }

    /// A definition as a formula, with every change put in.
    pub fn definition(&mut self, name: Word) -> Option<Instruction<'a>> {
        let history = self.merged.history(name)?;
        self.defined.insert(name);
        let text = self.writer.definition(&history, 0);
        let (_, rest) = text.split_once(' ').unwrap_or_default();
        Some(Instruction::of(&self.stated(rest), &history.last().span))
    }

    /// How long a unit of time is, if the topic is one.
    fn unit(&mut self, topic: Topic) -> Option<Instruction<'a>> {
        let Topic::Declared(Namespace::Unit, name) = topic else { return None };
        let last = self.ruleset.merge.names(Namespace::Unit).get(&name)?.last()?;
        let statement = last.get(&self.ruleset.files);
        let StatementKind::Unit(unit) = &statement.kind else { return None };
        Some(Instruction::of(&self.length_of(unit, &statement.span), &statement.span))
    }

    /// `a turn = 60 rounds`, from the `statement` that declares or changes a unit.
    pub fn length_of(&mut self, unit: &Unit, statement: &Span) -> String {
        format!("a {}", self.typeset(unit.name.span.to(statement).text()))
    }

    /// The names that had to be made up for earlier versions of formulas.
    pub fn made_up_names(&mut self) -> Vec<String> {
        let all = std::mem::take(&mut self.writer.extra);
        let rests = all.iter().filter_map(|text| Some(text.split_once(' ')?.1));
        rests.map(|rest| capitalised(&self.typeset(rest)) + ".").collect()
    }

    /// `NAME = FORMULA`, with the name left as a name.
    pub fn stated(&mut self, statement: &str) -> String {
        let name = first_word(statement);
        let rest = &statement[name.len()..];
        let gap = if rest.starts_with('(') { "" } else { " " };
        format!("{}{gap}{}", self.label(Word::exact(&name.to_lowercase())), self.typeset(rest))
    }

    /// What the sheet calls a definition.
    pub fn label(&self, name: Word) -> String {
        self.merged.cards.get(&name).map_or_else(|| plain(name), |card| card.1.to_owned())
    }

    /// Typesets the rules' own notation, with values for the names that have one.
    pub fn typeset(&mut self, text: &str) -> String {
        typeset(text, &mut |name| {
            if !self.merged.definitions.contains_key(&name) {
                return None;
            }
            let expr = self.ruleset.named(self.action, name);
            let is_personal =
                expr.is_some_and(|it| self.ruleset.exprs[it].reads.has(Reads::ENCOUNTER));
            let value = expr.and_then(|expr| self.values.value(expr)).filter(|value| match value {
                Value::Truth(_) | Value::None => false,
                Value::Number(_) => self.has_character || !is_personal,
                Value::Word(_) => true,
            });
            if value.is_none() {
                self.mentioned.insert(name);
            }
            let value = value.map(|value| typeset(&written_value(value), &mut |_| None));
            Some(value.unwrap_or_else(|| self.label(name)))
        })
    }
}

/// A formula as a sentence, followed by the author's comment on the line that it comes from.
pub fn noted(formula: &str, line: &Span) -> String {
    let comment = line.comment().filter(|comment| comment.starts_with(char::is_alphanumeric));
    let comment = comment.map(|comment| format!(" {}", capitalised(&comment.replace('`', ""))));
    format!("{}.{}", capitalised(formula), comment.unwrap_or_default())
}
