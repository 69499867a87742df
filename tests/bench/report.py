"""The rows as a Markdown table and as a plot."""
import math
from xml.sax.saxutils import escape


def figure(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.1f}" if number >= 10 else f"{number:.2f}"


def table(rows):
    lines = [["Case", "CPU ms", "Wall ms", "Peak MB", "Against", "Its CPU ms", "Ratio", "Target"]]
    for row in rows:
        limits = [f"{row.target}x"] * bool(row.target) + [f"{row.memory} MB"] * bool(row.memory)
        peak = f"{row.cost.peak:.1f}" if row.cost.peak else ""
        lines.append([row.case, figure(row.cost.cpu), figure(row.cost.wall), peak,
                      row.against, figure(row.base.cpu), figure(row.ratio) + "x",
                      ", ".join(limits + ["MISSED"] * (not row.holds))])
    widths = [max(map(len, column)) for column in zip(*lines)]
    is_text = [name in ("Case", "Against", "Target") for name in lines[0]]
    lines.insert(1, ["-" * (width - 1) + ("-" if text else ":") for width, text in zip(widths, is_text)])
    return "\n".join("| " + " | ".join(cell.ljust(width) if text else cell.rjust(width)
                                       for cell, width, text in zip(line, widths, is_text)) + " |"
                     for line in lines)


def plot(rows):
    """For each row with a target: the case, what it is held against and the limit, on one log scale."""
    rows = [row for row in rows if row.target]
    times = [time for row in rows for time in (row.cost.cpu, row.base.cpu, row.base.cpu * row.target)]
    low, high = math.log10(min(times)) - 0.15, math.log10(max(times)) + 0.15
    left, right, top, step = 290, 740, 52, 22
    bottom = top + step * len(rows)

    def x(time):
        return round(left + (right - left) * (math.log10(time) - low) / (high - low), 1)

    def text(at, y, words, anchor="start", colour="#222"):
        return f'<text x="{at}" y="{y + 4}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'

    def line(x1, y1, x2, y2, colour, width=1):
        return f'<path d="M{x1} {y1}L{x2} {y2}" stroke="{colour}" stroke-width="{width}"/>'

    def ours(at, y):
        return f'<circle cx="{at}" cy="{y}" r="4.5" fill="#0b62a4"/>'

    def base(at, y):
        return f'<circle cx="{at}" cy="{y}" r="4.5" fill="#fff" stroke="#666" stroke-width="1.5"/>'

    def limit(at, y):
        return line(at, y - 7, at, y + 7, "#c4470e", 2)

    parts = []
    for place, (mark, meaning) in enumerate([(ours, "libbw"), (base, "baseline, named on the right"),
                                             (limit, "target")]):
        at = left + (0, 80, 290)[place]
        parts += [mark(at, 20), text(at + 10, 20, meaning)]
    for power in range(math.ceil(low), math.floor(high) + 1):
        parts += [line(x(10**power), top - 12, x(10**power), bottom - 8, "#ddd"),
                  text(x(10**power), bottom + 2, f"{10**power:g}", "middle")]
    for place, row in enumerate(rows):
        y = top + step * place
        parts += [text(left - 8, y, row.case.replace("`", ""), "end"), line(left, y, right, y, "#f0f0f0"),
                  text(right + 8, y, row.against.replace("`", ""), colour="#666"),
                  limit(x(row.base.cpu * row.target), y), base(x(row.base.cpu), y), ours(x(row.cost.cpu), y)]
    parts.append(text((left + right) / 2, bottom + 22, "Median CPU time in ms, log scale", "middle"))
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 880 {bottom + 40}" '
                      'font-family="sans-serif" font-size="12">',
                      '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])
