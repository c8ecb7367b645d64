//! Moves what serde doesn't see from an old value into the new one that replaces it.
//!
//! `Deserialize` can only build a whole value, in which each `#[serde(skip)]` field has its default.
//! So both values are surveyed, and then parts are swapped between them until the new one has the
//! old one's hidden fields around its own visible ones.
//!
//! Every swap is of two values of one type, which the two roots own. A part is owned if `Serialize`
//! passed a reference into the bytes of an owned value, or if it is an item of an owned standard
//! collection. Only types with a derived `Deserialize`, and serde's own, are taken apart: the result
//! is what assigning to their fields would give.

mod layouts;
mod survey;

use std::any::{Any, TypeId};
use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Deref;

pub(crate) use self::layouts::Layouts;
use self::layouts::{Contents, Layout};
pub(crate) use self::survey::Survey;
use self::survey::{Part, Place};

/// A plan may show that types must be learnt, and the next one that fields of those must.
const ROUNDS: usize = 3;

/// The means to graft values of one type.
pub(crate) struct Grafter<'a, 'n> {
    pub(crate) layouts: &'a RefCell<Layouts>,
    pub(crate) survey: fn(&dyn Any) -> Option<Survey>,
    /// Runs the type's `Deserialize` on a value, to add to the `layouts`.
    pub(crate) learn: &'a dyn Fn(&dyn Any),
    pub(crate) given: Given<'a, 'n>,
}

/// The field names in the input that the new value was built from. They are seldom needed.
type Given<'a, 'n> = &'a dyn Deref<Target = HashSet<&'n str>>;

impl Grafter<'_, '_> {
    /// Afterwards `new` serializes as it did before, and `old` has what is left over.
    pub(crate) fn graft(&self, old: &mut dyn Any, new: &mut dyn Any) {
        let root = (*old).type_id();
        if root != (*new).type_id() || self.layouts.borrow().is_opaque(root, root) {
            return;
        }
        for round in 0..ROUNDS {
            let (Some(before), Some(after)) = ((self.survey)(old), (self.survey)(new)) else {
                return;
            };
            let pair = Pair {
                parts: [before.root(), after.root()],
                size: size_of_val(old),
                pointers: [std::ptr::from_mut(old).cast(), std::ptr::from_mut(new).cast()],
                type_id: root,
            };
            let layouts = self.layouts.borrow();
            let mut plan = Plan {
                surveys: [&before, &after],
                layouts: &layouts,
                given: self.given,
                has_unwritten: OnceCell::new(),
                root,
                swaps: Vec::new(),
                unknown: Vec::new(),
                lacks_field: false,
            };
            plan.merge(pair);
            let Plan { swaps, unknown, lacks_field, .. } = plan;
            drop(layouts);
            if round + 1 == ROUNDS || unknown.is_empty() && !lacks_field {
                unknown.into_iter().for_each(|it| self.layouts.borrow_mut().set_opaque(root, it));
                for ([old, new], size) in swaps {
                    // SAFETY: both point to values of one type and this size, one owned by each
                    // root. Parts are swapped before what contains them, so no pointer is stale.
                    unsafe { std::ptr::swap_nonoverlapping(old, new, size) };
                }
                return;
            }
            (self.learn)(new);
            // A field that only the old value writes can be learnt only from that.
            if lacks_field {
                (self.learn)(old);
            }
        }
    }
}

/// The same part of the old value and of the new. Both pointers are valid for writes of the type.
#[derive(Clone, Copy)]
struct Pair<'a> {
    parts: [&'a Part; 2],
    pointers: [*mut u8; 2],
    size: usize,
    type_id: TypeId,
}

impl Pair<'_> {
    /// The offset of a place, if it lies within one side.
    fn offset_of(&self, side: usize, place: Place) -> Option<usize> {
        let offset = place.address.checked_sub(self.pointers[side].addr())?;
        (place.size > 0 && offset.checked_add(place.size)? <= self.size).then_some(offset)
    }
}

