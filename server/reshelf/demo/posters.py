"""A poster for each film, drawn from its id, genre and title."""

import math
import textwrap
from collections.abc import Callable
from html import escape
from random import Random

from reshelf.demo.films import Film

# Sky, horizon, light and ground.
PALETTES = [
    ("#1b1f4b", "#e4572e", "#ffd166", "#14122b"),
    ("#04293a", "#1b998b", "#e9f5db", "#021b26"),
    ("#3d0c3e", "#e84a7f", "#ffe3b3", "#220724"),
    ("#0b2545", "#4f9dde", "#f4f1de", "#07162b"),
    ("#7a1f12", "#f29e38", "#fff1c1", "#2b0d09"),
    ("#16302b", "#7fa650", "#f7e8a4", "#0c1c19"),
    ("#15151d", "#a4243b", "#f2e8dc", "#0b0b10"),
    ("#2d1e6b", "#8c6ff0", "#ffd6e8", "#160f38"),
    ("#14616b", "#f6c177", "#fffaf0", "#0d2b33"),
]


def _hills(draw: Random, light: str, ground: str) -> str:
    shapes = f'<circle cx="{draw.randint(50, 150)}" cy="95" r="{draw.randint(26, 44)}" {light}/>'
    for level, opacity in ((115, 0.35), (145, 0.6), (180, 1)):
        peaks = " ".join(f"{x},{level + draw.randint(-24, 16)}" for x in range(0, 201, 40))
        shapes += f'<polygon points="0,300 {peaks} 200,300" {ground} opacity="{opacity}"/>'
    return shapes


def _skyline(draw: Random, light: str, ground: str) -> str:
    shapes = f'<circle cx="{draw.randint(40, 160)}" cy="62" r="{draw.randint(18, 34)}" {light}/>'
    for left in range(0, 200, 25):
        top = draw.randint(80, 165)
        shapes += f'<rect x="{left}" y="{top}" width="23" height="200" {ground}/>'
        for y in draw.sample(range(top + 7, 195, 9), 3):
            x = left + draw.choice((4, 14))
            shapes += f'<rect x="{x}" y="{y}" width="4" height="4" {light}/>'
    return shapes


def _planet(draw: Random, light: str, ground: str) -> str:
    stars = "".join(
        f'<circle cx="{draw.randint(0, 200)}" cy="{draw.randint(0, 170)}" r=".9" {light}/>'
        for _ in range(36)
    )
    x, y, radius = draw.randint(75, 125), draw.randint(75, 100), draw.randint(32, 48)
    return (
        f'{stars}<circle cx="{x}" cy="{y}" r="{radius}" {light}/>'
        f'<ellipse cx="{x}" cy="{y}" rx="{radius * 2}" ry="5" {light} opacity=".6"'
        f' transform="rotate({draw.randint(-35, 35)} {x} {y})"/>'
        f'<circle cx="100" cy="440" r="260" {ground}/>'
    )


def _rays(draw: Random, light: str, ground: str) -> str:
    x, y, step = draw.randint(60, 140), draw.randint(75, 115), math.pi / draw.randint(7, 12)

    def far(angle: float) -> str:
        return f"{x + 300 * math.cos(angle):.0f},{y + 300 * math.sin(angle):.0f}"

    rays = "".join(
        f'<polygon points="{x},{y} {far(n * step)} {far((n + 1) * step)}" {light} opacity=".2"/>'
        for n in range(0, round(2 * math.pi / step), 2)
    )
    return (
        f'{rays}<circle cx="{x}" cy="{y}" r="{draw.randint(22, 36)}" {light}/>'
        f'<path d="M0 195Q100 {draw.randint(150, 215)} 200 190V300H0z" {ground}/>'
    )


def _rings(draw: Random, light: str, ground: str) -> str:
    x, y = draw.randint(55, 145), draw.randint(70, 110)
    rings = "".join(
        f'<circle cx="{x}" cy="{y}" r="{radius}" {light} opacity="{min(1, 300 / radius**2):.2f}"/>'
        for radius in range(17, 120, draw.randint(16, 24))
    )
    return f'{rings}<path d="M0 {draw.randint(170, 200)}L200 185V300H0z" {ground}/>'


SCENES: dict[str, Callable[[Random, str, str], str]] = {
    "Sci-Fi": _planet,
    "Crime": _skyline,
    "Comedy": _rays,
    "Musical": _rays,
    "Adventure": _hills,
    "Thriller": _rings,
    "Horror": _rings,
}


def poster(film: Film) -> str:
    draw = Random(film.id)
    sky, horizon, light, ground = draw.choice(PALETTES)
    scene = next((scene for genre, scene in SCENES.items() if genre in film.genres), _hills)
    lines = textwrap.wrap(film.title.upper(), 16, max_lines=3, placeholder="…")
    size = min(24, 235 // max(map(len, lines)), 62 // len(lines))
    top = 240 - (size + 2) * (len(lines) - 2) / 2
    title = "".join(
        f'<text x="100" y="{top + n * (size + 2)}" font-size="{size}">{escape(line)}</text>'
        for n, line in enumerate(lines)
    )
    picture = scene(draw, f'fill="{light}"', f'fill="{ground}"')
    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 300"
width="200" height="300">
<linearGradient id="sky" x2="0" y2=".65">
<stop stop-color="{sky}"/><stop offset="1" stop-color="{horizon}"/></linearGradient>
<rect width="200" height="300" fill="url(#sky)"/>{picture}
<rect y="200" width="200" height="100" fill="{ground}"/>
<g fill="{light}" font-family="Helvetica,Arial,sans-serif" font-weight="700" text-anchor="middle">
{title}</g></svg>"""
