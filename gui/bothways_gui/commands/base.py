"""What every group of commands works with."""

from bothways_gui.dialogs.prompts import Prompts
from bothways_gui.results import Results


class Commands:
    def __init__(self, results: Results, prompts: Prompts) -> None:
        self.results, self.prompts = results, prompts
        self.session, self.runner, self.window = results.session, results.runner, prompts.window
