"""Two curators do random things, and the store always equals a plain model of the desk's rule.

A decision lands on the row, and with the note and evidence, that the curator saw. It never replaces one that they have
not seen. Whatever is not saved is reported.
"""

import itertools
import random
from collections import Counter
from dataclasses import dataclass, field, replace

import pytest
from builders import go, load_files, row, write_gaf

import gofunc
from gofunc.curation.clerk import Step
from gofunc.curation.decisions import Draft
from gofunc.curation.filters import Filters
from gofunc.formats.sheets import tsv, xlsx
from gofunc.ui.desk.messages import Request, row_key
from gofunc.ui.desk.view import Desk, View
from gofunc.workspace import backups, running
from gofunc.workspace.exporting import ProjectDecisions
from gofunc.workspace.loaded import load
from gofunc.workspace.review import Review
from gofunc.workspace.sheet_import import read_sheet

GENES = ["A", "B", "C"]
AT_OR_ABOVE = {go(1): {go(1)}, go(2): {go(1), go(2)}, go(3): {go(1), go(2), go(3)}, go(5): {go(5)}, go(7): {go(7)}}
PAIRS = list(itertools.product(GENES, AT_OR_ABOVE))
COMPARED = ["gene", "term", "decision", "curator", "note", "reference", "suggested"]


@dataclass(frozen=True)
class Made:
    gene: str
    term: str
    decision: str
    curator: str
    note: str
    reference: str
    suggested: str
    sheet: bool = False
    stamp: object = field(default_factory=object, compare=False)

    @property
    def terms(self):
        return {self.term, self.suggested} - {""}

    def denies(self, other):
        return (self.decision, other.decision) == ("reject", "accept") and self.term in AT_OR_ABOVE[other.term]


@dataclass(eq=False)
class Done:
    """A step: what each pair held before it, and the terms that it touched for each gene."""

    curator: str
    id: str = ""
    before: dict = field(default_factory=dict)
    touched: set = field(default_factory=set)
    undone_genes: set = field(default_factory=set)


class Model:
    def __init__(self):
        self.standing, self.steps, self.said_by_sheet = {}, [], {}

    def of_gene(self, gene):
        return [made for made in self.standing.values() if made.gene == gene]

    def on_screen(self, gene, term):
        probe = Made(gene, term, "accept", "", "", "", "")
        implying = [one for one in self.of_gene(gene) if one.decision == "accept" and term in AT_OR_ABOVE[one.term]]
        return [one for one in self.of_gene(gene) if term in one.terms or one.denies(probe) or one in implying]

    def replaced(self, new):
        return [old for old in self.of_gene(new.gene) if old.terms & new.terms]

    def overruled(self, new):
        colleagues = [old for old in self.of_gene(new.gene) if old.curator != new.curator]
        return self.replaced(new) + [old for old in colleagues if old.denies(new) or new.denies(old)]

    def write(self, new, step):
        for made in [*self.replaced(new), new]:
            pair = made.gene, made.term
            step.before.setdefault(pair, self.standing.pop(pair, None))
            step.touched |= {(made.gene, term) for term in made.terms}
        self.standing[new.gene, new.term] = new

    def decide(self, step, news_and_seen):
        """All of them, or none."""
        kept, written = dict(self.standing), []
        for new, seen in news_and_seen:
            unseen = [old for old in self.overruled(new) if old.stamp not in seen]
            if unseen or any(old in written for old in self.replaced(new)):
                self.standing = kept
                return False
            old = self.standing.get((new.gene, new.term))
            if old and old.decision == new.decision and not new.suggested:
                new = replace(new, suggested=old.suggested)
            self.write(new, step)
            written.append(new)
        self.steps.append(step)
        return True

    def undo(self, step):
        later = self.steps[self.steps.index(step) + 1 :]
        touched_since = {pair for one in later for pair in one.touched if pair[0] not in one.undone_genes}
        step.undone_genes = {gene for gene, _ in step.touched} - {gene for gene, _ in step.touched & touched_since}
        for pair, old in step.before.items():
            if pair[0] in step.undone_genes:
                self.standing.pop(pair, None)
                self.standing |= {pair: replace(old, stamp=object())} if old else {}
        return bool(step.undone_genes)

    def take_row(self, step, shown, decision, note):
        """A row of a sheet, which showed one decision and now holds a verdict and a note."""

        def repeats(made):
            if not made or made.decision != decision or note not in ("", made.note):
                return False
            return decision != "accept" or all(
                cell in ("", own) for cell, own in zip(cells, own_cells(made), strict=True)
            )

        def own_cells(made):
            return made.reference, made.suggested

        cells, pair = own_cells(shown), (shown.gene, shown.term)
        old = self.standing.get(pair)
        if repeats(old) or repeats(shown):
            return False
        kept = own_cells(old) if old and old.decision == decision else ("", "")
        evidence = [cell or own for cell, own in zip(cells, kept, strict=True)] if decision == "accept" else ["", ""]
        new = Made(*pair, decision, step.curator, note or (old.note if old else ""), *evidence, sheet=step)
        is_old_news = repeats(self.said_by_sheet.get(pair))
        for other in self.overruled(new):
            is_own_earlier_sheet = other.curator == step.curator and other.sheet and not is_old_news
            if (other != shown and not is_own_earlier_sheet) or other.sheet is step:
                return False
        self.write(new, step)
        self.said_by_sheet[pair] = new
        return True


