//! The positions met so far, each once, and the way to each.

use plyforge_movegen::{Color, Move, Position};

use super::packed::Packed;

pub(super) type NodeId = u32;

pub(super) struct Tree {
    nodes: Vec<Node>,
    /// A hash table of the nodes, at most half full. Whole positions are compared, since a clash
    /// of keys could hide the only way to a mate.
    slots: Vec<Slot>,
}

struct Node {
    position: Packed,
    side_to_move: Color,
    parent: NodeId,
    /// `None` at the root.
    mv: Option<Move>,
    /// Whether the move may have changed where the pieces can ever go.
    is_turning_point: bool,
    is_open: bool,
}

#[derive(Clone, Copy)]
struct Slot {
    key: u32,
    node: NodeId,
}

const VACANT: Slot = Slot { key: 0, node: NodeId::MAX };

impl Tree {
    pub(super) const ROOT: NodeId = 0;

    pub(super) fn new(root: &Position) -> Self {
        let mut tree = Self { nodes: Vec::with_capacity(1024), slots: vec![VACANT; 2048] };
        tree.insert(Self::ROOT, None, root, false);
        tree
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Adds the position that `mv` leads to, unless it is known.
    pub(super) fn add(
        &mut self,
        parent: NodeId,
        mv: Move,
        next: &Position,
        is_turning_point: bool,
    ) -> Option<NodeId> {
        self.insert(parent, Some(mv), next, is_turning_point)
    }

    pub(super) fn is_open(&self, node: NodeId) -> bool {
        self.nodes[node as usize].is_open
    }

    /// Marks a node as dealt with. Returns its position, and whether that is a turning point.
    pub(super) fn close(&mut self, node: NodeId) -> (Position, bool) {
        let node = &mut self.nodes[node as usize];
        node.is_open = false;
        (node.position.unpack(node.side_to_move), node.is_turning_point)
    }

    pub(super) fn line_to(&self, node: NodeId) -> Vec<Move> {
        let at = |node: NodeId| &self.nodes[node as usize];
        let way_back = std::iter::successors(Some(at(node)), |node| Some(at(node.parent)));
        let mut line: Vec<_> = way_back.map_while(|node| node.mv).collect();
        line.reverse();
        line
    }

    fn insert(
        &mut self,
        parent: NodeId,
        mv: Option<Move>,
        position: &Position,
        is_turning_point: bool,
    ) -> Option<NodeId> {
        let (key, side_to_move) = (position.key() as u32, position.side_to_move());
        let position = Packed::new(position);
        let index = self.probe(key, |slot| {
            slot.key == key && {
                let known = &self.nodes[slot.node as usize];
                known.position == position && known.side_to_move == side_to_move
            }
        })?;
        let node = self.nodes.len() as NodeId;
        self.slots[index] = Slot { key, node };
        self.nodes.push(Node {
            position,
            side_to_move,
            parent,
            mv,
            is_turning_point,
            is_open: true,
        });
        if 2 * self.nodes.len() > self.slots.len() {
            self.grow();
        }
        Some(node)
    }

    /// The first vacant slot for `key`, unless one on the way `is_match`.
    fn probe(&self, key: u32, is_match: impl Fn(Slot) -> bool) -> Option<usize> {
        let mask = self.slots.len() - 1;
        let mut index = key as usize & mask;
        while self.slots[index].node != VACANT.node {
            if is_match(self.slots[index]) {
                return None;
            }
            index = (index + 1) & mask;
        }
        Some(index)
    }

    fn grow(&mut self) {
        let larger = vec![VACANT; 2 * self.slots.len()];
        let old = std::mem::replace(&mut self.slots, larger);
        for slot in old.into_iter().filter(|slot| slot.node != VACANT.node) {
            if let Some(index) = self.probe(slot.key, |_| false) {
                self.slots[index] = slot;
            }
        }
    }
}
