"""The turns of a transcript as HTML. A template takes a quarter of a millisecond for each, of hundreds."""

from collections.abc import Iterable, Iterator
from html import escape

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext, ngettext

from review.highlights import Piece, ShownTurn

register = template.Library()


@register.simple_tag
def turn_items(turns: Iterable[ShownTurn], *, unanchored: bool = False) -> SafeString:
    return SafeString("\n".join(_items(turns, unanchored)))


def _items(turns: Iterable[ShownTurn], unanchored: bool) -> Iterator[str]:
    """No space may creep into .turn-text: selections count its characters."""
    for turn in turns:
        if count := turn.skipped_before:
            skipped = ngettext("%(count)s turn", "%(count)s turns", count) % {"count": count}
            yield f'<li class="muted small">⋯ {escape(skipped)}</li>'
        anchor = "" if unanchored else f' id="turn-{turn.index}"'
        speaker = escape(turn.speaker or gettext("Unnamed speaker"))
        clock = turn.clock and f'<span class="number">{turn.clock}</span>'
        yield f'<li{anchor}>\n<div class="turn-head"><b>{speaker}</b>{clock}</div>'
        yield f'<p class="turn-text" data-turn="{turn.index}">{"".join(map(_marked, turn.pieces))}</p>\n</li>'


def _marked(piece: Piece) -> str:
    if not (piece.is_quote or piece.is_doubt):
        return escape(piece.text)
    classes = f"{'quote' if piece.is_quote else ''} {'doubt' if piece.is_doubt else ''}"
    return f'<mark class="{classes}">{escape(piece.text)}</mark>'
