//! The words, paths and values of a line that a person typed.

use mangle_core::{Reflect, Value};

use crate::console::failure::{Failure, Kind, shortened};
use crate::console::path::{Path, Step};

type Outcome<T> = Result<T, Failure>;

pub(super) struct Scanner<'a> {
    line: &'a str,
    rest: &'a str,
    pub(super) world: &'a Reflect<'a>,
}

pub(super) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Scanner<'a> {
    pub(super) fn new(line: &'a str, world: &'a Reflect<'a>) -> Self {
        Self { line, rest: line, world }
    }

    /// What is left, from its first word on.
    pub(super) fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        self.rest
    }

    pub(super) fn take_rest(&mut self, what: &str) -> Outcome<&'a str> {
        match self.peek() {
            "" => Err(self.expected(what)),
            rest => Ok(self.take(rest.len())),
        }
    }

    pub(super) fn finish(&mut self) -> Outcome<()> {
        if self.peek().is_empty() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub(super) fn eat(&mut self, mark: char) -> bool {
        self.peek().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let rest = self.peek().strip_prefix(word);
        let rest = rest.filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace));
        rest.map(|rest| self.rest = rest).is_some()
    }

    /// A name with its generic arguments, or a row's id, without moving on.
    pub(super) fn peek_name(&mut self) -> &'a str {
        let (rest, mut depth) = (self.peek(), 0_usize);
        let end = rest.find(|character| {
            let is_inside = depth > 0 || character == '<' || is_in_name(character);
            depth =
                (depth + usize::from(character == '<')).saturating_sub((character == '>').into());
            !is_inside
        });
        let end = end.unwrap_or(rest.len());
        let slot = rest[end..].strip_prefix(':').and_then(|after| {
            let slot = after.split(|character| !is_in_name(character)).next()?;
            let (index, generation) = slot.split_once('v')?;
            let is_number = |text: &str| text.parse::<u64>().is_ok();
            (is_number(index) && is_number(generation)).then_some(1 + slot.len())
        });
        &rest[..end + slot.unwrap_or(0)]
    }

    pub(super) fn name(&mut self, what: &str) -> Outcome<&'a str> {
        match self.peek_name() {
            "" => Err(self.expected(what)),
            name => Ok(self.take(name.len())),
        }
    }

    pub(super) fn count(&mut self, what: &str) -> Outcome<usize> {
        let count = self.peek_name().parse().map_err(|_| self.expected(what))?;
        self.name(what).map(|_| count)
    }

    pub(super) fn path(&mut self) -> Outcome<Path> {
        let mut steps = vec![Step::Name(self.name("a field")?.to_owned())];
        while self.rest.starts_with(['.', '[']) {
            self.within_limit(steps.len())?;
            steps.push(if self.eat('.') {
                let name = self.name("a field")?;
                name.parse()
                    .map_or_else(|_| Step::Name(name.into()), |at| Step::Key(Value::Int(at)))
            } else {
                self.require('[')?;
                let key = self.value()?;
                self.require(']').map(|()| Step::Key(key))?
            });
        }
        Ok(Path { steps })
    }

    pub(super) fn value(&mut self) -> Outcome<Value> {
        self.value_at(0)
    }

    fn value_at(&mut self, depth: usize) -> Outcome<Value> {
        self.within_limit(depth)?;
        let inner = |this: &mut Self| this.value_at(depth + 1);
        match self.peek().chars().next() {
            Some('(') => self.parentheses(depth),
            Some('[') => self.items(['[', ']'], inner).map(Value::List),
            Some('{') => {
                let entry = |this: &mut Self| {
                    let key = inner(this)?;
                    this.require(':').and_then(|()| Ok((key, inner(this)?)))
                };
                self.items(['{', '}'], entry).map(Value::Map)
            }
            Some(quote @ ('"' | '\'')) => self.quoted(quote),
            Some('0'..='9' | '-' | '+' | '.') => self.number(),
            _ => self.named(depth),
        }
    }

    fn named(&mut self, depth: usize) -> Outcome<Value> {
        let name = self.name("a value")?;
        let inner = self.rest.starts_with('(').then(|| self.parentheses(depth)).transpose()?;
        Ok(match (name, inner.map(Box::new)) {
            ("true" | "false", None) => Value::Bool(name == "true"),
            ("inf", None) => Value::F64(f64::INFINITY),
            ("NaN", None) => Value::F64(f64::NAN),
            ("None", None) => Value::Option(None),
            ("Some", inner @ Some(_)) => Value::Option(inner),
            (_, None) if name == "dead" || name.contains(':') => {
                Value::Handle(self.world.handle(name).map_err(Failure::of_name)?)
            }
            (_, inner) => Value::Variant(name.to_owned().into(), inner),
        })
    }

    /// A unit, a struct, a tuple, or one value.
    fn parentheses(&mut self, depth: usize) -> Outcome<Value> {
        let start = self.rest;
        self.require('(')?;
        let first = self.peek_name();
        let is_struct = !first.is_empty() && self.rest[first.len()..].trim_start().starts_with(':');
        self.rest = start;
        if is_struct {
            let field = |this: &mut Self| {
                let name = this.peek().split(|it| !is_in_name(it)).next().unwrap_or_default();
                let name = this.take(name.len()).to_owned();
                this.require(':').and_then(|()| Ok((name.into(), this.value_at(depth + 1)?)))
            };
            return self.items(['(', ')'], field).map(Value::Struct);
        }
        let mut items = self.items(['(', ')'], |this| this.value_at(depth + 1))?;
        let ends_in_comma = start[..start.len() - self.rest.len() - 1].trim_end().ends_with(',');
        Ok(match items.len() {
            0 | 1 if !ends_in_comma => items.pop().unwrap_or_default(),
            _ => Value::List(items),
        })
    }

    fn items<T>(
        &mut self,
        [open, close]: [char; 2],
        mut item: impl FnMut(&mut Self) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        self.require(open)?;
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(',') && !self.peek().starts_with(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    fn quoted(&mut self, quote: char) -> Outcome<Value> {
        let mut is_escaped = false;
        let end = self.rest[1..].find(|character| {
            let is_end = character == quote && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            is_end
        });
        let length = 2 + end.ok_or_else(|| self.refuse("this quotation is never closed"))?;
        let value = match quote {
            '"' => ron::from_str(&self.rest[..length]).map(Value::String),
            _ => ron::from_str(&self.rest[..length]).map(Value::Char),
        };
        let value = value.map_err(|_| self.expected("\"text\" or a 'c', with Rust's escapes"))?;
        self.take(length);
        Ok(value)
    }

    fn number(&mut self) -> Outcome<Value> {
        let is_outside = |it: char| !it.is_ascii_alphanumeric() && !"_+-.".contains(it);
        let length = self.rest.find(is_outside).unwrap_or(self.rest.len());
        let text = self.rest[..length].replace('_', "");
        let is_real = |it: &f64| it.is_finite() || !text.contains(|it: char| it.is_ascii_digit());
        let number = (text.parse().ok().map(Value::Int))
            .or_else(|| text.parse().ok().map(Value::BigInt))
            .or_else(|| i128::from_str_radix(text.strip_prefix("0x")?, 16).ok().map(Value::Int))
            .or_else(|| text.parse().ok().filter(is_real).map(Value::F64));
        let number = number.ok_or_else(|| self.expected("a number"))?;
        self.take(length);
        Ok(number)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn require(&mut self, mark: char) -> Outcome<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn within_limit(&self, depth: usize) -> Outcome<()> {
        if depth <= Value::MAX_DEPTH {
            return Ok(());
        }
        let cause = format!("this nests deeper than the limit of {}", Value::MAX_DEPTH);
        Err(Failure { kind: Kind::Limit, ..self.refuse(&cause) })
    }

    pub(super) fn expected(&mut self, what: &str) -> Failure {
        let found = match self.peek().split_whitespace().next() {
            Some(word) => format!("`{}`", shortened(word.to_owned(), 40)),
            None => "nothing".to_owned(),
        };
        self.refuse(&format!("expected {what}, found {found}"))
    }

    fn refuse(&self, cause: &str) -> Failure {
        let before = &self.line[..self.line.len() - self.rest.len()];
        Failure::new(Kind::Syntax, cause).at_column(before.chars().count() + 1)
    }
}
