//! What an editor asks about a rule file, by byte offset.
