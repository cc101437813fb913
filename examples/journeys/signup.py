"""A sign-up form in Textual. JOURNEY_BUG plants a bug."""

import asyncio
import json
import os
from pathlib import Path

from textual.app import App
from textual.widgets import Button, Checkbox, Input, Label

BUG = os.environ.get("JOURNEY_BUG")


class SignUp(App):
    def compose(self):
        yield Input(placeholder="User name", id="user")
        yield Input(placeholder="Password", id="password", password=BUG != "draws-password")
        yield Checkbox("Send me news")
        yield Button("Create account")
        yield Label(id="status")

    def on_input_submitted(self, event):
        self.run_worker(self.validate_user(event.value))

    async def validate_user(self, user):
        await asyncio.sleep(0.5)  # As slow as a server.
        is_taken = user == "ada"
        self.query_one("#status").update("That name is taken" if is_taken else "That name is free")
        if not is_taken:
            self.query_one("#password").focus()

    def on_button_pressed(self):
        account = {
            "user": self.query_one("#user").value,
            "news": self.query_one(Checkbox).value and BUG != "saves-wrong",
        }
        Path("account.json").write_text(json.dumps(account))
        length = len(self.query_one("#password").value)
        self.query_one("#status").update(f"Created, with a password of {length} characters")


SignUp().run()