struct Plan<'a, 'n> {
    surveys: [&'a Survey; 2],
    layouts: &'a Layouts,
    given: Given<'a, 'n>,
    has_unwritten: OnceCell<bool>,
    root: TypeId,
    swaps: Vec<([*mut u8; 2], usize)>,
    /// Types that were taken as opaque, but of which more may be learnt.
    unknown: Vec<TypeId>,
    lacks_field: bool,
}

impl<'a, 'n> Plan<'a, 'n> {
    /// Plans swaps after which the new side holds the merged value.
    fn merge(&mut self, pair: Pair<'a>) {
        let layout = self.layouts.get(pair.type_id, pair.parts[0].type_name);
        match layout {
            Some(Layout::Inline(fields)) => self.merge_fields(pair, fields),
            Some(Layout::Boxed(contents)) => {
                if let [&[old], &[new]] = open(pair, contents).each_ref().map(Vec::as_slice) {
                    let Contents { type_id, size, .. } = contents;
                    self.merge(Pair { pointers: [old, new], type_id, size, ..pair });
                }
            }
            Some(Layout::List(contents)) => self.merge_items(pair, contents, Self::match_items),
            Some(Layout::Map(contents)) => self.merge_items(pair, contents, Self::match_keys),
            None => {
                // Knowing that a whole scalar is opaque saves surveying the next one.
                let has_parts = pair.parts.iter().all(|part| !part.parts.is_empty());
                let matters = has_parts || pair.type_id == self.root;
                if matters && !self.layouts.is_opaque(self.root, pair.type_id) {
                    self.unknown.push(pair.type_id);
                }
                if self.is_unchanged(pair.parts) {
                    self.swap(pair);
                }
            }
        }
    }

    fn swap(&mut self, pair: Pair<'_>) {
        self.swaps.push((pair.pointers, pair.size));
    }

    fn is_unchanged(&self, [old, new]: [&Part; 2]) -> bool {
        self.surveys[0].content(old) == self.surveys[1].content(new)
    }

    /// Merges the visible fields, moves them into the old value, and makes that the new one.
    fn merge_fields(&mut self, pair: Pair<'a>, read: Option<&[&str]>) {
        let mut fields = Vec::new();
        let is_complete = self.pair_fields(pair, pair.parts, read, &mut fields);
        if !are_disjoint(&fields) {
            return;
        }
        for &field in fields.iter().filter(|it| it.parts.iter().all(|part| !part.is_skipped)) {
            self.merge(field);
        }
        if is_complete && !self.may_be_given_more(pair.parts[1], read) {
            fields.into_iter().for_each(|field| self.swap(field));
            self.swap(pair);
        }
    }

    /// Whether the input may have set a field that is read but never written. That field can't be
    /// found, so the old value can't be given it.
    fn may_be_given_more(&self, new: &Part, read: Option<&[&str]>) -> bool {
        let is_written = |name| new.parts.iter().any(|part| part.name == name);
        let has_unwritten = || {
            let written: HashSet<_> = self.surveys.into_iter().flat_map(Survey::names).collect();
            self.given.iter().any(|name| !written.contains(name.as_bytes()))
        };
        match read {
            Some(read) => read.iter().any(|&name| !is_written(name) && self.given.contains(name)),
            // serde doesn't list the fields of a flattened struct or a tagged variant.
            None => {
                self.surveys[1].head(new).ends_with(b"{")
                    && *self.has_unwritten.get_or_init(has_unwritten)
            }
        }
    }

