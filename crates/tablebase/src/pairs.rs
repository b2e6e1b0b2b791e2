//! The compression: recursive pairing, under a canonical Huffman code.
//!
//! A symbol stands for one value or for a pair of symbols. The symbols' codes fill blocks of one
//! size, and a sparse index says in which block to start looking for a value.

use crate::bytes::{Cursor, array_at, u16_at};

/// The values of one part of a table.
#[derive(Debug)]
pub(crate) enum Values {
    Constant(usize),
    Compressed(Compressed),
}

#[derive(Debug)]
pub(crate) struct Compressed {
    /// An entry of the index is for the middle of a span of `1 << span_bits` values.
    span_bits: u8,
    block_bytes: usize,
    /// By rising length.
    codes: Vec<Codes>,
    symbols: Vec<Symbol>,
    /// The index, the number of values in each block, and the blocks.
    pub(crate) sections: [Section; 3],
}

/// A stretch of the file, whose length is known before its start is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    pub(crate) start: usize,
    pub(crate) bytes: usize,
}

/// The codes of one length, which stand for symbols that follow one another.
#[derive(Clone, Copy, Debug)]
struct Codes {
    bits: usize,
    lowest: u64,
    first_symbol: usize,
}

#[derive(Clone, Copy, Debug)]
struct Symbol {
    /// Its value, if it is no pair.
    left: usize,
    right: usize,
    /// How many values it stands for.
    values: usize,
}

const IS_CONSTANT: u8 = 0x80;
const NO_SYMBOL: usize = 0xfff;

impl Values {
    /// Reads the description of `count` values, whose first byte holds the part's flags.
    pub(crate) fn read(cursor: &mut Cursor<'_>, count: u64) -> Option<(u8, Self)> {
        let [flags, second] = cursor.array()?;
        if flags & IS_CONSTANT != 0 {
            return Some((flags, Self::Constant(second.into())));
        }
        let [span_bits, spare_blocks] = cursor.array()?;
        let blocks = u32::from_le_bytes(cursor.array()?) as usize;
        let [longest, shortest] = cursor.array()?.map(usize::from);
        if second > 16 || !(1..32).contains(&span_bits) || shortest == 0 || longest > 56 {
            return None;
        }
        let codes = read_codes(cursor, shortest..=longest)?;
        let symbols = read_symbols(cursor)?;
        let (spans, block_bytes) = (count.div_ceil(1 << span_bits) as usize, 1 << second);
        let lengths = [6 * spans, 2 * (blocks + usize::from(spare_blocks)), block_bytes * blocks];
        let sections = lengths.map(|bytes| Section { start: 0, bytes });
        Some((
            flags,
            Self::Compressed(Compressed { span_bits, block_bytes, codes, symbols, sections }),
        ))
    }

    pub(crate) fn get(&self, file: &[u8], number: u64) -> Option<usize> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Compressed(values) => values.get(file, number),
        }
    }
}

impl Compressed {
    fn get(&self, file: &[u8], number: u64) -> Option<usize> {
        let (block, mut skip) = self.locate(file, number)?;
        let block = file.get(self.sections[2].start + block * self.block_bytes..)?;
        let mut bit = 0;
        let mut symbol = loop {
            let window = u64::from_be_bytes(array_at(block, bit / 8)?) << (bit % 8);
            let code = |codes: &Codes| window >> (64 - codes.bits);
            let codes = self.codes.iter().find(|codes| code(codes) >= codes.lowest)?;
            let symbol =
                self.symbols.get(codes.first_symbol + (code(codes) - codes.lowest) as usize)?;
            if skip < symbol.values {
                break symbol;
            }
            (skip, bit) = (skip - symbol.values, bit + codes.bits);
        };
        while symbol.values > 1 {
            let left = &self.symbols[symbol.left];
            (symbol, skip) = match skip.checked_sub(left.values) {
                Some(rest) => (&self.symbols[symbol.right], rest),
                None => (left, skip),
            };
        }
        Some(symbol.left)
    }

    /// The block that holds a value, and how many come before it there.
    fn locate(&self, file: &[u8], number: u64) -> Option<(usize, usize)> {
        let [index, counts, _] = self.sections;
        let values_in = |block: usize| Some(u16_at(file, counts.start + 2 * block)? as i64 + 1);
        let (span, entry) =
            (1 << self.span_bits, index.start + 6 * (number >> self.span_bits) as usize);
        let mut block = u32::from_le_bytes(array_at(file, entry)?) as usize;
        let mut skip = u16_at(file, entry + 4)? as i64 + number as i64 % span - span / 2;
        while skip < 0 {
            block = block.checked_sub(1)?;
            skip += values_in(block)?;
        }
        while skip >= values_in(block)? {
            skip -= values_in(block)?;
            block += 1;
        }
        Some((block, skip as usize))
    }
}

/// The longest codes start at zero, and each shorter length starts where the last left off.
fn read_codes(
    cursor: &mut Cursor<'_>,
    lengths: std::ops::RangeInclusive<usize>,
) -> Option<Vec<Codes>> {
    let read = |bits| Some(Codes { bits, lowest: 0, first_symbol: cursor.u16()? });
    let mut codes = lengths.map(read).collect::<Option<Vec<_>>>()?;
    for shorter in (0..codes.len().checked_sub(1)?).rev() {
        let longer = codes[shorter + 1];
        let count = codes[shorter].first_symbol.checked_sub(longer.first_symbol)?;
        codes[shorter].lowest = (longer.lowest + count as u64) / 2;
    }
    Some(codes)
}

fn read_symbols(cursor: &mut Cursor<'_>) -> Option<Vec<Symbol>> {
    let count = cursor.u16().filter(|&count| count <= NO_SYMBOL + 1)?;
    let unpack = |&[low, middle, high]: &[u8; 3]| {
        let both = u32::from_le_bytes([low, middle, high, 0]) as usize;
        let (left, right) = (both & NO_SYMBOL, both >> 12);
        Symbol { left, right, values: usize::from(right == NO_SYMBOL) }
    };
    let mut symbols: Vec<_> = cursor.take(3 * count)?.as_chunks().0.iter().map(unpack).collect();
    cursor.align(2);
    for symbol in 0..count {
        count_values(&mut symbols, symbol, 0)?;
    }
    Some(symbols)
}

/// No symbol stands for more than 256 values, so pairs that nest deeper than that form a circle.
fn count_values(symbols: &mut [Symbol], symbol: usize, depth: usize) -> Option<usize> {
    let Symbol { left, right, values } = *symbols.get(symbol).filter(|_| depth <= 256)?;
    if values == 0 {
        let mut count = |half| count_values(symbols, half, depth + 1);
        symbols[symbol].values = count(left)?.checked_add(count(right)?)?;
    }
    Some(symbols[symbol].values)
}
