"""The evidence beside one row, and the check of what its form holds."""

import numpy as np
import pandas as pd

from gofunc.common.arrays import row_of
from gofunc.common.errors import InputError
from gofunc.curation.clerk import Clerk
from gofunc.curation.evidence import Support
from gofunc.curation.lineage import outline
from gofunc.curation.links import papers_link
from gofunc.curation.queue import NO_ROW
from gofunc.curation.relations import DEFAULTS, allowed_relations
from gofunc.curation.stated import of_genes
from gofunc.data.annotations import EXPERIMENTAL
from gofunc.data.ontology import Ontology
from gofunc.ui.desk.messages import Json, Preview
from gofunc.workspace.review import Review

MOST_REFERENCES = 2
"""On one line. The rest are behind one link."""
MOST_TERMS_OFFERED = 40
"""In the list under the field for another term."""
FEWEST_LETTERS_TO_SEARCH = 3


def _references(cell: str) -> list[Json]:
    references = cell.split(", ") if cell else []
    shown = [{"label": one, "address": papers_link(one)} for one in references[:MOST_REFERENCES]]
    if rest := references[MOST_REFERENCES:]:
        shown.append({"label": f"{len(rest)} more", "address": papers_link(", ".join(rest))})
    return shown


def _notable(relation: str) -> str:
    """A default relation goes without saying beside a term."""
    return ", ".join(one for one in relation.split(", ") if one not in DEFAULTS)


def annotation_lines(known: pd.DataFrame) -> list[Json]:
    """Claims from `gofunc.curation.stated`. Their symbol and aspect are shown if they have those columns."""
    return [
        {
            **line,
            "negated": bool(line["negated"]),
            "relation": _notable(line["relation"]),
            "references": _references(line["references"]),
        }
        for line in known.to_dict("records")
    ]


def _nearest_first(known: pd.DataFrame, ontology: Ontology, term: int) -> pd.DataFrame:
    """NOT rows, and then the others by the share of their ancestors that they have in common with a term."""
    ancestors = set(row_of(ontology.closure, term).tolist())
    distances = []
    for other in ontology.positions(known["term"]):
        theirs = set(row_of(ontology.closure, other).tolist())
        distances.append(1 - len(ancestors & theirs) / len(ancestors | theirs))
    return known.iloc[np.lexsort((distances, ~known["negated"].to_numpy(bool)))]


def _link(witness: Json) -> str:
    measures = [f"{int(witness[name])}% {name}" for name in ("identity", "coverage") if not pd.isna(witness[name])]
    return ", ".join([witness["link"], *measures])


def _companion_name(kind: str, name: str) -> str:
    return f"{name[:1].upper()}{name[1:]}" if name.lower().startswith(kind.lower()) else f"{kind}: {name}"


def _support(support: Support, cited_id: str) -> Json:
    """The gene that the proposal cites comes first, and then those with an experiment."""

    def order(witness: Json) -> tuple[bool, bool]:
        return not cited_id.endswith(f":{witness['gene']}"), EXPERIMENTAL.isdisjoint(witness["evidence"].split(", "))

    witnesses = [
        {
            **{name: witness[name] for name in ("symbol", "species", "term", "evidence")},
            "relation": _notable(witness["relation"]),
            "references": _references(witness["references"]),
            "link": _link(witness),
        }
        for witness in sorted(support.witnesses.to_dict("records"), key=order)
    ]
    companions = [
        {
            "name": _companion_name(one.kind, one.name),
            "share": f"{one.id} · {one.with_term} of the {one.of_genes} other genes with this have the term",
        }
        for one in support.companions.itertuples()
    ]
    return {"witnesses": witnesses, "companions": companions, "papers": support.papers_in_words}


