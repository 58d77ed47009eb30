//! The commands that are typed during a fight.
