//! Counting one tree on one thread, depth first, down to where a kernel takes over.

use plyforge_movegen::Position;

use crate::Error;
use crate::backend::Cpu;
use crate::kernel::MAX_KERNEL_DEPTH;
use crate::progress::Progress;
use crate::table::{Key, Table};
use crate::tally::Tally;

/// A shallower tree is counted sooner than its entry is fetched from memory.
const MIN_TABLE_DEPTH: u32 = 3;

/// The watcher is asked whether to go on before each tree this deep: every few milliseconds.
const POLL_DEPTH: u32 = 5;

#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    pub(crate) cpu: Cpu,
    pub(crate) table: Option<&'a Table>,
    pub(crate) progress: &'a Progress<'a>,
}

impl Walk<'_> {
    pub(crate) fn tally<T: Tally>(self, position: &Position, depth: u32) -> Result<T, Error> {
        match self.table {
            Some(table) if depth >= MIN_TABLE_DEPTH => {
                self.through_table(table, Key::new(position, depth), position, depth)
            }
            _ => self.afresh(position, depth),
        }
    }

    fn afresh<T: Tally>(self, position: &Position, depth: u32) -> Result<T, Error> {
        match depth {
            0 => Ok(T::leaf()),
            1..=MAX_KERNEL_DEPTH => Ok(T::by_kernel(self.cpu, position, depth)),
            _ => {
                self.progress.advance(0.0)?;
                position.legal_moves().iter().try_fold(T::default(), |sum, &mv| {
                    sum.plus(self.afresh(&position.after(mv), depth - 1)?)
                })
            }
        }
    }

    fn through_table<T: Tally>(
        self,
        table: &Table,
        key: Key,
        position: &Position,
        depth: u32,
    ) -> Result<T, Error> {
        if let Some(known) = T::recall(table, key) {
            return Ok(known);
        }
        if depth >= POLL_DEPTH {
            self.progress.advance(0.0)?;
        }
        let tally = if depth == MIN_TABLE_DEPTH {
            T::by_kernel(self.cpu, position, depth)
        } else {
            // Asking for all the children's entries first overlaps the waits for memory.
            let children = position.legal_moves().into_iter().map(|mv| {
                let child = position.after(mv);
                let key = Key::new(&child, depth - 1);
                table.prefetch(key);
                (key, child)
            });
            children.collect::<Vec<_>>().iter().try_fold(T::default(), |sum, (key, child)| {
                sum.plus(self.through_table(table, *key, child, depth - 1)?)
            })?
        };
        tally.remember(table, key);
        Ok(tally)
    }
}
