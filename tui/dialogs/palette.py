"""Textual's command palette."""

from textual.command import CommandList, CommandPalette

from ..kit.view import SafeScreen


class Palette(CommandPalette, SafeScreen[None]):
    def _action_command_list(self, action: str) -> None:
        """Textual raises KeyError on turning a page of a list that is empty, or has no room for its lines."""
        commands = self.query_one(CommandList)
        if not action.startswith("page_") or (commands.highlighted or 0) in commands._index_to_line:
            super()._action_command_list(action)
