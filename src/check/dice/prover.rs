//! Proves that some conditions never hold together.
//!
//! Take `margin >= 0` as false and `margin >= 5 and press is drive_off` as true. Assuming the first
//! leaves `margin` under 0, and the second leaves it nothing, which is the proof. When assuming is
//! not enough, the prover takes an undecided condition both ways, and needs a proof for each.
//!
//! It assumes things only of forms that the evaluator is sure to work out on the way, since any
//! other may be an error. Whatever it cannot settle within its fuel counts as possible.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::forms::{FormId, FormIds, NormalForm, Shape};
use super::value_set::{ValueSet, WordBits};
use crate::base::Fuel;
use crate::compile::{Action, ExprId, Ruleset};
use crate::engine::Program;

/// The sets worked out for one proof, and the conditions that it may take both ways at a time.
const PROOF_FUEL: u64 = 20_000;
const DEEPEST: usize = 48;
/// So many looks at sets that are already found cost as much as working one out.
const GLANCES: usize = 8;

/// That a form is worked out, and has a value in this set.
pub type Claim = (FormId, ValueSet);

/// The forms of one rule set's formulas, and what is assumed of them for now.
pub struct Prover<'a> {
    pub ruleset: &'a Ruleset,
    /// For all its proofs together.
    pub fuel: Fuel,
    pub words: WordBits,
    pub forms: IndexSet<NormalForm, FxBuildHasher>,
    /// By formula, its form.
    pub translated: Vec<Option<FormId>>,
    /// By stat, what an encounter can give it.
    pub stats: Vec<ValueSet>,
    /// By table, axis and heading, what falls under it.
    pub headings: Vec<Vec<Vec<ValueSet>>>,
    /// An empty program, for the evaluator.
    pub program: Program<'a>,
    /// By form.
    known: Vec<Knowledge>,
    /// Each form that was narrowed, with its values before.
    trail: Vec<Claim>,
    /// How many searches for an undecided condition there have been.
    searches: u64,
}

/// What the prover knows of one form.
struct Knowledge {
    /// Its values, as narrowed by the assumptions about this very form.
    assumed: ValueSet,
    /// Its values under all the assumptions, until those about it or about a part of it change.
    found: Option<ValueSet>,
    /// The forms that have it as an argument.
    users: FormIds,
    /// The last search that came to it.
    searched_in: u64,
}

impl<'a> Prover<'a> {
    pub fn new(ruleset: &'a Ruleset, fuel: Fuel) -> Self {
        let mut words = WordBits::default();
        let headings = ruleset.tables.iter().map(|table| {
            table.axes.iter().map(|axis| axis.keys.iter().map(ValueSet::of_key).collect()).collect()
        });
        Self {
            ruleset,
            fuel,
            stats: ruleset.stats.iter().map(|stat| words.allowed(stat)).collect(),
            words,
            forms: IndexSet::default(),
            translated: vec![None; ruleset.exprs.len()],
            headings: headings.collect(),
            program: Program::new(ruleset),
            known: Vec::new(),
            trail: Vec::new(),
            searches: 0,
        }
    }

    /// Stores a form, which must be done between proofs.
    pub fn add(&mut self, shape: Shape, args: &[FormId]) -> FormId {
        let (id, new) = self.forms.insert_full(NormalForm { shape, args: args.into() });
        let id = FormId(id);
        if new {
            self.spend(1);
            let assumed = self.bound(id);
            let users = FormIds::new();
            self.known.push(Knowledge { assumed, found: None, users, searched_in: 0 });
            for &arg in args {
                self.known[arg].users.push(id);
            }
        }
        id
    }

    /// The values of a form between proofs, when nothing is assumed.
    pub fn widest(&self, form: FormId) -> ValueSet {
        self.known[form].assumed
    }

    /// The values of a formula between proofs.
    pub fn values_of(&mut self, expr: ExprId) -> ValueSet {
        let form = self.form(expr);
        self.widest(form)
    }

    /// The values of a form under the assumptions.
    pub fn values(&mut self, form: FormId) -> ValueSet {
        if self.trail.is_empty() {
            return self.widest(form);
        }
        if let Some(found) = self.known[form].found {
            return found;
        }
        self.spend(1);
        let found = self.bound(form).and(self.known[form].assumed);
        self.known[form].found = Some(found);
        found
    }

    /// Changes what is assumed of one form.
    fn revise(&mut self, form: FormId, assumed: ValueSet) {
        if std::mem::replace(&mut self.known[form].assumed, assumed) != assumed {
            self.forget(form);
        }
    }

    /// Drops the values found for a form, and all that were worked out from them.
    fn forget(&mut self, form: FormId) {
        if self.known[form].found.take().is_some() {
            let users = self.known[form].users.len();
            self.spend(users / GLANCES);
            for at in 0..users {
                self.forget(self.known[form].users[at]);
            }
        }
    }

