"""Makes the pictures in docs/pictures/ from the real window: xvfb-run -a python -m docs.make_screenshots"""

import tempfile
from pathlib import Path

import knn_desktop as knn
from knn_desktop.app import make_application
from tests.robot import Robot, spin

PICTURES = Path(__file__).parent / "pictures"


def main() -> None:
    make_application()
    knn.warm_up()
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        robot = Robot(Path(folder))

        def shoot(name: str, *actions: str) -> None:
            for action in actions:
                robot.act(action)
            spin(1300)
            robot.wait()
            robot.window.grab().save(str(PICTURES / f"{name}.png"))

        robot.type("k", 11)
        robot.plot.setFocus()
        shoot("window")
        shoot("compare", "moons", "contrast_k")
        shoot("regression", "penguin_mass")
        robot.act("points")
        robot.act("step_through")
        robot.click("steps_next")
        robot.click("steps_next")
        shoot("steps")
        robot.close()


if __name__ == "__main__":
    main()
