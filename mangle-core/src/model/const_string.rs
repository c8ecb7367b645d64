//! A string builder for `const fn`s, which formats compile errors.

use super::shape::{Field, Shape};
use super::type_info::{Argument, TypeInfo};

const CAPACITY: usize = 768;

/// A string of fixed capacity. Each method appends a piece, or skips it if it doesn't fit.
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

    /// Appends a name in backticks.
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

    /// Appends a type in Rust syntax, without paths.
    pub(crate) const fn write_type(&mut self, ty: &TypeInfo) -> &mut Self {
        let (open, between, close) = match ty.name.as_bytes() {
            b"array" => ("[", "; ", "]"),
            b"tuple" => ("(", ", ", ")"),
            _ if ty.arguments.is_empty() => return self.text(ty.name),
            _ => {
                self.text(ty.name);
                ("<", ", ", ">")
            }
        };
        self.text(open);
        count!(index in 0, ty.arguments.len() => {
            self.text(if index == 0 { "" } else { between });
            match ty.arguments[index] {
                Argument::Type(ty) => self.write_type(ty),
                Argument::Value(value) => self.number(value),
            };
        });
        self.text(close)
    }

    /// Appends a type in backticks.
    pub(crate) const fn type_name(&mut self, ty: &TypeInfo) -> &mut Self {
        self.text("`").write_type(ty).text("`")
    }

    /// Appends `Type` or `Type::Variant`, in backticks.
    pub(crate) const fn shape(&mut self, shape: &Shape) -> &mut Self {
        self.text("`").write_type(shape.ty);
        if let Some(variant) = shape.variant {
            self.text("::").text(variant);
        }
        self.text("`")
    }

    /// Appends a field's name, as `outer.name` if it is composed into `outer`.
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

    /// Panics with this message. In a constant, that is a compile error at the caller's span.
    #[track_caller]
    pub(crate) const fn fail(&self) -> ! {
        panic!("{}", self.as_str())
    }
}
