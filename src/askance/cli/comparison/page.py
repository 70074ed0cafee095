"""A comparison as one HTML file, with no script and no request to anywhere."""

from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from askance.cli.comparison.text import heading
from askance.errors import AskanceError
from askance.scoring.comparison.causes import Cause
from askance.stages.scorer.verdicts import Comparison, Verdict

MAX_SECTIONS = 20
LEFT, RIGHT = 110, 690
HEALTHY_ROW, TESTED_ROW = 24, 58
LEGEND = """<p>Differences come strongest first. In each plot a dot is one run (at most 30 a row), the band is
what is usual, and the diamond is the value now.</p>"""


def write_html(comparison: Comparison, path: Path) -> None:
    differing = comparison.differing()
    sections = [LEGEND] if differing else []
    sections += [_section(verdict) for verdict in differing[:MAX_SECTIONS]]
    if len(differing) > MAX_SECTIONS:
        sections.append(f"<p>{len(differing) - MAX_SECTIONS:,} more runs differ; --json lists them all.</p>")
    page = Template(files(__package__).joinpath("page.html").read_text("utf-8")).substitute(
        verdict=comparison.verdict, summary=escape(comparison.summary), sections="\n".join(sections)
    )
    try:
        path.write_text(page, "utf-8")
    except OSError as error:
        raise AskanceError(f"Cannot write {path}: {error.strerror}.") from None


def _section(verdict: Verdict) -> str:
    cards = "\n".join(map(_card, verdict.differences))
    return f"<section><h2>{escape(heading(verdict))}</h2>\n{cards}</section>"


def _card(cause: Cause) -> str:
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in cause.also)
    also = f"<details><summary>{len(cause.also)} related</summary><ul>{items}</ul></details>" if items else ""
    return f"<article><h3>{escape(cause.reason)}</h3>{_plot(cause)}{also}</article>"


def _plot(cause: Cause) -> str:
    """A dot for each run on one axis, over a band for what is usual."""
    numbers = [cause.now, cause.usual_low, cause.usual_high, *cause.healthy_examples, *cause.examples]
    low, high = min(numbers), max(numbers)

    def x(number: float) -> float:
        # Halved, so that the distance between two huge numbers cannot overflow.
        return round(LEFT + (RIGHT - LEFT) * ((number / 2 - low / 2) / (high / 2 - low / 2 or 1)), 1)

    def dots(values: list[float], row: int, style: str) -> str:
        return "".join(
            f'<circle class="{style}" cx="{x(value)}" cy="{row + (0, -6, 6, -3, 3)[place % 5]}" r="3.5"/>'
            for place, value in enumerate(values)
        )

    def label(number: float) -> str:
        return f'<text x="{x(number)}" y="94" text-anchor="middle">{cause.show(number)}</text>'

    now, band = x(cause.now), x(cause.usual_high) - x(cause.usual_low)
    marked = [cause.now] if abs(now - x(cause.usual)) < 50 else [cause.now, cause.usual]
    ends = [end for end in (low, high) if all(abs(x(end) - x(mark)) >= 50 for mark in marked)]
    return (
        f'<svg viewBox="0 0 730 102" role="img" aria-label="{escape(cause.reason)}">'
        f'<rect class="usual" x="{x(cause.usual_low) - 1}" y="6" width="{band + 2:.1f}" height="70"/>'
        f'<line x1="{LEFT - 12}" x2="{RIGHT + 12}" y1="76" y2="76"/>'
        f'<text x="0" y="{HEALTHY_ROW + 4}">healthy runs</text><text x="0" y="{TESTED_ROW + 4}">now</text>'
        f"{dots(cause.healthy_examples, HEALTHY_ROW, 'healthy')}{dots(cause.examples, TESTED_ROW, 'tested')}"
        f'<path class="now" d="M{now} {TESTED_ROW - 9} l9 9 l-9 9 l-9 -9 z"/>'
        f"{''.join(map(label, marked + ends))}</svg>"
    )
