"""A stopwatch on Textual, drawn 60 times a second. Space starts and stops it."""

from time import monotonic

from textual.app import App
from textual.widgets import Digits, Label, LoadingIndicator


class Stopwatch(App):
    BINDINGS = [("space", "toggle")]
    started = None

    def compose(self):
        yield Label("Stopped")
        yield Digits("0.00")
        yield LoadingIndicator()

    def on_mount(self):
        self.frames = self.set_interval(1 / 60, self.show, pause=True)

    def show(self):
        seconds = f"{monotonic() - self.started:.2f}"
        self.query_one(Digits).update(seconds)
        self.query_one(Label).update(f"Running for {seconds} s")

    def action_toggle(self):
        if self.started is None:
            self.started = monotonic()
            self.frames.resume()
        else:
            self.frames.pause()
            self.query_one(Label).update("Stopped")


Stopwatch().run()