class Curator:
    """Acts through the desk's own messages, and does the same to the model."""

    def __init__(self, name, desk, model, chance, folder):
        self.name, self.desk, self.model, self.chance, self.folder = name, desk, model, chance, folder
        self.project, self.clerk = desk.project, desk.review.clerk(desk.project.decisions)
        self.sheets, self.backups = [], []
        self.look()

    def unique(self):
        return f"{self.chance.getrandbits(40)}"

    def reply(self, pairs=()):
        held = tuple(row_key(*pair) for pair in pairs)
        return self.desk.reply(Request(view=self.desk.key, curator=self.name, held=held))

    def look(self):
        self.screen = {}
        for shown in self.reply(PAIRS)["held"]:
            pair, decisions = (shown["gene"], shown["term"]), shown["standing"] + shown["around"]
            expected = self.model.on_screen(*pair)
            assert Counter(one["note"] for one in decisions) == Counter(one.note for one in expected)
            self.screen[pair] = tuple(one["mark"] for one in decisions), {one.stamp for one in expected}

    def save(self, step):
        try:
            self.clerk.save(step)
        except gofunc.InputError:
            return False
        return True

    def decide(self, count=1, may_swap=False):
        drafts, news = [], []
        decision = "accept" if may_swap else self.chance.choice(["accept", "reject", "defer"])
        reference = f"PMID:{self.unique()}"
        for gene, term in self.chance.sample(PAIRS, count):
            note = self.chance.choice(["", f"NF-κB ≥{self.unique()} ✓", f"={self.unique()}\tand\nmore"])
            swap = self.chance.choice([other for other in AT_OR_ABOVE if other != term]) if may_swap else ""
            steps, stamps = self.screen[gene, term]
            typed = {"note": note, "swap": swap, "evidence": "IDA", "reference": reference}
            drafts.append(Draft(gene=gene, term=term, decision=decision, seen=steps, **typed))
            cited = reference if decision == "accept" else ""
            news.append((Made(gene, swap or term, decision, self.name, note, cited, swap and term), stamps))
        step = Step(id=self.unique(), curator=self.name, drafts=drafts)
        is_saved = self.save(step)
        assert is_saved == self.model.decide(Done(self.name, step.id), news)
        if is_saved and self.chance.random() < 0.3:
            assert self.save(step)
        return is_saved

    def swap(self):
        return self.decide(may_swap=True)

    def bulk(self):
        return self.decide(count=3)

    def undo(self):
        mine = [step for step in self.model.steps if step.curator == self.name and not step.undone_genes][::-1]
        offered = self.reply()["undoable"]
        assert len(offered) == min(len(mine), 30)
        if not mine:
            return False
        which = self.chance.randrange(min(len(mine), 2))
        is_undone = self.save(Step(id=self.unique(), curator=self.name, undoes=offered[which]["id"]))
        assert is_undone == self.model.undo(mine[which])
        return is_undone

    def export(self):
        if self.model.standing:
            self.sheets.append((ProjectDecisions.of(self.project).sheet(), dict(self.model.standing)))

    def bring_back(self):
        if not self.sheets:
            return False
        table, shown = self.chance.choice(self.sheets)
        table = table.copy()
        for line in self.chance.sample(list(table.index), min(len(table), self.chance.randrange(4))):
            if table.loc[line, "decision"] == "accept" or self.chance.random() < 0.5:
                table.loc[line, "decision"] = self.chance.choice(["reject", "defer", table.loc[line, "decision"]])
            table.loc[line, "note"] = self.chance.choice(["", f"edited {self.unique()}"])
        write = self.chance.choice([tsv, xlsx])
        (path := self.folder / f"sheet.{write.__name__}").write_bytes(write(table))
        imported = read_sheet(path, self.project, load(self.project.inputs()), self.name).save()

        step, rows = Done(self.name), table[["gene", "term", "decision", "note"]].values
        saved = sum(self.model.take_row(step, shown[gene, term], *typed) for gene, term, *typed in rows)
        self.model.steps += [step] if saved else []
        report = imported.report
        repeated = sum(finding.count for finding in report.findings if finding.cause == "already recorded")
        assert (imported.changed, report.count("skipped") + repeated) == (saved, len(table) - saved)
        return bool(saved)

    def back_up(self):
        if self.model.steps:
            self.backups.append(self.folder / f"{self.unique()}.sqlite")
            self.backups[-1].write_bytes(backups.Backup.of_workspace().content())

    def restore(self):
        """An old backup takes nothing back, and a new one brings back a store that was lost."""
        self.back_up()
        if self.backups and self.chance.random() < 0.5:
            self.project.decisions.path.unlink()
        for path in [*self.chance.sample(self.backups, min(len(self.backups), 1)), *self.backups[-1:]]:
            backups.restore(path)


