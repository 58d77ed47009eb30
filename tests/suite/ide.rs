//! What an editor is told about a rule file.
