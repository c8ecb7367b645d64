//! Delivers a post and the chain of posts that it causes, depth first and without recursion.

use super::budget::{ChainCost, SHORT_CHAIN_DEPTH};
use super::held::HeldPost;
use super::posts::{Direction, Outbox, Post};
use super::travel::TravelOptions;
use crate::error::{Error, MAX_EVENT_DEPTH, Overrun};
use crate::run::call::Call;
use crate::run::dispatch::Dispatcher;

/// A travelling event stays on the call stack while its receivers' posts are delivered. With this
/// many receivers nested, the posts wait until the event has finished, which bounds the stack.
const MAX_NESTED_TRAVEL: usize = MAX_EVENT_DEPTH / 2;

impl Dispatcher<'_> {
    /// Delivers a held post to its target, or resumes a travelling event at the row it waited for.
    pub(crate) fn deliver_held(self, HeldPost { row, post }: HeldPost) -> Result<(), Error> {
        if post.event().target().is_some_and(|target| target.raw == row) {
            let _discards_on_error = self.state.events.posts.outbox();
            return self.begin_chain(&mut Some(post), self.state.events.posts.post_count());
        }
        let options = TravelOptions { resume_at: Some(row), ..TravelOptions::of(&post) };
        self.deliver_travelling(post.event(), options)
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

    /// Delivers `first` and the posts that it causes. `count` is the number of posts in the
    /// `PostBuffer`, both before the call and after a successful one.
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

    /// Delivers the posts above index `floor` of the buffer, and resumes `interrupted`, whose
    /// receiver made them. The buffer is the depth-first stack: each interrupted post lies under
    /// the posts that it caused, which are in reverse order.
    #[inline(never)]
    fn follow_chain(self, interrupted: Option<Post>, floor: usize) -> Result<(), Error> {
        let (budget, buffer) = (&self.state.events.budget, &self.state.events.posts);
        budget.charge(buffer.push_chain(floor, 1, interrupted));
        let mut cost = None;
        while let Some(mut post) = buffer.pop_above(floor) {
            if post.depth >= SHORT_CHAIN_DEPTH {
                self.check_chain(&post, &mut cost)?;
            }
            let count = buffer.post_count();
            let is_unfinished = self.run_until_posts(&mut post, count)?;
            if buffer.post_count() > count {
                let depth = post.depth.saturating_add(1);
                budget.charge(buffer.push_chain(count, depth, is_unfinished.then_some(post)));
            }
        }
        Ok(())
    }

    /// Fails if the chain is over budget. Each post at `SHORT_CHAIN_DEPTH` starts a new count, so
    /// many short chains never add up to the limit. An endless tree of posts is still caught, since
    /// it has an endless branch below one such post.
    #[cold]
    fn check_chain(self, post: &Post, cost: &mut Option<ChainCost>) -> Result<(), Error> {
        let state = self.state;
        match cost {
            Some(cost) if post.depth > SHORT_CHAIN_DEPTH => {
                cost.update(state);
                if cost.is_exhausted(state, post.depth) {
                    state.events.nesting.set_overrun(post.event(), Overrun::Posts);
                }
            }
            _ => *cost = Some(ChainCost::start(state)),
        }
        self.state.events.nesting.check_overrun()
    }

    /// Runs a post's remaining receivers until one posts, making the buffer longer than `count`.
    /// Returns whether any receivers remain.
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
            let options = TravelOptions { defer_posts, ..TravelOptions::of(post) };
            return self.deliver_travelling(event, options).map(|()| false);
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
