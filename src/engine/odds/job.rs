//! What exact odds and samples share: reading the request, and naming what was found.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{CreatureOdds, Figure, Method, Odds};
use crate::base::{Code, Diagnostic, Dice, Number, Problems, Result, Span, Value, plural};
use crate::compile::{
    Breaker, EffectKind, ExprId, ExprKind, OutcomeId, Rule, Ruleset, Scope, UNAFFECTED, VariableId,
};
use crate::engine::answers::{self, Given};
use crate::engine::{
    Assumed, Assumption, Decision, Ending, Fault, Intent, Node, NodeId, NodeKind, Plan, Request,
    Simplifier, SlotId, plan,
};
use crate::state::{Creature, CreatureId, FightState, Raised};
use crate::syntax::ast::DefinitionKind;

/// A plan with its choices settled and its given rolls fixed.
pub struct OddsJob<'a> {
    pub plan: Plan<'a>,
    /// By slot, the total that was given for it.
    fixed: BTreeMap<SlotId, (Value, Span)>,
    pub assumed: Vec<Assumption>,
    warnings: Vec<Diagnostic>,
}

/// Something that can be so once the targets are decided.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sequel {
    /// This `afterwards` line matches.
    Line(usize),
    /// The caster ends with this outcome.
    Caster(OutcomeId),
    /// The caster takes this much damage in all.
    Damage(Number),
}

/// One target's endings with their chances, and its mean damage.
#[derive(Clone)]
pub struct TargetChances {
    pub endings: Vec<(Ending, Figure)>,
    pub damage: Option<Figure>,
}

impl TargetChances {
    /// The chance of each ending that counts as affecting it.
    fn successes(&self) -> impl Iterator<Item = &Figure> {
        self.endings.iter().filter(|(ending, _)| ending.is_success).map(|(_, chance)| chance)
    }
}

/// What a driver finds, for the targets alone.
#[derive(Clone)]
pub struct Findings {
    /// In the order tried.
    pub targets: Vec<TargetChances>,
    pub affected: Vec<Figure>,
    pub counts: BTreeMap<OutcomeId, Vec<Figure>>,
    pub sequels: BTreeMap<Sequel, Figure>,
    /// 0 and 1, in the driver's form.
    pub never: Figure,
    pub always: Figure,
}

impl<'a> OddsJob<'a> {
    pub fn new(ruleset: &'a Ruleset, fight: &'a FightState, request: &Request) -> Result<Self> {
        Self::planned(ruleset, fight, request, false)
    }

    /// A job that also tells apart all that an attempt leaves to the rest of a fight.
    pub fn for_a_fight(
        ruleset: &'a Ruleset,
        fight: &'a FightState,
        request: &Request,
    ) -> Result<Self> {
        Self::planned(ruleset, fight, request, true)
    }

    fn planned(
        ruleset: &'a Ruleset,
        fight: &'a FightState,
        request: &Request,
        follows_on: bool,
    ) -> Result<Self> {
        let intent = Intent::of(ruleset, fight, request)?;
        let (choices, mut rolls): (Vec<Given>, Vec<Given>) =
            answers::given(ruleset, intent.action, request)?.into_iter().partition(|given| {
                ruleset.variables[given.variable].kind == DefinitionKind::Choice
            });
        let tactics = choices.iter().map(tactic).collect::<Result<Vec<_>>>()?;
        let mut simplifier = plan::simplifier(ruleset, fight, &intent);
        simplifier.tactics = Some(tactics.clone());
        simplifier.follows_on = follows_on;
        let mut job = Self::of(Plan::of(simplifier, intent.action)?);
        job.assumed = job.plan.assumed();
        for &expr in &job.plan.simplifier.premises.settled {
            let choice = &ruleset.exprs[expr];
            let ExprKind::Choice(variable) = choice.kind else { continue };
            let [default] = choice.operands();
            let picked = match tactics.iter().find(|(given, _)| *given == variable) {
                Some(&(_, always)) => Assumed::Value(always),
                None => Assumed::of_formula(&ruleset.exprs[default].span),
            };
            job.assumed
                .push(Assumption::of_variable(ruleset.variables[variable].name.as_str(), picked));
        }
        for roll in &mut rolls {
            job.fix(roll)?;
        }
        job.warnings = answers::leftovers(ruleset, &rolls);
        Ok(job)
    }

    /// The job of a plan that was made with tactics, with no roll given.
    pub fn of(plan: Plan<'a>) -> Self {
        Self { plan, fixed: BTreeMap::new(), assumed: Vec::new(), warnings: Vec::new() }
    }

