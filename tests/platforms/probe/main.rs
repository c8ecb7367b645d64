//! Logs each event, and obeys the commands that are typed into it. Enter ends a command.

#[path = "../../../mangle-render/tests/app/heard.rs"]
mod heard;

use mangle_core::prelude::*;
use mangle_core::{BoxError, Scene, file, host, log};
use mangle_render::prelude::*;
use mangle_script::{Script, ScriptPlugin};

use crate::heard::{Heard, Listener};

#[derive(Mangle)]
struct Square(Transform2d, Sprite);

#[derive(Mangle)]
struct Label(Transform2d, Text);

#[derive(Mangle)]
struct Actor(Script);

#[derive(Mangle)]
struct Exhibit(Transform3d, Model, Animator, AmbientLight);

#[derive(Mangle)]
struct Eye(Transform3d, Camera3d);

#[derive(Mangle, Default)]
#[mangle(leaf)]
struct Session {
    typed: String,
}

#[derive(Schema)]
#[mangle(types(Square, Label, Actor, Exhibit, Eye), extra(Session))]
#[mangle(plugins(Listener, Render3dPlugin, ScriptPlugin))]
#[mangle(systems(report, take_letter, take_command, say_goodbye))]
struct Probe;

#[system]
fn report(#[extra] heard: &mut Heard) {
    heard.events.drain(..).for_each(|event| log::info!("{event}"));
}

#[system]
fn take_letter(#[event] typed: &TextTyped, #[extra] session: &mut Session) {
    session.typed.push(typed.character);
}

#[system]
fn take_command(#[event] key: &KeyPressed, #[extra] session: &mut Session, mut cx: Context<Probe>) {
    if key.key != Key::Enter {
        return;
    }
    let line = std::mem::take(&mut session.typed);
    match line.split_once(' ').unwrap_or((&line, "")) {
        ("sprite", file) => {
            _ = cx.append_deferred(Square(Transform2d::IDENTITY, Sprite::new(file.to_owned())))
        }
        ("script", file) => _ = cx.append_deferred(Actor(Script::new(file.to_owned()))),
        ("label", text) => {
            let text = Text::new(text.replace("omega", "Ω")).with_size(100.0);
            cx.append_deferred(Label(Transform2d::at(vec2(-80.0, 0.0)), text));
        }
        ("model", words) => {
            let (file, clip) = words.split_once(' ').unwrap_or_default();
            let model = Model::new(file.to_owned());
            let animator = Animator::new(clip).with_time(0.9).with_paused(true);
            let light = AmbientLight::new(Color::WHITE, 1.0);
            let camera = Camera3d::orthographic(3.0).with_tone_mapping(ToneMapping::None);
            cx.append_deferred(Exhibit(Transform3d::IDENTITY, model, animator, light));
            cx.append_deferred(Eye(Transform3d::at(Vec3::Z), camera));
        }
        ("exit", _) => cx.exit(),
        _ => {
            return cx.after_frame(move |game| {
                let answer = obey(&line, game).unwrap_or_else(|error| format!("error: {error}"));
                log::info!("= {answer}");
                Ok(())
            });
        }
    }
    log::info!("= done");
}

#[system(stage = Shutdown)]
fn say_goodbye(#[extra] _: &Session) -> std::io::Result<()> {
    file::replace("goodbye", b"said")
}

fn obey(line: &str, game: &mut AnyRegistry) -> Result<String, BoxError> {
    let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
    let assets = game.extra_of::<Assets>().ok_or("no assets")?.clone();
    let path = file::user_folder("probe").join(rest);
    let window = game.extra_of_mut::<Window>().ok_or("no window")?;
    match command {
        "capture" => window.set_cursor_captured(rest == "on"),
        "fullscreen" if rest.is_empty() => return Ok(window.is_fullscreen().to_string()),
        "fullscreen" => window.set_fullscreen(rest == "on"),
        "title" => window.set_title(rest),
        "scale" => return Ok(window.scale().to_string()),
        "seed" => return Ok(host::random_seed().to_string()),
        "rumble" => {
            let gamepads = game.extra_of_mut::<Gamepads>().ok_or("no gamepads")?;
            gamepads.rumble(gamepads.first().ok_or("no gamepad")?.id(), 1.0, 0.5, 0.25);
        }
        "hum" => {
            assets.insert("hum", Sound::from_fn(0.1, |_| 0.25));
            game.emit(PlayMusic::new("hum").with_fade(0.0))?;
        }
        "asset" => return Ok(String::from_utf8(assets.read(rest)?)?),
        "image" => {
            let image = assets.wait(&Asset::<Image>::from(rest.to_owned())).ok_or("it failed")?;
            return Ok(format!("{} {:?}", image.size(), image.pixels()[0]));
        }
        "nest" => {
            let depth = rest.parse()?;
            Scene::parse("deep.ron", &format!("{}{}", "[".repeat(depth), "]".repeat(depth)))?;
        }
        "write" => file::replace(path, &(0..=u8::MAX).collect::<Vec<_>>())?,
        "read" => return Ok(file::read(path)?.into_iter().eq(0..=u8::MAX).to_string()),
        "remove" => file::remove(path)?,
        "list" => return Ok(format!("{:?}", file::list(path)?)),
        "overfill" => file::replace(path, &vec![0; 6 << 20])?,
        "panic" => panic!("{rest}"),
        _ => return Err(format!("no command `{line}`").into()),
    }
    Ok("done".into())
}

fn main() -> Result<(), BoxError> {
    let (mut hums, mut catches, mut level) = (false, false, None);
    let options = CommandLine::new("Answers the tests of the browser.")
        .flag("hum", "Play a sound from the start", &mut hums)
        .flag("catch", "Run the app inside a JavaScript `try`", &mut catches)
        .path("level", "FILE", "Read this file first", &mut level)
        .parse();
    level.map(file::read).transpose()?;
    let mut game = Registry::<Probe>::default();
    let models = embed!(
        "../../../mangle-render/tests/space/models/samples",
        ["arm.fbx", "arm-draco.glb", "arm-meshopt.glb"]
    );
    game.extra_of::<Assets>().ok_or("no assets")?.set_source(Source::default().or(models));
    if hums {
        obey("hum", &mut game)?;
    }
    // A red square on blue, 20 units wide, around (40, 30).
    game.extra_of_mut::<Canvas>().ok_or("no canvas")?.set_background(Color::hex(0x0000ff));
    let red = Image::from_fn(20, 20, |_, _| [255, 0, 0, 255]);
    let red = game.extra_of::<Assets>().ok_or("no assets")?.insert("red", red);
    game.add(Square(Transform2d::at(vec2(40.0, 30.0)), Sprite::new(red)));
    let app = App::new("Probe").size(320, 180).options(options);
    #[cfg(target_family = "wasm")]
    if catches {
        use js_sys::wasm_bindgen::prelude::*;
        // The closure owns the game, and drops it after the app's exception has been caught.
        let run = Closure::<dyn FnMut()>::new(move || _ = app.clone().run(&mut game));
        let caught = run.as_ref().unchecked_ref::<js_sys::Function>().call0(&JsValue::NULL);
        log::info!("caught {caught:?}");
        return Ok(());
    }
    Ok(app.run(&mut game)?)
}
