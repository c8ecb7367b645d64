//! Changes the text of a value from meaning one term to meaning another.

use super::notation::{Brackets, Group, NONE, Namer, Term, indented, spell_item};
use super::splice::Splices;
use super::syntax::{Item, Node};

/// How much is written. Only the type knows what its defaults are, so each is tried in turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// Just what differs.
    Leaves,
    /// All of a field that the text lacks.
    Missing,
    /// All of each of the object's fields that differs.
    Fields,
}

impl Reach {
    pub(super) const ALL: [Self; 3] = [Self::Leaves, Self::Missing, Self::Fields];
}

pub(super) struct Rewriter<'a> {
    pub(super) reach: Reach,
    /// In an override, a field that is left out keeps the value that the included file gives it.
    pub(super) is_override: bool,
    pub(super) namer: Namer<'a>,
    pub(super) splices: &'a mut Splices,
}

/// How many of a list's items a new one is looked for among.
const MOST_COMPARED: usize = 64;

/// A larger map is written whole.
const MOST_ENTRIES: usize = 1000;

type Outcome = Result<(), String>;

impl Rewriter<'_> {
    /// The node begins with the name of its type, unless it is an override.
    pub(super) fn object(&mut self, node: Node, from: &Term, to: &Term) -> Outcome {
        let items = node.items();
        let is_done = match (from.as_group().zip(to.as_group()), &items[..]) {
            (Some((from, to)), _) if from.name.is_empty() && fits(node, &items, from, to) => {
                self.inside(node, &items, from, to).map(|()| true)?
            }
            (_, [Item { key: None, value, .. }]) => self.value(*value, from, to).map(|()| true)?,
            _ => false,
        };
        if !is_done {
            let arguments = self.difference(from, to).spell_as_arguments(self.namer)?;
            self.splices.replace(
                node.span(),
                node.head.word.to_owned() + &indented(&arguments, node.indent()),
            );
        }
        Ok(())
    }

    /// What to write for a value that is `from` as long as nothing is written.
    pub(super) fn difference(&self, from: &Term, to: &Term) -> Term {
        let (Term::Group(old), Term::Group(new)) = (from, to) else { return to.clone() };
        if !old.is_like(new) || new.kind != Brackets::Fields {
            return to.clone();
        }
        let changed = new.items.iter().filter(|(key, value)| old.get(key) != Some(value));
        let changed = changed.map(|(key, value)| (key.clone(), self.absent(old.get(key), value)));
        let items = changed.chain(self.cleared(old, new)).collect();
        Term::Group(Group { items, name: new.name.clone(), kind: new.kind })
    }

    fn absent(&self, from: Option<&Term>, to: &Term) -> Term {
        match (from, to) {
            (Some(from), _) if self.reach == Reach::Leaves => self.difference(from, to),
            (Some(Term::Group(old)), Term::Group(new)) if old.is_like(new) => {
                let items = new.items.iter().cloned().chain(self.cleared(old, new)).collect();
                Term::Group(Group { items, name: new.name.clone(), kind: new.kind })
            }
            _ => to.clone(),
        }
    }

    /// What an override must say of the fields that are gone. A type leaves out what is empty.
    fn cleared(&self, old: &Group, new: &Group) -> Vec<(Option<Term>, Term)> {
        let has_fields = self.is_override && old.kind == Brackets::Fields;
        let gone = old.items.iter().filter(|(key, _)| has_fields && new.get(key).is_none());
        let empty = |value: &Term| match value.as_group().map(|group| group.kind) {
            Some(kind @ (Brackets::List | Brackets::Map)) => Term::group(kind, Vec::new()),
            _ => NONE,
        };
        gone.map(|(key, value)| (key.clone(), empty(value))).collect()
    }

    fn value(&mut self, node: Node, from: &Term, to: &Term) -> Outcome {
        if from == to {
            return Ok(());
        } else if self.reach == Reach::Fields || from.is_option() || to.is_option() {
            return self.replace(node, &self.absent(Some(from), to));
        }
        let (items, name) = (node.items(), node.head.name());
        let group = from.as_group();
        let is_own = group
            .is_some_and(|it| it.name == name && it.kind == Brackets::Tuple && it.items.len() == 1);
        if let [Item { key: None, value, .. }] = items[..]
            && node.head.has_parentheses()
            && !is_own
            && (self.reach == Reach::Leaves || name == "Some")
            && group.is_none_or(|it| it.name.is_empty() || value.head.name() == it.name)
        {
            // `Some`, or a newtype.
            return self.value(value, from, to);
        }
        let is_plain_list =
            node.head.bracket == Some(b'[') && !node.source().contains(['\n', '/', '(']);
        match group.zip(to.as_group()) {
            // It has outgrown its line.
            _ if is_plain_list && to.spell(self.namer).is_ok_and(|it| it.contains('\n')) => {
                self.replace(node, to)
            }
            Some((old, new))
                if (old.name.is_empty() || old.name == name) && fits(node, &items, old, new) =>
            {
                self.inside(node, &items, old, new)
            }
            _ => self.replace(node, to),
        }
    }

    fn replace(&mut self, node: Node, to: &Term) -> Outcome {
        to.spell(self.namer)
            .map(|text| self.splices.replace(node.span(), indented(&text, node.indent())))
    }

    fn inside(&mut self, node: Node, items: &[Item], from: &Group, to: &Group) -> Outcome {
        let indent = node.item_indent(items, false);
        let (removed, added) = match from.kind {
            Brackets::Fields => self.fields(items, from, to)?,
            kind => {
                // An override replaces these whole, so nothing inside one is merged.
                let is_override = std::mem::take(&mut self.is_override);
                let reshaping = match kind {
                    Brackets::Map => self.fields(items, from, to),
                    _ => self.sequence(items, from, to),
                };
                self.is_override = is_override;
                reshaping?
            }
        };
        let inner = indent.as_deref().unwrap_or(node.indent());
        let added: Vec<_> =
            added.iter().map(|(place, text)| (*place, indented(text, inner))).collect();
        let is_removed = |index| removed.binary_search(&index).is_ok();
        node.reshape(items, is_removed, &added, indent.as_deref(), self.splices);
        Ok(())
    }

    fn fields(&mut self, items: &[Item], from: &Group, to: &Group) -> Result<Reshaping, String> {
        let place = |key: &Option<Term>| place(items, key);
        let (cleared, mut added) = (self.cleared(from, to), Vec::new());
        for (key, value) in to.items.iter().chain(&cleared) {
            match (from.get(key), place(key)) {
                (Some(old), _) if old == value => {}
                (Some(old), Some(index)) => self.value(items[index].value, old, value)?,
                (None, Some(index)) => self.replace(items[index].value, value)?,
                (old, None) => {
                    let item = (key.clone(), self.absent(old, value));
                    added.push((items.len(), spell_item(&item, self.namer)?));
                }
            }
        }
        let gone = from.items.iter().filter(|(key, _)| !self.is_override && to.get(key).is_none());
        let mut removed: Vec<_> = gone.filter_map(|(key, _)| place(key)).collect();
        removed.sort_unstable();
        Ok((removed, added))
    }

    /// Keeps the items at both ends that stay the same.
    fn sequence(&mut self, items: &[Item], from: &Group, to: &Group) -> Result<Reshaping, String> {
        let (old, new) = (&from.items, &to.items);
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
        let end = ends.take_while(|(a, b)| a == b).count();
        let paired = old.len().min(new.len()) - end;
        (start..paired).try_for_each(|at| self.value(items[at].value, &old[at].1, &new[at].1))?;
        let added = new[paired..new.len() - end].iter();
        // A copy of an item is spelt as that is.
        let spell = |item| match old.iter().take(MOST_COMPARED).position(|it| it == item) {
            Some(twin) if !items[twin].value.source().contains('\n') => {
                Ok(items[twin].value.source().to_owned())
            }
            _ => spell_item(item, self.namer),
        };
        let added: Result<_, String> = added.map(|item| Ok((paired, spell(item)?))).collect();
        Ok(((paired..old.len() - end).collect(), added?))
    }
}

