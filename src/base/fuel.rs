//! Work is counted and not timed, so that every machine gives up at the same point.

/// How much work a job may still do, in steps of its own choosing.
#[derive(Clone, Debug)]
pub struct Fuel {
    left: u64,
    full: u64,
}

/// A job has done all the work that it was allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfFuel;

impl Fuel {
    pub fn new(steps: u64) -> Self {
        Self { left: steps, full: steps }
    }

    /// Takes `steps`. If there are not so many, takes all that is left.
    #[inline]
    pub fn burn(&mut self, steps: u64) -> Result<(), OutOfFuel> {
        let enough = steps <= self.left;
        self.left = self.left.saturating_sub(steps);
        if enough { Ok(()) } else { Err(OutOfFuel) }
    }

    /// Takes `steps`, and says whether any are left.
    #[inline]
    pub fn outlasts(&mut self, steps: u64) -> bool {
        self.burn(steps).is_ok() && !self.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.left == 0
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    pub fn used(&self) -> u64 {
        self.full - self.left
    }
}
