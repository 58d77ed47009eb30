//! What a user asks of an attempt.

use serde::{Deserialize, Deserializer};

use super::Cue;
use crate::base::{Span, Word};

/// Which action to take, as whom, and with which dice and choices. The default is the first
/// action and the first caster, with random dice and the usual choices.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub(crate) action: Option<Span>,
    pub(crate) caster: Option<Span>,
    /// Each is a name, then values.
    pub(crate) rolls: Vec<Span>,
    pub(crate) choices: Vec<Span>,
    /// The names of the targets.
    pub(crate) picks: Option<Span>,
    /// What set the action off, if no caster took it. This then says who does what.
    pub(crate) cue: Option<Cue>,
    /// How many of each one's values have gone to actions that happened by themselves.
    pub(crate) used: Vec<(Word, usize)>,
}

impl Request {
    /// The request that [`Self::action`], [`Self::caster`], [`Self::roll`] and [`Self::choose`]
    /// would make of these.
    pub fn of(
        action: Option<&str>,
        caster: Option<&str>,
        rolls: &[String],
        choices: &[String],
    ) -> Self {
        let request = action.into_iter().fold(Self::default(), Self::action);
        let request = caster.into_iter().fold(request, Self::caster);
        let request = rolls.iter().map(String::as_str).fold(request, Self::roll);
        choices.iter().map(String::as_str).fold(request, Self::choose)
    }

    /// Takes the action with this name.
    #[must_use]
    pub fn action(self, name: &str) -> Self {
        Self { action: Some(Span::typed("--action", name)), ..self }
    }

    /// Acts as the caster with this name.
    #[must_use]
    pub fn caster(self, name: &str) -> Self {
        Self { caster: Some(Span::typed("--as", name)), ..self }
    }

    /// Names the targets, the first choice first, where the action has a `pick` line:
    /// `Ghoul 2, wights`.
    #[must_use]
    pub fn pick(self, names: &str) -> Self {
        Self { picks: Some(Span::typed("--pick", names)), ..self }
    }

    /// Gives what real dice showed, in the order used: `check=12,6,16`.
    #[must_use]
    pub fn roll(mut self, values: &str) -> Self {
        self.rolls.push(Span::typed("--roll", values));
        self
    }

    /// Gives a player's choices in the order asked, or one for all: `press=hold`.
    #[must_use]
    pub fn choose(mut self, values: &str) -> Self {
        self.choices.push(Span::typed("--choose", values));
        self
    }
}

/// In JSON, a request has `action`, `caster`, `picks`, `rolls` and `choices`, as its methods take them.
impl<'de> Deserialize<'de> for Request {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct Fields {
            action: Option<String>,
            caster: Option<String>,
            picks: Option<String>,
            rolls: Vec<String>,
            choices: Vec<String>,
        }
        let Fields { action, caster, picks, rolls, choices } = Fields::deserialize(deserializer)?;
        let request = Self::of(action.as_deref(), caster.as_deref(), &rolls, &choices);
        Ok(picks.as_deref().into_iter().fold(request, Self::pick))
    }
}
