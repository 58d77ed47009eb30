//! A short cut for sampling one attempt that has few states.
//!
//! Every target and state that can be reached is a node, and each move is an edge. A trial walks
//! only from one real fork to the next, with one random number for each, and counts the edges it
//! takes. Who ended how is worked out from those counts at the end.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::Rng;

use super::Figure;
use super::alias::{self, Column};
use super::allowance::{Allowance, Halt};
use super::analysis::Merging;
use super::job::{OddsJob, Sequel};
use super::moves::{Explorer, START};
use super::sample::Counts;
use crate::base::limits;
use crate::compile::{OutcomeId, UNAFFECTED};
use crate::engine::Ending;

/// The most work that is spent on a graph. A [memo](super::memo) takes over from there.
const WORK: u64 = limits::ODDS_WORK / 100;
/// The bytes that an edge takes in all its forms.
const EDGE_BYTES: u64 = 160;

/// Every way that an attempt can go.
pub struct Graph {
    /// For each node, its first edge.
    /// Nodes are in the order of their targets, and the last is the end.
    nodes: Vec<usize>,
    edges: Vec<Edge>,
    /// Each fork's alias table, whose columns line up with its edges.
    columns: Vec<Column>,
    /// By edge, and last of all for the start.
    hops: Vec<Hop>,
    /// The [counts](Ending::counts) that can be added to, each with `bits` bits of a packed count.
    lanes: Vec<OutcomeId>,
    bits: u32,
    /// For each node after the last target, the chance of each sequel.
    endings: Vec<BTreeMap<Sequel, Figure>>,
}

struct Edge {
    place: usize,
    to: usize,
    ending: Ending,
    chance: f64,
    /// Mean damage, given that the edge is taken.
    damage: Option<f64>,
}

/// Where an edge leads once the creatures that need no roll are passed, and what they add.
#[derive(Clone, Copy, Default)]
struct Hop {
    counts: u128,
    first: u32,
    /// 0 at the end.
    width: u32,
}

impl Graph {
    pub(super) fn new(job: &Arc<OddsJob>) -> Result<Self, Halt> {
        let allowance = Allowance::new(WORK, limits::ODDS_BYTES / 4);
        let mut explorer = Explorer::<f64>::new(job, allowance, Merging::Least);
        let mut nodes = Vec::new();
        let mut edges = Vec::new();
        let mut layer = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::from_iter([START]);
        for place in 0..job.plan.order.len() {
            let first_of_next = nodes.len() + layer.len();
            for state in std::mem::take(&mut layer) {
                let found = explorer.moves(place, state)?;
                let moves = &explorer.found[found].list;
                explorer.roller.allowance.take(0, EDGE_BYTES * moves.len() as u64)?;
                nodes.push(edges.len());
                for made in moves {
                    let to = first_of_next + layer.insert_full(made.next).0;
                    let chance = made.weight;
                    let damage =
                        made.damage.as_ref().map(|it| it.to_f64() / chance.max(f64::MIN_POSITIVE));
                    if damage.is_some() {
                        job.check_damage(place)?;
                    }
                    edges.push(Edge { place, to, ending: made.ending, chance, damage });
                }
            }
        }
        let mut endings = Vec::new();
        for state in layer {
            nodes.push(edges.len());
            endings.push(explorer.sequels(state)?);
        }
        nodes.push(edges.len());
        let lanes: std::collections::BTreeSet<OutcomeId> =
            edges.iter().flat_map(|edge| edge.ending.counts()).chain([UNAFFECTED]).collect();
        let bits = job.plan.order.len().max(1).ilog2() + 1;
        if lanes.len() * bits as usize > 128 {
            return Err(Halt::TooLarge(None));
        }
        let mut graph = Self {
            nodes,
            edges,
            columns: Vec::new(),
            hops: Vec::new(),
            lanes: lanes.into_iter().collect(),
            bits,
            endings,
        };
        graph.link();
        Ok(graph)
    }

    fn edges_of(&self, node: usize) -> std::ops::Range<usize> {
        self.nodes[node]..self.nodes[node + 1]
    }

    /// Fills in the hops, from the last edge back, and the alias tables.
    fn link(&mut self) {
        self.hops = vec![Hop::default(); self.edges.len() + 1];
        let enter = |this: &Self, node: usize| match this.edges_of(node) {
            only if only.len() == 1 => this.hops[only.start],
            fork => Hop { counts: 0, first: fork.start as u32, width: fork.len() as u32 },
        };
        for (at, edge) in self.edges.iter().enumerate().rev() {
            let lanes = (0..).zip(&self.lanes).filter(|(_, count)| edge.ending.adds_to(**count));
            let own: u128 = lanes.map(|(lane, _)| 1 << (lane * self.bits)).sum();
            let onward = enter(self, edge.to);
            self.hops[at] = Hop { counts: onward.counts + own, ..onward };
        }
        self.hops[self.edges.len()] = enter(self, 0);
        for node in 0..self.nodes.len() - 1 {
            let chances = self.edges[self.edges_of(node)].iter().map(|edge| edge.chance);
            self.columns.extend(alias::columns(chances));
        }
    }

    pub fn size(&self) -> usize {
        self.edges.len()
    }

    pub fn walk(&self, trials: u64, rng: &mut impl Rng, counts: &mut Counts) {
        let (start, mask) = (self.hops[self.edges.len()], (1 << self.bits) - 1);
        let Counts { visits, histograms, .. } = counts;
        for _ in 0..trials {
            let Hop { counts: mut packed, mut first, mut width } = start;
            while width != 0 {
                let columns = &self.columns[first as usize..][..width as usize];
                let edge = (first + alias::pick(columns, rng.next_u64())) as usize;
                visits[edge] += 1;
                let hop = &self.hops[edge];
                (packed, first, width) = (packed + hop.counts, hop.first, hop.width);
            }
            for &lane in &self.lanes {
                histograms[lane][packed as usize & mask] += 1;
                packed >>= self.bits;
            }
        }
    }

    /// Turns the visits to forks into each target's outcomes and damage.
    pub fn expand(&self, trials: u64, counts: &mut Counts) {
        let mut arrivals = vec![0; self.nodes.len() - 1];
        arrivals[0] = trials;
        for node in 0..arrivals.len() {
            let fork = self.edges_of(node);
            for at in fork.clone() {
                let edge = &self.edges[at];
                let taken = if fork.len() == 1 { arrivals[node] } else { counts.visits[at] };
                arrivals[edge.to] += taken;
                counts.record(edge.place, edge.ending, edge.damage, taken);
            }
        }
        for (ending, &arrived) in
            self.endings.iter().zip(&arrivals[arrivals.len() - self.endings.len()..])
        {
            for (&sequel, chance) in ending {
                counts.follow(sequel, chance.to_f64(), arrived);
            }
        }
    }
}
