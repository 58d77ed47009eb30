//! What is known of a formula before it runs: the values it can have, and what it depends on.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::StatId;
use crate::base::{Value, Word, quoted};

/// The values that a formula can have. A table's cell can be of several sorts at once.
#[derive(Clone, Debug, Default)]
pub struct Type {
    sorts: u8,
    words: Option<Arc<WordSet>>,
}

/// The words of a type, which many formulas share.
#[derive(Debug)]
struct WordSet {
    set: BTreeSet<Word>,
    /// What `part` makes of them, once it has been asked.
    parts: OnceLock<Type>,
}

impl WordSet {
    fn shared(set: BTreeSet<Word>) -> Arc<Self> {
        Arc::new(Self { set, parts: OnceLock::new() })
    }
}

impl Type {
    pub const NUMBER: Self = Self { sorts: 1, words: None };
    pub const TRUTH: Self = Self { sorts: 2, words: None };
    pub const NONE: Self = Self { sorts: 4, words: None };
    /// Any word at all.
    pub const TEXT: Self = Self { sorts: 8, words: None };
    /// The type of a mistake, which fits everywhere so that it is reported once.
    pub const UNKNOWN: Self = Self { sorts: u8::MAX, words: None };

    pub fn of(values: impl IntoIterator<Item = Value>) -> Self {
        let mut sorts = 0;
        let mut words = BTreeSet::new();
        for value in values {
            match value {
                Value::Number(_) => sorts |= Self::NUMBER.sorts,
                Value::Truth(_) => sorts |= Self::TRUTH.sorts,
                Value::None => sorts |= Self::NONE.sorts,
                Value::Word(word) => drop(words.insert(word)),
            }
        }
        Self { sorts, words: (!words.is_empty()).then(|| WordSet::shared(words)) }
    }

    pub fn or(&self, other: &Self) -> Self {
        let words = match (&self.words, &other.words) {
            (Some(a), Some(b)) if Arc::ptr_eq(a, b) || b.set.is_subset(&a.set) => Some(a.clone()),
            (Some(a), Some(b)) if !a.set.is_subset(&b.set) => {
                Some(WordSet::shared(&a.set | &b.set))
            }
            (a, b) => b.clone().or_else(|| a.clone()),
        };
        Self { sorts: self.sorts | other.sorts, words }
    }

    /// Whether it has every value that `other` has.
    pub fn covers(&self, other: &Self) -> bool {
        other.sorts & !self.sorts == 0 && other.words().all(|word| self.has_word(word))
    }

    pub fn is_unknown(&self) -> bool {
        self.sorts == Self::UNKNOWN.sorts
    }

    /// Whether it can be of a sort such as [`Self::NUMBER`].
    pub fn can_be(&self, sort: &Self) -> bool {
        self.sorts & sort.sorts != 0
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        self.words.iter().flat_map(|words| words.set.iter().copied())
    }

    /// The words of all of `types`, going once through those that several share.
    pub fn words_of<'a>(types: impl Iterator<Item = &'a Self>) -> impl Iterator<Item = Word> {
        let mut seen = BTreeSet::new();
        let sets = types.filter_map(|ty| ty.words.as_ref());
        sets.filter(move |words| seen.insert(Arc::as_ptr(words)))
            .flat_map(|words| words.set.iter().copied())
    }

    /// The values that its codes divide into.
    pub fn parts(&self) -> Self {
        let divide = || Self::of(self.words().flat_map(|code| Value::Word(code).parts()));
        self.words.as_ref().map(|words| words.parts.get_or_init(divide).clone()).unwrap_or_default()
    }

    pub fn has_word(&self, word: Word) -> bool {
        self.words.as_ref().is_some_and(|words| words.set.contains(&word))
    }

    /// Whether it can be a cell such as `2d6`.
    pub fn can_be_dice(&self) -> bool {
        self.words().any(|word| Value::Word(word).as_dice().is_some())
    }

    pub fn can_be_word(&self) -> bool {
        self.words.is_some() || self.can_be(&Self::TEXT)
    }

    /// Whether both can be numbers, both yes or no, or both words. `none` goes with anything.
    pub fn is_like(&self, other: &Self) -> bool {
        let only_none = |ty: &Self| ty.sorts == Self::NONE.sorts && ty.words.is_none();
        self.can_be(other)
            || (self.can_be_word() && other.can_be_word())
            || only_none(self)
            || only_none(other)
    }

    /// Whether it makes sense to ask if one `is` the other.
    pub fn can_equal(&self, other: &Self) -> bool {
        let closed = |ty: &Self| ty.words.is_some() && !ty.can_be(&Self::TEXT);
        let words_apart =
            closed(self) && closed(other) && !other.words().any(|word| self.has_word(word));
        self.is_like(other) && (self.can_be(other) || !words_apart)
    }

    /// In a game master's words, to follow "this is".
    pub fn describe(&self) -> String {
        let sorts =
            [(Self::NUMBER, "a number"), (Self::TRUTH, "yes or no"), (Self::TEXT, "a word")];
        let possible = sorts.into_iter().filter(|(sort, _)| self.can_be(sort));
        let mut parts: Vec<String> = possible.map(|(_, name)| name.to_owned()).collect();
        if self.words.is_some() {
            parts.push(quoted(self.words(), "or"));
        }
        if parts.is_empty() { "`none`".to_owned() } else { parts.join(" or ") }
    }
}

/// What a formula depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reads {
    flags: u16,
    /// The creature's stat that it reads, when `UNDEAD` is set for that stat alone.
    only: Option<StatId>,
}

impl Reads {
    pub const NOTHING: Self = Self::flag(0);
    /// The creature being decided.
    pub const UNDEAD: Self = Self::flag(1);
    /// A roll or a choice.
    pub const DICE: Self = Self::flag(2);
    /// A roll, choice or budget that each creature has to itself.
    pub const OWN: Self = Self::flag(4);
    pub const BUDGET: Self = Self::flag(8);
    pub const EARLIER: Self = Self::flag(16);
    pub const TARGETS: Self = Self::flag(32);
    /// `outcome`, not yet inside a fact about `earlier`.
    pub const OUTCOME: Self = Self::flag(64);
    /// The caster, or the undead as a group.
    pub const ENCOUNTER: Self = Self::flag(128);

    const fn flag(flags: u16) -> Self {
        Self { flags, only: None }
    }

    pub fn undead_stat(stat: StatId) -> Self {
        Self { only: Some(stat), ..Self::UNDEAD }
    }

    pub const fn and(self, other: Self) -> Self {
        let only = match (self.has(Self::UNDEAD), other.has(Self::UNDEAD), self.only, other.only) {
            (true, true, Some(a), Some(b)) if a.0 == b.0 => Some(a),
            (true, false, only, _) | (false, true, _, only) => only,
            _ => None,
        };
        Self { flags: self.flags | other.flags, only }
    }

    pub fn without(self, other: Self) -> Self {
        let only = self.only.filter(|_| !other.has(Self::UNDEAD));
        Self { flags: self.flags & !other.flags, only }
    }

    /// Whether it reads any of `other`.
    pub const fn has(self, other: Self) -> bool {
        self.flags & other.flags != 0
    }

    /// What it reads besides the creature's `stat`.
    pub fn besides(self, stat: Option<StatId>) -> Self {
        if stat.is_some() && self.only == stat { self.without(Self::UNDEAD) } else { self }
    }
}
