//! A streaming parser for long saves. ron's own parser needs the whole text in memory.
//!
//! It accepts only the subset of RON that `Save::write` emits, and its errors have no message. ron
//! then reads any file that it refuses, such as a file with a comment or a mistake.

use std::io::BufRead;

use serde::de::value::Error;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};

type Result<T> = std::result::Result<T, Error>;

/// Longer than any number or field name that `Save::write` emits.
const MAX_WORD_BYTES: usize = 64;

pub(super) fn parse<T: DeserializeOwned>(input: impl BufRead) -> Option<T> {
    let mut parser = Parser { input, token: Vec::new() };
    let value = T::deserialize(&mut parser).ok()?;
    matches!(parser.peek(), Ok(None)).then_some(value)
}

fn unsupported<T>(_: T) -> Error {
    de::Error::custom("")
}

struct Parser<R> {
    input: R,
    /// The string or the word that was read last.
    token: Vec<u8>,
}

impl<R: BufRead> Parser<R> {
    /// Skips white space, and returns the next byte without consuming it.
    fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match self.input.fill_buf().map_err(unsupported)?.first() {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.input.consume(1),
                next => return Ok(next.copied()),
            }
        }
    }

    /// Skips white space, and consumes the next byte if it is `byte`.
    fn eat(&mut self, byte: u8) -> Result<bool> {
        let is_there = self.peek()? == Some(byte);
        self.input.consume(is_there.into());
        Ok(is_there)
    }

    fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte)? { Ok(()) } else { Err(unsupported(())) }
    }

    fn next_byte(&mut self) -> Result<u8> {
        let mut byte = [0];
        self.input.read_exact(&mut byte).map_err(unsupported)?;
        Ok(byte[0])
    }

    /// Appends bytes to `token` while they pass `test`. Fails if `token` grows past `max_length`.
    fn take_while(&mut self, max_length: usize, test: impl Fn(u8) -> bool) -> Result<()> {
        loop {
            let buffer = self.input.fill_buf().map_err(unsupported)?;
            let count = buffer.iter().position(|&byte| !test(byte)).unwrap_or(buffer.len());
            let is_done = count < buffer.len() || buffer.is_empty();
            if count > self.token.capacity() - self.token.len() {
                // Grows by a quarter, since doubling would waste too much on a long string.
                self.token.try_reserve_exact(count + self.token.len() / 4).map_err(unsupported)?;
            }
            self.token.extend_from_slice(&buffer[..count]);
            self.input.consume(count);
            if self.token.len() > max_length {
                return Err(unsupported(()));
            } else if is_done {
                return Ok(());
            }
        }
    }

    /// A number, a boolean or the name of a field.
    fn word(&mut self) -> Result<&str> {
        self.token.clear();
        self.take_while(MAX_WORD_BYTES, |it| it.is_ascii_alphanumeric() || b"_-.".contains(&it))?;
        str::from_utf8(&self.token).map_err(unsupported)
    }

    /// The rest of a string, after its opening quote.
    fn string(&mut self) -> Result<&str> {
        self.token.clear();
        loop {
            self.take_while(usize::MAX, |byte| !matches!(byte, b'"' | b'\\' | ..b' '))?;
            match self.next_byte()? {
                b'"' => return str::from_utf8(&self.token).map_err(unsupported),
                b'\\' => {
                    let character = self.escape()?;
                    self.token.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                }
                _ => return Err(unsupported(())),
            }
        }
    }

    fn escape(&mut self) -> Result<char> {
        Ok(match self.next_byte()? {
            b'0' => '\0',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            same @ (b'"' | b'\'' | b'\\') => same.into(),
            b'u' if self.next_byte()? == b'{' => {
                let start = self.token.len();
                self.take_while(start + 6, |byte| byte.is_ascii_hexdigit())?;
                let digits = str::from_utf8(&self.token[start..]).map_err(unsupported)?;
                let code = u32::from_str_radix(digits, 16).map_err(unsupported)?;
                self.token.truncate(start);
                let is_closed = self.next_byte()? == b'}';
                char::from_u32(code).filter(|_| is_closed).ok_or_else(|| unsupported(()))?
            }
            _ => return Err(unsupported(())),
        })
    }

    fn items(&mut self, end: u8) -> Items<'_, R> {
        self.input.consume(1);
        Items { parser: self, end, is_first: true }
    }
}

impl<'de, R: BufRead> Deserializer<'de> for &mut Parser<R> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            Some(b'[') => visitor.visit_seq(self.items(b']')),
            Some(b'{') => visitor.visit_map(self.items(b'}')),
            Some(b'"') => {
                self.input.consume(1);
                visitor.visit_str(self.string()?)
            }
            _ => match self.word()? {
                "true" => visitor.visit_bool(true),
                "false" => visitor.visit_bool(false),
                word if word.contains(['.', 'e']) => {
                    visitor.visit_f64(word.parse().map_err(unsupported)?)
                }
                word => visitor.visit_i64(word.parse().map_err(unsupported)?),
            },
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.peek()? {
            Some(b'(') => visitor.visit_map(self.items(b')')),
            _ => Err(unsupported(())),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// The items of a list, the entries of a map or the fields of a struct.
struct Items<'a, R> {
    parser: &'a mut Parser<R>,
    end: u8,
    is_first: bool,
}

impl<R: BufRead> Items<'_, R> {
    fn has_next(&mut self) -> Result<bool> {
        if std::mem::take(&mut self.is_first) || self.parser.eat(b',')? {
            Ok(!self.parser.eat(self.end)?)
        } else {
            self.parser.expect(self.end).map(|()| false)
        }
    }
}

impl<'de, R: BufRead> de::SeqAccess<'de> for Items<'_, R> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.has_next()?.then(|| seed.deserialize(&mut *self.parser)).transpose()
    }
}

impl<'de, R: BufRead> de::MapAccess<'de> for Items<'_, R> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if !self.has_next()? {
            Ok(None)
        } else if self.end == b')' {
            seed.deserialize(de::value::StrDeserializer::new(self.parser.word()?)).map(Some)
        } else {
            seed.deserialize(&mut *self.parser).map(Some)
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.parser.expect(b':')?;
        seed.deserialize(&mut *self.parser)
    }
}