    /// Fixes a shared roll at the totals given, one for each set of dice in it.
    fn fix(&mut self, roll: &mut Given) -> Result<()> {
        let program = self.plan.program();
        let variable = &program.ruleset.variables[roll.variable];
        let name = variable.name;
        // No dice at all are not asked for.
        let asked = |(id, node): (NodeId, &Node)| match node.kind {
            NodeKind::Dice(slot, _) if program.slots[slot].variable == Some(roll.variable) => {
                program.fixed_dice(id).is_none_or(|dice| dice.count > 0).then_some(slot)
            }
            _ => None,
        };
        let slots: BTreeSet<SlotId> = NodeId::each(&program.nodes).filter_map(asked).collect();
        if variable.scope != Scope::Once {
            let message = format!("`{name}` is rolled more than once, so odds cannot fix it");
            let help = "only a roll that is made `once` can be given; \
                        to follow particular dice, run one attempt";
            return Err(Diagnostic::error(Code::BadFlag, message)
                .at(&roll.name, "this roll")
                .help(help)
                .into());
        }
        if roll.values.len() < slots.len() {
            let message = format!("`{name}` needs {}", plural(slots.len(), "value"));
            return Err(Diagnostic::error(Code::TooFewValues, message)
                .at(&roll.name, "this roll")
                .help("give one total for each set of dice in it")
                .into());
        }
        roll.used = slots.len();
        for (slot, (total, span)) in slots.into_iter().zip(&roll.values) {
            self.fixed.insert(slot, (*total, span.clone()));
            self.assumed.push(Assumption::of_variable(name.as_str(), Assumed::Value(*total)));
        }
        Ok(())
    }

    pub fn is_given(&self, slot: SlotId) -> bool {
        self.fixed.contains_key(&slot)
    }

    /// The total that was given for a slot, if there is one and these dice can show it.
    pub fn fixed_total(&self, slot: SlotId, dice: Dice) -> Result<Option<Value>> {
        self.fixed.get(&slot).map(|given| answers::possible(given, dice)).transpose()
    }

    /// The report of a fault that was met at a place in the order.
    pub fn failed(&self, fault: &Fault, place: usize) -> Problems {
        self.plan.simplifier.failed(fault, self.plan.undead_at(place))
    }

    /// Fails as an attempt would, if damage to a target breaks an outcome by a formula that fails.
    pub fn check_damage(&self, place: usize) -> Result<()> {
        let fight = self.plan.simplifier.fight;
        let who = CreatureId::undead(self.plan.order[place].0);
        for condition in &fight[who].conditions {
            fight.breaks(
                self.plan.ruleset(),
                Raised::dealt(self.plan.simplifier.caster, who),
                who,
                condition,
            )?;
        }
        Ok(())
    }

    /// All that is so after these `afterwards` lines.
    pub fn sequels(&self, lines: &[Decision]) -> Result<Vec<Sequel>> {
        let Simplifier { fight, caster, .. } = self.plan.simplifier;
        let mut sequels: Vec<Sequel> = lines.iter().map(|line| Sequel::Line(line.rule)).collect();
        let damage = lines.iter().try_fold(Number::ZERO, |sum, line| sum.plus(line.damage));
        sequels.extend(damage.filter(|&sum| sum > Number::ZERO).map(Sequel::Damage));
        let marks = |line: &Decision| !line.conditions.is_empty() || line.damage > Number::ZERO;
        if fight.casters[caster].conditions.is_empty() && !lines.iter().any(marks) {
            return Ok(sequels);
        }
        let mut alone = FightState { casters: fight.casters.clone(), ..FightState::default() };
        let ruleset = self.plan.ruleset();
        for line in lines {
            alone.carry_out(ruleset, line, caster, CreatureId::caster(caster))?;
        }
        alone.conclude(ruleset, self.plan.action, caster)?;
        let outcomes = alone.casters[caster].conditions.iter().map(|it| it.outcome);
        sequels.extend(outcomes.filter(|&it| !self.turns_on_the_undead(it)).map(Sequel::Caster));
        Ok(sequels)
    }

    /// Whether this attempt may break an outcome that the caster has, in a way that only the
    /// undead can tell. The odds of one attempt then say nothing of it.
    fn turns_on_the_undead(&self, outcome: OutcomeId) -> bool {
        let Simplifier { fight, caster, .. } = self.plan.simplifier;
        let (ruleset, action) = (self.plan.ruleset(), self.plan.action);
        let deals = |lines: &[Rule]| {
            lines.iter().flat_map(|it| &it.effects).any(|it| it.kind == EffectKind::Deal)
        };
        let is_fact = |&part: &ExprId| matches!(ruleset.exprs[part].kind, ExprKind::Fact(..));
        let may_break = |breaker: &Breaker| {
            breaker.event == "damage"
                && ((breaker.by_caster && deals(&action.rules))
                    || (deals(&action.afterwards)
                        && ruleset.parts(breaker.when).iter().any(is_fact)))
        };
        fight.casters[caster].condition(outcome).is_some()
            && ruleset.outcomes[outcome].broken_by.iter().any(may_break)
    }

