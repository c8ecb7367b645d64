//! Delivers a post and all the posts that follow from it, depth first and without recursion.

use super::budget::{ChainCost, FREE_DEPTH};
use super::held::HeldPost;
use super::posts::{Direction, Outbox, Post};
use super::travel::TravelOptions;
use crate::error::MAX_EVENT_DEPTH;
use crate::error::{Error, Overrun};
use crate::run::call::Call;
use crate::run::dispatch::Dispatcher;

/// A travelling event keeps its place on the call stack while its receivers' posts are delivered.
/// Beyond this depth those posts wait until it has finished its way, so the stack stops growing.
const MAX_NESTED_TRAVEL: usize = MAX_EVENT_DEPTH / 2;

impl Dispatcher<'_> {
    pub(crate) fn deliver_held(self, HeldPost { row, post }: HeldPost) -> Result<(), Error> {
        if post.event().target().is_some_and(|target| target.raw == row) {
            return self.deliver_post(post);
        }
        self.deliver_travelling(
            post.event(),
            TravelOptions { resume_at: Some(row), ..TravelOptions::of(&post) },
        )
    }

    /// Delivers what one system has posted.
    #[inline(always)]
    pub(crate) fn deliver_posts(self, outbox: Outbox<'_>) -> Result<(), Error> {
        if outbox.is_empty() { Ok(()) } else { self.deliver_batch(outbox) }
    }

    #[inline(never)]
    fn deliver_batch(self, outbox: Outbox<'_>) -> Result<(), Error> {
        let count = self.state.events.posts.post_count();
        outbox.deliver(|post| self.begin_chain(post, count))
    }

    fn deliver_post(self, post: Post) -> Result<(), Error> {
        let _discards_on_error = self.state.events.posts.outbox();
        self.begin_chain(&mut Some(post), self.state.events.posts.post_count())
    }

    /// The frame has `count` posts, as it has again afterwards unless this fails.
    #[inline(always)]
    fn begin_chain(self, first: &mut Option<Post>, count: usize) -> Result<(), Error> {
        let Some(post) = first else { return Ok(()) };
        self.state.events.budget.charge(post.weight.into());
        let is_unfinished = self.run_until_posts(post, count)?;
        if self.state.events.posts.post_count() == count {
            return Ok(());
        }
        self.follow_chain(first.take().filter(|_| is_unfinished), count)
    }

    /// What a receiver posts is delivered before the next receiver runs. Above `floor`, the frame's
    /// posts are a stack of what is left to do: an interrupted post, and then the new ones, last first.
    #[inline(never)]
    fn follow_chain(self, interrupted: Option<Post>, floor: usize) -> Result<(), Error> {
        let (budget, frame) = (&self.state.events.budget, &self.state.events.posts);
        budget.charge(frame.stack(floor, 1, interrupted));
        let mut cost = None;
        while let Some(mut post) = frame.pop_above(floor) {
            if post.links >= FREE_DEPTH {
                self.check_chain(&post, &mut cost)?;
            }
            let count = frame.post_count();
            let is_unfinished = self.run_until_posts(&mut post, count)?;
            if frame.post_count() > count {
                let links = post.links.saturating_add(1);
                budget.charge(frame.stack(count, links, is_unfinished.then_some(post)));
            }
        }
        Ok(())
    }

    /// Each post that is `FREE_DEPTH` down a chain begins a new count, so a large batch of short
    /// chains is never stopped. An endless tree of posts has an endless branch below one of them.
    #[cold]
    fn check_chain(self, post: &Post, cost: &mut Option<ChainCost>) -> Result<(), Error> {
        let state = self.state;
        match cost {
            Some(cost) if post.links > FREE_DEPTH => {
                cost.read(state);
                if cost.is_exhausted(state, post.links) {
                    state.events.nesting.set_overrun(post.event(), Overrun::Posts);
                }
            }
            _ => *cost = Some(ChainCost::start(state)),
        }
        self.state.events.nesting.check_overrun()
    }

    /// Runs the receivers that have yet to hear a post, until the frame has more posts than
    /// `count`. Returns whether any receiver is left.
    #[inline(always)]
    fn run_until_posts(self, post: &mut Post, count: usize) -> Result<bool, Error> {
        let (state, event) = (self.state, post.event());
        let row = match event.target().map(|target| (target.raw, state.locate(target.raw))) {
            Some((row, None)) if state.is_pending(row) => {
                state.events.posts.hold(row, post);
                return Ok(false);
            }
            Some((_, None)) => return self.enter(event).map(|()| false),
            Some((_, row)) => row,
            None => None,
        };
        if event.direction != Direction::Direct {
            let defer_posts = state.events.nesting.depth() >= MAX_NESTED_TRAVEL;
            return self
                .deliver_travelling(event, TravelOptions { defer_posts, ..TravelOptions::of(post) })
                .map(|()| false);
        }
        if post.next_receiver == 0 {
            self.enter(event)?;
        }
        let (call, receivers) = (&Call::new(state, Some(event)), state.schedule.receivers());
        let left = receivers.iter().enumerate().skip(post.next_receiver.into());
        let mut left = left.filter(|(_, step)| step.receives(event.id));
        while let Some((_, step)) = left.next() {
            if row.is_none() {
                let rows = step.tables.iter().map(|&table| state.tables[usize::from(table)].len());
                state.events.budget.charge(rows.sum::<usize>() as u64);
            }
            self.run_leaving_posts(call, step, row)?;
            if state.events.posts.post_count() > count {
                let Some((index, _)) = left.next() else { break };
                post.next_receiver = u16::try_from(index).expect("no schema has so many receivers");
                return Ok(true);
            }
        }
        Ok(false)
    }
}
