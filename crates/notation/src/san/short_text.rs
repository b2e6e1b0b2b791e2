/// The text of one move, on the stack.
#[derive(Default)]
pub(super) struct ShortText {
    bytes: [u8; 24],
    length: usize,
}

impl ShortText {
    /// Appends `text` if it fits, as any move's does.
    pub(super) fn push_str(&mut self, text: &str) {
        if let Some(room) = self.bytes.get_mut(self.length..self.length + text.len()) {
            room.copy_from_slice(text.as_bytes());
            self.length += text.len();
        }
    }

    pub(super) fn push(&mut self, letter: char) {
        self.push_str(letter.encode_utf8(&mut [0; 4]));
    }

    pub(super) fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length]).unwrap_or_default()
    }
}
