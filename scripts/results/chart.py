"""A bar chart of ratios to IGC, as SVG."""

from html import escape

LEFT, SCALE, BAR, GAP = 190, 440, 13, 12
COLOURS = ["#9ecae1", "#3182bd", "#08306b"]


def bars(title: str, series: list[str], rows: dict[str, list[float]]) -> str:
    group = BAR * len(series) + GAP
    bottom = 56 + group * len(rows)
    parts = [f'<text x="10" y="20" font-weight="bold" font-size="14">{escape(title)}</text>']
    for at, name in enumerate(series):
        x = LEFT + 100 * at
        parts.append(f'<rect x="{x}" y="32" width="12" height="12" fill="{COLOURS[at]}"/>')
        parts.append(f'<text x="{x + 16}" y="42">{escape(name)}</text>')
    parts.append(f'<path d="M{LEFT + SCALE} 48V{bottom}" stroke="#c00" stroke-dasharray="4"/>')
    parts.append(f'<text x="{LEFT + SCALE}" y="42" text-anchor="middle" fill="#c00">IGC</text>')
    for row, (name, ratios) in enumerate(rows.items()):
        top = 56 + group * row
        parts.append(f'<text x="{LEFT - 8}" y="{top + 24}" text-anchor="end">{escape(name)}</text>')
        for at, ratio in enumerate(ratios):
            y, width = top + BAR * at, SCALE * ratio
            parts.append(f'<rect x="{LEFT}" y="{y}" width="{width:.0f}" height="{BAR - 1}" fill="{COLOURS[at]}"/>')
            parts.append(f'<text x="{LEFT + SCALE + 30}" y="{y + 10}" font-size="11">{ratio:.3f}</text>')
    size = f'width="{LEFT + SCALE + 80}" height="{bottom + 6}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>", ""])
