"""Words around a commitment that the checks cannot place. They may be a hedge that no list holds."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.findings.unaccounted_reply import strange_clauses
from extraction.checks.findings.unaccounted_words import embeds, strange_words
from extraction.checks.foreign import foreign_after, is_foreign, shows_another_language
from extraction.checks.remarks import Remark
from extraction.checks.terms import Term
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    if claim.commitment:
        strange = (*strange_words(claim, remarks), *strange_clauses(claim, remarks))
        yield from (_strange(claim, said) for said in strange)


def check_embedded(claim: Claim) -> Iterator[Finding]:
    """For a statement about the deal: "It would be wrong to say that we are in negotiation"."""
    own = claim.clauses[0]
    before = claim.script.sentence(own.sentence)[max(own.place - 1, 0) : own.place]
    for said in before:
        if (
            own.joint == "none"
            and not said.has("yes", "welcomes", "agreed", "date", "period")
            and embeds(claim, said, own)
        ):
            yield _strange(claim, said)


def _strange(claim: Claim, said: Term | Clause) -> Finding:
    message = phrase("The checks cannot tell what “%(words)s” does to the promise.", words=claim.words(said))
    return claim.finding("no_commitment", message, said)


def check_language(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    close = [remark.clause for remark in remarks if remark.where in {"own", "lead", "trail", "reply"}]
    named = [remark.clause for remark in remarks if remark.where == "later"]
    # Further off, a mere run of unknown words is more often jargon or a stammer.
    further = filter(shows_another_language, (*named, *foreign_after(claim.script, claim.clauses[-1])))
    yield from (
        unknown_language(claim, said) for said in (*close, *further) if is_foreign(claim.script, said)
    )


def unknown_language(claim: Claim, said: Clause) -> Finding:
    message = phrase("The checks do not know the language of “%(words)s”.", words=claim.words(said))
    return claim.finding("no_commitment", message, said)
