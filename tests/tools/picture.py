"""Runs `bw ui` in tmux on the tests' scene, and paints the captured screen cell by cell as a PNG."""
import argparse
import re
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

SIZE, MARGIN = 20, 20
PAPER, INK, FAINT = "#15181e", "#d7dce3", "#7b8494"
COLOURS = {31: "#f0767c", 32: "#8fd18a", 33: "#e8c170", 36: "#62c6e0"}


def cells(screen):
    """Each character as (column, row, character, colour, bold). The scene has no wide ones."""
    colour, bold, faint = INK, False, False
    for row, line in enumerate(screen.splitlines()):
        column = 0
        for codes, character in re.findall(r"\x1b\[([\d;]*)m|(.)", line):
            if character:
                yield column, row, character, FAINT if faint else colour, bold
                column += 1
                continue
            for code in (int(code or 0) for code in codes.split(";")):
                colour = INK if code in (0, 39) else COLOURS.get(code, colour)
                bold = code == 1 or bold and code not in (0, 22)
                faint = code == 2 or faint and code not in (0, 22)


def paint(screen, columns, rows):
    fonts = [ImageFont.truetype(name, SIZE) for name in ("DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf")]
    width, height = round(fonts[0].getlength("M")), sum(fonts[0].getmetrics())
    image = Image.new("RGB", (columns * width + 2 * MARGIN, rows * height + 2 * MARGIN), PAPER)
    canvas = ImageDraw.Draw(image)
    for column, row, character, colour, bold in cells(screen):
        canvas.text((MARGIN + column * width, MARGIN + row * height), character, colour, fonts[bold])
    return image.quantize(128, Image.Quantize.FASTOCTREE)


def main():
    parser = argparse.ArgumentParser(prog="./dev picture", description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--size", default="136x38", metavar="COLUMNSxROWS")
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    sys.path.append(str(Path(__file__).resolve().parents[1] / "stories"))
    from scene import scene
    from tmux import Tmux

    repo, _ = scene()
    ui = Tmux(repo, size=size)
    try:
        ui.shows("export.py")
        ui.press("4", "j").shows("SPECIAL")
        paint(ui.screen("-e"), *size).save(options.file, optimize=True)
    finally:
        ui.close()
        repo.close()


if __name__ == "__main__":
    main()
