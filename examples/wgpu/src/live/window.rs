//! The screen in a window.

use std::sync::Arc;

use alinea::uvec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::Error;
use crate::options::Options;
use crate::screen::Screen;

struct App {
    options: Options,
    open: Option<(Arc<Window>, Screen)>,
    outcome: Result<(), Error>,
}

/// Returns when the window is closed.
pub fn show(options: Options) -> Result<(), Error> {
    let events = EventLoop::new().map_err(|error| {
        format!("cannot open a window; `--picture FILE.png` needs none: {error}")
    })?;
    let mut app = App { options, open: None, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome
}

impl App {
    fn draw(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let (window, screen) = match &mut self.open {
            Some(open) => open,
            None => {
                let wishes = Window::default_attributes().with_title("dam_break");
                let window = Arc::new(
                    events.create_window(wishes.with_inner_size(LogicalSize::new(1152, 648)))?,
                );
                let screen = pollster::block_on(Screen::new(window.clone().into(), &self.options))?;
                self.open.insert((window, screen))
            }
        };
        let size = window.inner_size();
        pollster::block_on(screen.show_next_frame(uvec2(size.width, size.height)))?;
        if !screen.simulation.is_done() {
            window.request_redraw();
        }
        Ok(())
    }

    fn draw_or_end(&mut self, events: &ActiveEventLoop) {
        if let Err(error) = self.draw(events) {
            self.outcome = Err(error);
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.draw_or_end(events);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested if !events.exiting() => self.draw_or_end(events),
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
