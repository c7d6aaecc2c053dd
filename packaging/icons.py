"""Render the installers' icons from the tray's SVG icon. Run it after changing that icon."""

from importlib.resources import files
from pathlib import Path

from PIL import Image, ImageOps
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

STEM = Path(__file__).parent / "icons" / "adaptivepaste"
LINUX_SIZES = (16, 32, 64, 128, 256, 512)


def render_icon(size: int) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    svg = (files("adaptivepaste_resources") / "icons" / "watching.svg").read_bytes()
    with QPainter(image) as painter:
        QSvgRenderer(svg).render(painter)
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


def main() -> None:
    for size in LINUX_SIZES:
        render_icon(size).save(f"{STEM}-{size}.png", optimize=True)
    render_icon(256).save(f"{STEM}.ico")
    ImageOps.expand(render_icon(880), 72).save(f"{STEM}.icns")  # macOS icons have a margin.


if __name__ == "__main__":
    main()
