//! SHIM: the driver as the checker implements it. Delete this file once that uses `search::Driver`.

use super::eval::{Evaluated, Evaluator};
use super::fault::Fault;
use super::program::{Program, State};
pub use super::search::{Need, Wanted};
use crate::base::fuel::Fuel;
use crate::base::value::Value;

pub type Forks<Way> = Vec<(Value, Way)>;

pub trait Driver: Sized {
    type Way;
    type Halt: From<Box<Fault>>;

    fn fuel(&mut self) -> &mut u64;
    fn answers(&mut self, need: Need, way: &Self::Way) -> Result<Forks<Self::Way>, Self::Halt>;

    fn explore<T>(
        &mut self,
        program: &Program,
        state: &mut State,
        way: Self::Way,
        step: &impl Fn(&mut Evaluator) -> Evaluated<T>,
        reached: &mut impl FnMut(&mut Self, T, &mut State, Self::Way) -> Result<(), Self::Halt>,
    ) -> Result<(), Self::Halt> {
        let stop = match step(&mut Evaluator { program, state, fuel: self.fuel() }) {
            Ok(result) => return reached(self, result, state, way),
            Err(stop) => stop,
        };
        let mut fuel = Fuel::new(*self.fuel());
        let need = super::evaluator::Evaluator::new(program, state, &mut fuel).need(stop)?;
        let slot = need.slot;
        for (answer, way) in self.answers(need, &way)? {
            let mut state = state.to_vec();
            state[slot] = Some(answer);
            self.explore(program, &mut state, way, step, reached)?;
        }
        Ok(())
    }
}
