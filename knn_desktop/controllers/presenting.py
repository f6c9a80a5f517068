"""Full screen, with only the map, K and the vote."""

from knn_desktop.controllers.context import Controller


class PresentController(Controller):
    def connect_up(self) -> None:
        self._bar, present = self.window.present_bar, self.window.commands.present
        present.toggled.connect(self._toggle)
        self._bar.closed.connect(present.toggle)
        self.window.commands.deselect.triggered.connect(lambda: present.setChecked(False))
        self._bar.k_chosen.connect(lambda k: self.workspace.set_k(k, self))
        self.analysis.outdated.connect(self._bar.veil.drop_soon)
        self.analysis.explained.connect(self._show)

    def _toggle(self, on: bool) -> None:
        self.window.present(on)
        self._show()

    def _show(self) -> None:
        if self.window.commands.present.isChecked() and self.analysis.explanation:
            self._bar.show_explanation(self.analysis.explanation)