/// The items to remove, in order, and those to add.
type Reshaping = (Vec<usize>, Vec<(usize, String)>);

/// Whether the text has the items of `from` where they can be found.
fn fits(node: Node, items: &[Item], from: &Group, to: &Group) -> bool {
    let has_keys = items.first().map(|item| item.key.is_some());
    let is_as_long = items.len() == from.items.len() && has_keys != Some(true);
    from.is_like(to)
        && match from.kind {
            Brackets::Fields => node.head.has_parentheses() && has_keys != Some(false),
            Brackets::Tuple => node.head.bracket.is_some() && is_as_long && from.has_keys_of(to),
            Brackets::List => node.head.bracket == Some(b'[') && is_as_long,
            Brackets::Map => {
                let is_found = |(key, _): &(_, _)| place(items, key).is_some();
                node.head.bracket == Some(b'{')
                    && from.items.len().max(to.items.len()) <= MOST_ENTRIES
                    && from.items.iter().all(is_found)
            }
        }
}

/// Where a field is, or an entry whose key is one word and is spelt as it would be here.
fn place(items: &[Item], key: &Option<Term>) -> Option<usize> {
    let Some(Term::Word(word)) = key else { return None };
    let word = word.strip_prefix("r#").unwrap_or(word);
    items.iter().position(|item| {
        item.key.is_some_and(|key| key.head.bracket.is_none() && key.head.name() == word)
    })
}
