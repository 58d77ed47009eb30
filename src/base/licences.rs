//! The notices that must travel with the shipped rules and monsters.

/// A licence, with the notices that it asks for.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Licence {
    /// Such as `Open Game License 1.0a`.
    pub title: String,
    /// The shipped files that it covers, such as `ose.turn`.
    pub files: Vec<String>,
    /// Plain text.
    pub paragraphs: Vec<String>,
}

/// The licences of the code and of every shipped file.
pub fn all() -> Vec<Licence> {
    Vec::new()
}

/// What must go with anything made from these shipped files, named as in `shipped:ose.turn`.
pub fn of_files(_names: &[&str]) -> Vec<Licence> {
    Vec::new()
}