def _about_score(review: Review, row: int) -> str:
    score = review.ranking.pairs["score"].iloc[row]
    if review.annotated:
        return f"Its score, which the cut-off on Export goes by, is {score:.2f}."
    drivers = review.drivers(row)
    driven = f" It is driven by {drivers}." if drivers else ""
    return f"The score, {score:.3g}, only orders the list and is no probability.{driven}"


def _ancestry(review: Review, gene: int, term: int) -> list[Json]:
    release = review.queue.release
    ontology = release.ontology
    known = set(row_of(release.unfolded, gene).tolist())
    names = ontology.terms["name"].array
    return [
        {
            **line._asdict(),
            "term": ontology.ids[line.term],
            "name": names[line.term],
            "label": ontology.label(ontology.ids[line.term]),
        }
        for line in outline(ontology, term, known, review.queue.scores_of(gene))
    ]


def _alternatives(review: Review, gene: int, term: int) -> list[Json]:
    ontology = review.queue.release.ontology
    names = ontology.terms["name"].array
    offered = []
    for other, is_broader, score in review.queue.alternatives(gene, term)[:MOST_TERMS_OFFERED].itertuples(index=False):
        hint = "Broader" if is_broader else "Narrower"
        if not np.isnan(score):
            hint += ", also suggested"
        offered.append({"label": f"{names[other]} ({ontology.ids[other]})", "hint": hint})
    return offered


def card(review: Review, gene: int, term: int, row: int) -> Json:
    """All that is shown beside one pair."""
    release = review.queue.release
    ontology = release.ontology
    evidence = review.evidence
    known = of_genes(release, [gene])
    in_aspect = _nearest_first(known[known["aspect"] == ontology.aspect[term]], ontology, term)
    choices = evidence.proposer.choices(gene, term)
    paper = evidence.proposer.paper_to_read(gene, term)
    return {
        "gene": release.ids[gene],
        "term": ontology.ids[term],
        "definition": ontology.terms["definition"].iloc[term],
        "known": annotation_lines(in_aspect.drop(columns=["symbol", "aspect"])),
        "annotationCount": len(known),
        **_support(evidence.support(release.ids[gene], term), choices[0].with_from),
        "paper": paper and {"label": paper.reference, "address": papers_link(paper.reference), "why": paper.why},
        "choices": [choice._asdict() for choice in choices],
        "aboutScore": "" if row == NO_ROW else _about_score(review, row),
        "ancestry": _ancestry(review, gene, term),
        "alternatives": _alternatives(review, gene, term),
    }


def _matches(ontology: Ontology, text: str) -> list[Json]:
    """The terms with the shortest names that hold some text."""
    if len(text) < FEWEST_LETTERS_TO_SEARCH:
        return []
    names = ontology.terms["name"][ontology.search(text)]
    shortest = names.str.len().nsmallest(MOST_TERMS_OFFERED).index
    return [{"label": f"{names[term]} ({term})", "hint": ontology.terms["aspect"][term]} for term in shortest]


def preview_message(review: Review, clerk: Clerk, preview: Preview) -> Json:
    """What GO's rules say to the acceptance that a form holds, and what to offer in its fields."""
    draft = preview.draft
    vetting = clerk.vetting
    message: Json = {"id": preview.id, "gene": draft.gene, "swap": draft.swap}
    message["matches"] = _matches(vetting.ontology, draft.swap.strip())
    try:
        made = clerk.decision(draft, curator="")
    except InputError as error:
        return message | {"faults": [str(error)]}
    message |= {"term": vetting.label(made.term), "faults": [f"{fault}." for fault in vetting.faults(made)]}
    if made.term in vetting.ontology:
        message["relations"] = allowed_relations(vetting.ontology, vetting.ontology.position(made.term))
    if not draft.swap:
        return message
    swapped_in = review.queue.find(pd.Index([made.gene]), pd.Index([made.term]))
    if len(swapped_in.rows):
        message["proposal"] = review.proposals(swapped_in.genes, swapped_in.terms).to_dict("records")[0]
    return message