    pub fn odds(&self, method: Method, findings: Findings) -> Odds {
        let Findings { targets, affected, counts, sequels, never, always } = findings;
        let ruleset = self.plan.ruleset();
        let fight = self.plan.simplifier.fight;
        let name = |outcome: OutcomeId| ruleset.outcomes[outcome].name;
        let passed_over = |creature: &Creature| CreatureOdds {
            name: Arc::clone(&creature.name),
            outcomes: vec![(name(UNAFFECTED), always.clone())],
            affected: None,
            already: creature.fate(ruleset).map(name),
            damage: None,
            presence: 1.0,
        };
        let mut undead: Vec<CreatureOdds> = fight.undead.iter().map(passed_over).collect();
        let hit_dice = self.hit_dice(&targets, never.clone());
        let mut damage = None;
        for (&(index, _), target) in self.plan.order.iter().zip(targets) {
            if let Some(dealt) = &target.damage {
                dealt.clone().add_to(&mut damage);
            }
            let mut outcomes = BTreeMap::new();
            for (ending, chance) in &target.endings {
                ending.named().for_each(|id| chance.clone().add_under(id, &mut outcomes));
            }
            undead[index].outcomes = outcomes.into_iter().map(|(id, it)| (name(id), it)).collect();
            if target.endings.iter().any(|(ending, _)| !ending.is_plain()) {
                let affected = target.successes().fold(never.clone(), |sum, it| sum.plus(it));
                undead[index].affected = Some(affected);
            }
            undead[index].damage = target.damage;
        }
        let present = undead.iter().filter(|creature| creature.already.is_none()).count();
        let of_all = |mut chances: Vec<Figure>| {
            chances.resize(fight.undead.len() + 1, never.clone());
            chances
        };
        let mut afterwards = Vec::new();
        for (at, line) in self.plan.action.afterwards.iter().enumerate() {
            if !line.is_implied && !matches!(ruleset.exprs[line.when].kind, ExprKind::Constant(_)) {
                afterwards
                    .push((line.name, sequels.get(&Sequel::Line(at)).unwrap_or(&never).clone()));
            }
        }
        let mut caster_outcomes = Vec::new();
        let mut caster_damage = None;
        for (sequel, chance) in sequels {
            match sequel {
                Sequel::Caster(outcome) => caster_outcomes.push((name(outcome), chance)),
                Sequel::Damage(amount) => chance.times(amount).add_to(&mut caster_damage),
                Sequel::Line(_) => {}
            }
        }
        let carried =
            fight.casters[self.plan.simplifier.caster].conditions.iter().map(|it| it.outcome);
        Odds {
            unsettled: carried.filter(|&it| self.turns_on_the_undead(it)).map(name).collect(),
            method,
            undead,
            all: affected.get(present).filter(|_| present > 0).unwrap_or(&never).clone(),
            affected: of_all(affected),
            counts: counts.into_iter().map(|(id, chances)| (name(id), of_all(chances))).collect(),
            hit_dice,
            damage,
            afterwards,
            caster_outcomes,
            caster_damage,
            assumed: self.assumed.clone(),
            warnings: self.warnings.clone(),
            action: self.plan.action.name,
            caster: self.plan.simplifier.caster,
        }
    }

    /// Adds the mean Hit Dice affected to `sum`, unless a creature that can be affected has none.
    fn hit_dice(&self, targets: &[TargetChances], mut sum: Figure) -> Option<Figure> {
        let hd = self.plan.ruleset().known.hd?;
        for (&(index, _), target) in self.plan.order.iter().zip(targets) {
            for chance in target.successes() {
                let dice = self.plan.simplifier.fight.undead[index].stats[hd]?.as_number()?;
                sum = sum.plus(&chance.times(dice));
            }
        }
        Some(sum)
    }
}

/// The one value that was given for a choice.
fn tactic(choice: &Given) -> Result<(VariableId, Value)> {
    let Some((_, second)) = choice.values.get(1) else {
        return Ok((choice.variable, choice.values[0].0));
    };
    Err(Diagnostic::error(Code::BadFlag, "odds assume the same choice every time")
        .at(second, "a second value")
        .help("give one value, or write the tactic as the choice's `default` in a house rule")
        .into())
}
