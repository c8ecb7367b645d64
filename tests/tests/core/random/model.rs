//! The same game in plain vectors and loops, with ids for handles.

use super::game::{self, Body, COLD, Factory, Heat, Hive, Mote, Push};
use super::steps::{News, Observation, Order, Step};
use crate::support::*;

enum Work {
    Mote(Mote),
    Hive(Hive),
    Drop(u32),
}

#[derive(Default)]
pub(super) struct Model {
    motes: Vec<Mote>,
    hives: Vec<Hive>,
    queue: Vec<Work>,
    /// The id of every row that there has been.
    rows: Vec<u32>,
    factory: Factory,
    news: Vec<News>,
}

impl Model {
    pub(super) fn take(&mut self, step: &Step) {
        match *step {
            Step::AddMotes(count) => {
                self.queue.extend((0..count).map(|_| Work::Mote(self.factory.mote())));
            }
            Step::AddHive { motes } => self.queue.push(Work::Hive(self.factory.hive(motes))),
            Step::Remove(row) => self.queue.push(Work::Drop(*row.get(&self.rows))),
            Step::Queue(ref orders) => self.obey(orders),
            Step::Push(by) => self.push(None, by),
            Step::PushOne(row, by) => self.push(Some(*row.get(&self.rows)), by),
            Step::Ignite(_) => self.each(|_, body, heat| game::ignite(step, &body.id, heat)),
            Step::Prune(every) => self.prune(every),
            Step::Clear => {
                self.news.extend(self.live().into_iter().map(News::Dropped));
                self.motes.clear();
                self.hives.clear();
            }
            Step::Frame(seconds) => self.frame(Delta::from_seconds(seconds)),
        }
        self.flush();
    }

    pub(super) fn observe(&mut self) -> Observation {
        let mut matches = Vec::new();
        self.each(|_, Body { id, position, velocity }, heat| {
            matches.push(game::bits((id, position, velocity, heat.as_deref())));
        });
        let mut by_id = vec![None; self.rows.iter().max().map_or(0, |&id| id as usize + 1)];
        self.live().into_iter().for_each(|id| by_id[id as usize] = Some(id));
        let reached = self.rows.iter().map(|&id| by_id[id as usize]).collect();
        Observation { matches, reached, news: std::mem::take(&mut self.news) }
    }

    fn live(&self) -> Vec<u32> {
        let hives = self.hives.iter().map(|hive| *hive.body.id);
        self.motes.iter().map(|mote| *mote.body.id).chain(hives).collect()
    }

    /// Visits every body in the order of a system, with the id of its row.
    fn each(&mut self, mut visit: impl FnMut(u32, &mut Body, &mut Option<Heat>)) {
        for mote in &mut self.motes {
            visit(*mote.body.id, &mut mote.body, &mut mote.heat);
        }
        for hive in &mut self.hives {
            visit(*hive.body.id, &mut hive.body, &mut None);
        }
        for hive in &mut self.hives {
            for mote in &mut hive.motes {
                visit(*hive.body.id, &mut mote.body, &mut mote.heat);
            }
        }
    }

    fn frame(&mut self, delta: Delta) {
        self.each(|_, body, _| game::integrate(&mut body.position, &body.velocity, delta));
        self.each(|_, body, _| game::attract(&mut body.velocity, &body.position, delta));
        self.each(|_, body, heat| {
            heat.iter_mut().for_each(|heat| game::cool(heat, &mut body.velocity));
        });
        self.each(|_, body, heat| {
            if heat.is_none() {
                game::sink(&mut body.position, Without::default());
            }
        });
        for hive in &mut self.hives {
            for mote in &mut hive.motes {
                game::follow(&mut mote.body.position, &hive.body.position);
            }
        }

        let mut posts = Vec::new();
        let mut burnt = Vec::new();
        self.each(|row, body, heat| {
            if let Some(&heat) = heat.as_deref().filter(|&&heat| heat < COLD) {
                burnt.push(*body.id);
                posts.push((row, heat));
            }
        });
        for id in burnt {
            self.detach(id);
            self.queue.push(Work::Mote(self.factory.mote()));
        }
        posts.into_iter().for_each(|(row, by)| self.push(Some(row), by));
    }

    fn push(&mut self, target: Option<u32>, by: f32) {
        self.each(|row, body, _| {
            if target.is_none_or(|target| target == row) {
                game::push(&Push(by), &mut body.velocity);
            }
        });
    }

    /// A part goes at once. A row is queued, and dropping any other id does nothing.
    fn detach(&mut self, id: u32) {
        self.hives.iter_mut().for_each(|hive| hive.motes.retain(|mote| *mote.body.id != id));
        self.queue.push(Work::Drop(id));
    }

    fn prune(&mut self, every: u32) {
        let mut doomed = Vec::new();
        self.each(|_, body, _| doomed.push(*body.id));
        doomed.into_iter().filter(|id| id % every == 0).for_each(|id| self.detach(id));
    }

    fn obey(&mut self, orders: &[Order]) {
        let (mut droppable, mut posts) = (self.live(), Vec::new());
        for order in orders {
            match *order {
                Order::Append => self.queue.push(Work::Mote(self.factory.mote())),
                Order::AppendAndDrop => {
                    let hive = self.factory.hive(2);
                    let id = *hive.body.id;
                    self.queue.extend([Work::Hive(hive), Work::Drop(id)]);
                    self.news.push(News::DropAccepted(true));
                }
                Order::Drop(row) => {
                    let id = *row.get(&self.rows);
                    self.news.push(News::DropAccepted(droppable.contains(&id)));
                    droppable.retain(|&other| other != id);
                    self.queue.push(Work::Drop(id));
                }
                Order::Post(by) => posts.push((None, by)),
                Order::PostTo(row, by) => posts.push((Some(*row.get(&self.rows)), by)),
            }
        }
        posts.into_iter().for_each(|(target, by)| self.push(target, by));
    }

    fn flush(&mut self) {
        for work in std::mem::take(&mut self.queue) {
            match work {
                Work::Mote(mote) => {
                    self.arrive(&mote.body);
                    self.motes.push(mote);
                }
                Work::Hive(hive) => {
                    self.arrive(&hive.body);
                    self.hives.push(hive);
                }
                Work::Drop(id) => self.remove(id),
            }
        }
    }

    fn arrive(&mut self, body: &Body) {
        self.rows.push(*body.id);
        self.news.push(News::Added(*body.id));
    }

    fn remove(&mut self, id: u32) {
        if let Some(row) = self.motes.iter().position(|mote| *mote.body.id == id) {
            self.motes.swap_remove(row);
        } else if let Some(row) = self.hives.iter().position(|hive| *hive.body.id == id) {
            self.hives.swap_remove(row);
        } else {
            return;
        }
        self.news.push(News::Dropped(id));
    }
}
