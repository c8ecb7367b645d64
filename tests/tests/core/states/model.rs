//! Random changes, saves and snapshots, against a plain stack.

use super::*;

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Set(Screen),
    Push(Screen),
    Pop,
}

#[derive(Clone, Default)]
struct Model {
    stack: Vec<Screen>,
    queued: Vec<Change>,
    things: Vec<Screen>,
    is_paused: bool,
}

impl Model {
    fn frame(&mut self) -> String {
        let mut log = Vec::new();
        for change in std::mem::take(&mut self.queued) {
            let (kept, next) = match change {
                Change::Set(next) => (0, Some(next)),
                Change::Push(next) => (self.stack.len(), Some(next)),
                Change::Pop => ((self.stack.len() - 1).max(1), None),
            };
            log.extend(self.stack.drain(kept..).rev().map(|state| format!("-{state:?}")));
            self.things.retain(|state| self.stack.contains(state));
            log.extend(next.map(|state| format!("+{state:?}")));
            self.stack.extend(next);
            self.things.extend(next);
        }
        // Under a pausing state, the state on top is the pause's own.
        let runs = !self.is_paused || self.stack.contains(&Paused);
        match self.stack.last() {
            Some(Level(1..)) if runs => log.push("play".into()),
            Some(Paused | Confirm) if runs => log.push("menu".into()),
            _ => {}
        }
        log.extend(self.stack.iter().any(|it| matches!(it, Level(_))).then(|| "hud".into()));
        log.join(" ")
    }
}

#[test]
fn random_changes_agree_with_the_model() {
    let (mut random, mut registry) = (Random::new(1), Registry::<Game>::default());
    assert_eq!(frame(&mut registry, 0.0), "+Title");
    let mut model = Model { stack: vec![Title], things: vec![Title], ..Model::default() };
    let mut kept = (model.clone(), registry.save().unwrap(), registry.snapshot().unwrap());
    for _ in 0..1000 {
        let state = *random.pick(&[Title, Level(0), Level(1), Paused, Confirm]).unwrap();
        let changes = [Change::Set(state), Change::Push(state), Change::Push(state), Change::Pop];
        match random.range(0..12) {
            0 => kept = (model.clone(), registry.save().unwrap(), registry.snapshot().unwrap()),
            1 => {
                model = kept.0.clone();
                match random.chance(0.5) {
                    true => registry.load(&kept.1).unwrap(),
                    false => registry.restore(&kept.2).unwrap(),
                }
            }
            2 => {
                model.is_paused ^= true;
                registry.set_paused(model.is_paused);
            }
            3..7 => assert_eq!(frame(&mut registry, 0.01), model.frame()),
            _ => {
                let change = *random.pick(&changes).unwrap();
                match change {
                    Change::Set(state) => screen(&mut registry).set(state),
                    Change::Push(state) => screen(&mut registry).push(state),
                    Change::Pop => screen(&mut registry).pop(),
                }
                if change == Change::Pop || model.queued.last() != Some(&change) {
                    model.queued.push(change);
                }
            }
        }
        assert_eq!(screen(&mut registry).stack(), model.stack);
        assert_eq!(registry.len::<Thing>(), model.things.len());
        assert_eq!(registry.is_paused(), model.is_paused || model.stack.contains(&Paused));
    }
}