    /// Finds the fields of `owner` among some `parts`, which are its own or a temporary's. Returns
    /// whether they account for every difference.
    fn pair_fields(
        &mut self,
        owner: Pair<'a>,
        parts: [&'a Part; 2],
        read: Option<&[&str]>,
        fields: &mut Vec<Pair<'a>>,
    ) -> bool {
        if self.surveys[0].head(parts[0]) != self.surveys[1].head(parts[1]) {
            return false;
        }
        let matched = self.match_keys(parts);
        let mut is_complete = parts.iter().all(|part| part.parts.len() == matched.len());
        for (old, new) in matched {
            let inner = [&parts[0].parts[old], &parts[1].parts[new]];
            // `skip_deserializing`: the old value keeps it.
            if read.is_some_and(|read| !read.contains(&inner[0].name)) {
                continue;
            }
            let is_direct = std::ptr::eq(parts[0], owner.parts[0]);
            match self.field(owner, inner, is_direct) {
                Some(field) => fields.push(field),
                None => is_complete &= self.pair_fields(owner, inner, None, fields),
            }
        }
        is_complete
    }

    /// The pair for two parts, if both are within `owner`.
    fn field(
        &mut self,
        owner: Pair<'a>,
        parts: [&'a Part; 2],
        is_direct: bool,
    ) -> Option<Pair<'a>> {
        let find = |side: usize| {
            let place = parts[side].place?;
            Some((owner.offset_of(side, place)?, place))
        };
        let (offsets, place) = match [find(0), find(1)] {
            [Some((old, place)), Some((new, other))] if place.type_id == other.type_id => {
                ([old, new], place)
            }
            // `skip_serializing_if`: a declared field of one variant is at one offset in both.
            [Some((offset, place)), None] | [None, Some((offset, place))]
                if is_direct && parts.iter().any(|part| part.is_skipped) =>
            {
                let is_declared =
                    self.layouts.declares(owner.type_id, parts[0].name, place.type_id);
                self.lacks_field |= !is_declared;
                is_declared.then_some(([offset; 2], place))?
            }
            _ => return None,
        };
        let pointers = [0, 1].map(|side| owner.pointers[side].wrapping_add(offsets[side]));
        Some(Pair { parts, pointers, size: place.size, type_id: place.type_id })
    }

    fn merge_items(&mut self, pair: Pair<'a>, contents: Contents, matching: Matching<'a, 'n>) {
        let ([old, new], Contents { type_id, size, .. }) = (open(pair, contents), contents);
        if [old.len(), new.len()] == pair.parts.map(|part| part.parts.len()) {
            for (from, to) in matching(self, pair.parts) {
                let parts = [&pair.parts[0].parts[from], &pair.parts[1].parts[to]];
                self.merge(Pair { parts, pointers: [old[from], new[to]], type_id, size });
            }
        }
    }

    /// Pairs the parts that have the same key, or the same position if they have no keys.
    fn match_keys(&self, parts: [&'a Part; 2]) -> Vec<(usize, usize)> {
        let keys = |side: usize| parts[side].parts.iter().map(move |it| self.surveys[side].key(it));
        if keys(0).eq(keys(1)) {
            return (0..parts[0].parts.len()).map(|index| (index, index)).collect();
        }
        let mut old: HashMap<_, _> = keys(0).zip(0..).collect();
        keys(1).enumerate().filter_map(|(new, key)| Some((old.remove(key)?, new))).collect()
    }

    /// Pairs equal items, wherever they have moved to. The rest have been edited: they are paired in
    /// order if as many are left on each side, and otherwise by position.
    fn match_items(&self, parts: [&'a Part; 2]) -> Vec<(usize, usize)> {
        let content = |side: usize, at: usize| self.surveys[side].content(&parts[side].parts[at]);
        let [old_length, new_length] = parts.map(|part| part.parts.len());
        let stays = |at| old_length == new_length && content(0, at) == content(1, at);
        let mut moved = HashMap::<_, VecDeque<_>>::new();
        for at in (0..old_length).filter(|&at| !stays(at)) {
            moved.entry(content(0, at)).or_default().push_back(at);
        }
        let (mut pairs, mut new) = (Vec::new(), Vec::new());
        for at in 0..new_length {
            let from = if stays(at) {
                Some(at)
            } else {
                moved.get_mut(content(1, at)).and_then(VecDeque::pop_front)
            };
            match from {
                Some(from) => pairs.push((from, at)),
                None => new.push(at),
            }
        }
        let mut old: Vec<_> = moved.into_values().flatten().collect();
        old.sort_unstable();
        if old.len() == new.len() {
            pairs.extend(old.into_iter().zip(new));
        } else {
            pairs.extend(
                new.into_iter().filter(|at| old.binary_search(at).is_ok()).map(|at| (at, at)),
            );
        }
        pairs
    }
}

/// Gives pairs of indices, in which no index of a side comes twice.
type Matching<'a, 'n> = fn(&Plan<'a, 'n>, [&'a Part; 2]) -> Vec<(usize, usize)>;

fn open(pair: Pair<'_>, contents: Contents) -> [Vec<*mut u8>; 2] {
    // SAFETY: `contents` was listed for the pair's type, and a pair's pointers are valid for writes.
    pair.pointers.map(|collection| unsafe { (contents.open)(collection) })
}

/// A hand-written `Serialize` may show both a field and a part of that field.
fn are_disjoint(fields: &[Pair<'_>]) -> bool {
    [0, 1].into_iter().all(|side| {
        let mut spans: Vec<_> =
            fields.iter().map(|it| (it.pointers[side].addr(), it.size)).collect();
        spans.sort_unstable();
        spans.windows(2).all(|two| two[0].0 + two[0].1 <= two[1].0)
    })
}
