from django.template.loader import render_to_string

from extraction.call import Turn
from extraction.verdicts import Span
from review.highlights import shown_turns


def test_a_highlight_is_exact_after_wide_characters_and_markup_stays_text():
    turns = [Turn(text="👍𠮷\r\n<b>if so, I'll send it</b>")]
    shown = shown_turns(turns, [Span(turn=0, start=14, end=26)], [Span(turn=0, start=7, end=12)])
    html = render_to_string("review/talk.html", {"turns": shown})
    assert '&lt;b&gt;<mark class=" doubt">if so</mark>, <mark class="quote ">I&#x27;ll send it</mark>' in html


def test_a_doubt_far_from_the_quote_is_shown_with_its_own_surroundings():
    turns = [Turn(text="words", start=n * 100) for n in range(60)]
    shown = shown_turns(turns, [Span(turn=0, start=0, end=5)], [Span(turn=50, start=0, end=5)])
    assert [turn.index for turn in shown] == [*range(5), *range(46, 55)]
    assert (shown[5].skipped_before, shown[5].clock) == (41, "1:16:40")