ACTS = {
    "look": 6,
    "decide": 8,
    "swap": 3,
    "bulk": 2,
    "undo": 3,
    "export": 1,
    "bring_back": 3,
    "back_up": 1,
    "restore": 1,
}


@pytest.mark.parametrize("seed", range(4))
def test_the_store_always_equals_a_plain_model_of_the_rule(small, home, tmp_path, seed):
    rows = [*(row(gene, 14) for gene in GENES), *(row(f"G{number}", term) for number in range(5) for term in (3, 5))]
    project = load_files(ontologies=small.obo, older=write_gaf(tmp_path / "release.gaf", rows))
    job = gofunc.DiscoverJob(inputs=project.inputs(), settings=gofunc.Settings(model="frequency"))
    review = Review.open(running.keep(project, job, job.run(), 1), project.inputs())
    desk = Desk(project, review, None, View(filters=Filters(), empty_words=""), "", "")
    model, chance, outcomes = Model(), random.Random(seed), set()
    curators = [Curator(name, desk, model, chance, tmp_path) for name in ("one", "two")]
    for act in chance.choices(list(ACTS), list(ACTS.values()), k=200):
        outcomes.add((act, getattr(chance.choice(curators), act)()))
        expected = [[getattr(made, name) for name in COMPARED] for made in model.standing.values()]
        assert sorted(project.decisions.current()[COMPARED].values.tolist()) == sorted(expected), act
    assert set(itertools.product(["decide", "swap", "undo", "bring_back"], [True, False])) <= outcomes
