//! Text built inside a constant, for compile errors.

use super::shape::{Field, Shape};
use super::type_info::{Argument, Label};

const CAPACITY: usize = 768;

/// A short text. Pieces that no longer fit are left out whole.
pub(crate) struct ConstString {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl ConstString {
    pub(crate) const fn new() -> Self {
        Self { bytes: [0; CAPACITY], len: 0 }
    }

    pub(crate) const fn text(&mut self, text: &str) -> &mut Self {
        if self.len + text.len() <= CAPACITY {
            let (_, free) = self.bytes.split_at_mut(self.len);
            free.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
            self.len += text.len();
        }
        self
    }

    /// A name in backticks.
    pub(crate) const fn code(&mut self, name: &str) -> &mut Self {
        self.text("`").text(name).text("`")
    }

    pub(crate) const fn number(&mut self, number: i128) -> &mut Self {
        if number < 0 {
            self.text("-");
        }
        if number / 10 != 0 {
            self.number((number / 10).abs());
        }
        let digit = (number % 10).unsigned_abs() as usize;
        self.text("0123456789".split_at(digit).1.split_at(1).0)
    }

    /// A type as it is written.
    pub(crate) const fn label(&mut self, label: &Label) -> &mut Self {
        let (open, between, close) = match label.name.as_bytes() {
            b"array" => ("[", "; ", "]"),
            b"tuple" => ("(", ", ", ")"),
            _ if label.arguments.is_empty() => return self.text(label.name),
            _ => {
                self.text(label.name);
                ("<", ", ", ">")
            }
        };
        self.text(open);
        count!(index in 0, label.arguments.len() => {
            self.text(if index == 0 { "" } else { between });
            match label.arguments[index] {
                Argument::Type(label) => self.label(label),
                Argument::Value(value) => self.number(value),
            };
        });
        self.text(close)
    }

    /// A type in backticks.
    pub(crate) const fn type_name(&mut self, label: &Label) -> &mut Self {
        self.text("`").label(label).text("`")
    }

    /// A structure's type, with its variant if it is one, in backticks.
    pub(crate) const fn shape(&mut self, shape: &Shape) -> &mut Self {
        self.text("`").label(shape.label);
        if let Some(variant) = shape.variant {
            self.text("::").text(variant);
        }
        self.text("`")
    }

    /// A field's name, after that of the field it is composed into.
    pub(crate) const fn field(&mut self, field: &Field) -> &mut Self {
        if !field.composed_in.is_empty() {
            self.text(field.composed_in).text(".");
        }
        self.text(field.name)
    }

    pub(crate) const fn as_str(&self) -> &str {
        match std::str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }

    /// Stops the compiler with this sentence, at the caller's tokens.
    #[track_caller]
    pub(crate) const fn fail(&self) -> ! {
        panic!("{}", self.as_str())
    }
}
