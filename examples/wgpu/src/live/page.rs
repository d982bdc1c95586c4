//! The screen on the canvas of `web/index.html`. The query `?particles=2000&steps=100` stands for a command line.

use alinea::ivec2;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlCanvasElement;

use crate::Error;
use crate::options::Options;
use crate::screen::Screen;

pub fn main() {
    std::panic::set_hook(Box::new(|panic| say(&format!("error: {panic}"))));
    wasm_bindgen_futures::spawn_local(async {
        if let Err(error) = run().await {
            say(&format!("error: {error}"));
        }
    });
}

/// Prints a line on the page and in the console.
pub fn say(line: &str) {
    web_sys::console::log_1(&line.into());
    if let Some(log) = element("#log") {
        log.set_text_content(Some(&format!("{}{line}\n", log.text_content().unwrap_or_default())));
    }
}

fn element(selector: &str) -> Option<web_sys::Element> {
    web_sys::window()?.document()?.query_selector(selector).ok()?
}

async fn run() -> Result<(), Error> {
    let window = web_sys::window().ok_or("this is no page")?;
    let query = window.location().search().unwrap_or_default();
    let words = query
        .split(['?', '&'])
        .filter(|pair| !pair.is_empty())
        .flat_map(|pair| format!("--{pair}").splitn(2, '=').map(String::from).collect::<Vec<_>>());
    let options = Options::parse(words)?;
    if options.picture.is_some() {
        return Err("a page cannot write a picture".into());
    }
    if !wgpu::util::is_browser_webgpu_supported().await {
        return Err(
            "this browser has no WebGPU, or the page came from neither HTTPS nor localhost".into(),
        );
    }

    let canvas = element("canvas").and_then(|element| element.dyn_into::<HtmlCanvasElement>().ok());
    let canvas = canvas.ok_or("the page has no canvas")?;
    let mut screen = Screen::new(wgpu::SurfaceTarget::Canvas(canvas.clone()), &options).await?;
    while !screen.simulation.is_done() {
        let next_frame = js_sys::Promise::new(&mut |wake, _| {
            window.request_animation_frame(&wake).expect("a page has frames");
        });
        JsFuture::from(next_frame).await.map_err(|error| format!("{error:?}"))?;
        let size = ivec2(canvas.client_width(), canvas.client_height()).as_dvec2();
        screen.show_next_frame((size * window.device_pixel_ratio()).as_uvec2()).await?;
    }
    Ok(())
}
