//! Seeded encounters for the benchmarks.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rebuke::{Encounter, NoFiles, Ruleset, Source};

/// A name, Hit Dice, turn resistance and Charisma.
pub type Monster = (&'static str, i64, i64, i64);

pub const MONSTERS: [Monster; 10] = [
    ("Skeleton", 1, 0, 1),
    ("Zombie", 2, 0, 1),
    ("Ghoul", 2, 2, 12),
    ("Shadow", 3, 2, 13),
    ("Wight", 4, 0, 15),
    ("Ghast", 4, 2, 16),
    ("Wraith", 5, 2, 15),
    ("Spectre", 7, 2, 15),
    ("Mummy", 8, 0, 15),
    ("Vampire", 9, 4, 18),
];

/// A cleric of Wisdom and Charisma 14, and undead at random distances.
pub struct Horde {
    pub level: i64,
    pub undead: Vec<(Monster, i64)>,
}

impl Horde {
    /// `count` undead drawn from `monsters`, each within `range` feet.
    pub fn new(level: i64, count: usize, monsters: &[Monster], range: u64, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut draw = |_| {
            (
                monsters[rng.next_u64() as usize % monsters.len()],
                5 + 5 * (rng.next_u64() % (range / 5)) as i64,
            )
        };
        Self { level, undead: (0..count).map(&mut draw).collect() }
    }

    /// Each creature listed on its own, with its stats or else by its `kind`.
    pub fn toml(&self, by_kind: bool) -> String {
        let entry = |&((name, hd, resistance, charisma), distance): &(Monster, i64)| {
            let stats = if by_kind {
                format!("kind = \"{name}\"")
            } else {
                format!(
                    "name = \"{name}\"\nhd = {hd}\nturn_resistance = {resistance}\ncharisma = {charisma}"
                )
            };
            format!("\n[[undead]]\n{stats}\ndistance = {distance}\n")
        };
        format!(
            "[caster]\nlevel = {}\nwisdom = 14\ncharisma = 14\n{}",
            self.level,
            self.undead.iter().map(entry).collect::<String>()
        )
    }

    pub fn encounter(&self, ruleset: &Ruleset) -> Encounter {
        Encounter::new(ruleset, &Source::new("horde", &self.toml(false)), &NoFiles).unwrap()
    }
}

/// A rule set from its text.
pub fn rules(text: &str) -> Ruleset {
    Ruleset::new(&Source::new("rules", text), &[], &NoFiles).unwrap()
}