    /// Burns fuel, and says whether there was enough.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.fuel.outlasts(steps as u64)
    }

    /// The claim that a condition holds, or that it fails.
    pub fn claim(&mut self, condition: ExprId, truth: bool) -> Claim {
        (self.form(condition), ValueSet::truth(truth))
    }

    /// The claims that an attempt is not refused.
    pub fn permitted(&mut self, action: &Action) -> Vec<Claim> {
        let met = ValueSet::ANYTHING.without(ValueSet::NO);
        action.requirements.iter().map(|line| (self.form(line.condition), met)).collect()
    }

    /// The claims that a creature is tried.
    pub fn targeted(&mut self, action: &Action) -> Vec<Claim> {
        let mut claims = self.permitted(action);
        claims.push(self.claim(action.targets, true));
        claims
    }

    /// Whether the claims are proved never to hold together.
    pub fn never(&mut self, claims: &[Claim]) -> bool {
        let floor = self.fuel.left().saturating_sub(PROOF_FUEL);
        self.spend(claims.len()) && self.supposing(claims, |this| this.refutes(claims, floor, 0))
    }

    /// Runs `look` with the claims assumed.
    pub fn supposing<T>(&mut self, claims: &[Claim], look: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.trail.len();
        for &(form, set) in claims {
            self.assume(form, set);
        }
        let result = look(self);
        while self.trail.len() > mark
            && let Some((form, before)) = self.trail.pop()
        {
            self.revise(form, before);
        }
        result
    }

    /// Narrows a form, and those of its parts that plainly follow.
    fn assume(&mut self, form: FormId, set: ValueSet) {
        let before = self.known[form].assumed;
        let set = before.and(set);
        self.trail.push((form, before));
        if set == before {
            return;
        }
        self.revise(form, set);
        let args = self.forms[form].args.clone();
        let Some(&subject) = args.first() else { return };
        match (&self.forms[form].shape, set) {
            (&Shape::Scaled { times, plus }, _) => {
                self.assume(subject, set.undone(times, plus).unwrap_or(ValueSet::NUMBERS));
            }
            (&Shape::Within { set, .. }, ValueSet::YES) => self.assume(subject, set),
            (&Shape::Within { set, numeric }, ValueSet::NO) => {
                let all = if numeric { ValueSet::NUMBERS } else { ValueSet::ANYTHING };
                self.assume(subject, self.known[subject].assumed.and(all).without(set));
            }
            (Shape::Not, ValueSet::YES) => self.assume(subject, ValueSet::NO),
            (Shape::Not, ValueSet::NO) => self.assume(subject, ValueSet::YES),
            (Shape::And, ValueSet::YES) | (Shape::Or, ValueSet::NO) => {
                args.into_iter().for_each(|side| self.assume(side, set));
            }
            _ => {}
        }
    }

    /// Whether the assumptions contradict each other. It gives up once the fuel is down to `floor`.
    fn refutes(&mut self, claims: &[Claim], floor: u64, depth: usize) -> bool {
        self.spend(self.trail.len() / GLANCES);
        if (0..self.trail.len()).any(|at| self.values(self.trail[at].0).is_empty()) {
            return true;
        }
        if depth == DEEPEST || self.fuel.left() <= floor {
            return false;
        }
        let Some(condition) = self.undecided(claims) else { return false };
        [ValueSet::NO, ValueSet::YES].into_iter().all(|answer| {
            self.supposing(&[(condition, answer)], |this| this.refutes(claims, floor, depth + 1))
        })
    }

    /// The outermost condition that is sure to be worked out, and can still go either way.
    fn undecided(&mut self, claims: &[Claim]) -> Option<FormId> {
        self.searches += 1;
        let search = self.searches;
        let mut waiting: Vec<FormId> = claims.iter().rev().map(|claim| claim.0).collect();
        let mut next = 0;
        while let Some(&form) = waiting.get(next) {
            next += 1;
            if next % GLANCES == 0 {
                self.spend(1);
            }
            if std::mem::replace(&mut self.known[form].searched_in, search) == search {
                continue;
            }
            if self.values(form) == ValueSet::TRUTH {
                return Some(form);
            }
            let Some(&first) = self.forms[form].args.first() else { continue };
            let values = self.values(first);
            let NormalForm { shape, args } = &self.forms[form];
            match (values, shape, &args[..]) {
                (_, Shape::Stat(_) | Shape::Dice(_) | Shape::Budget(_), _) => {}
                (ValueSet::YES, Shape::If | Shape::And, &[_, taken, ..])
                | (ValueSet::NO, Shape::If | Shape::Or, &[_, .., taken]) => {
                    waiting.extend([first, taken]);
                }
                (_, Shape::If | Shape::And | Shape::Or, _) => waiting.push(first),
                (_, _, args) => waiting.extend(args),
            }
        }
        None
    }
}
