"""Each doubt again, with sets and loops, one pair at a time."""

import re
from collections import Counter, defaultdict
from functools import cache

TESTED = {"EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"}
CATALYTIC, COMPLEX, BARE_BINDING = "GO:0003824", "GO:0032991", {"GO:0005488", "GO:0005515"}
PROCESS, MEMBRANE = "GO:0008150", "GO:0016020"


def rows_by_gene(release):
    rows = release.rows.assign(gene=release.ids[release.rows["gene"]], term=release.ontology.ids[release.rows["term"]])
    found = defaultdict(list)
    for row in rows.astype(object).itertuples():
        found[row.gene].append(row)
    return found


class PlainDoubts:
    def __init__(self, release, earlier):
        ontology = release.ontology
        ids = ontology.ids.tolist()
        self.name, self.aspect, self.subsets = (ontology.terms[c].to_dict() for c in ("name", "aspect", "subsets"))
        self.parents, self.is_a = defaultdict(set), defaultdict(set)
        links = ontology.parents.tocoo()
        for child, parent, kind in zip(links.row.tolist(), links.col.tolist(), links.data.tolist(), strict=True):
            self.parents[ids[child]].add(ids[parent])
            self.is_a[ids[child]] |= {ids[parent]} if kind == 1 else set()
        self.up = cache(lambda term: {term}.union(*map(self.up, self.parents[term])))
        self.children = defaultdict(set)
        for child in ids:
            for parent in self.parents[child]:
                self.children[parent].add(child)
        self.down = cache(lambda term: {term}.union(*map(self.down, self.children[term])))
        self.terms_under = Counter(above for term in ids if self.aspect[term] == "CC" for above in self.up(term))
        self.release, self.gene_name, self.rows = release, release.genes["name"].to_dict(), rows_by_gene(release)
        self.held = cache(self._held)

        self.old_rows, self.old_nots = defaultdict(list), defaultdict(set)
        symbols, old_ids = release.genes["symbol"].to_dict(), set(earlier.ids)
        counts = Counter(symbols.values())
        heirs = {symbol: gene for gene, symbol in symbols.items() if counts[symbol] == 1 and gene not in old_ids}
        for gene, rows in rows_by_gene(earlier).items():
            now = gene if gene in symbols else heirs.get(earlier.genes.at[gene, "symbol"] or None)
            self.old_rows[now] += [row for row in rows if now and not row.negated]
            self.old_nots[now] |= {row.term for row in rows if row.negated}
        self.old_carriers = Counter(term for rows in self.old_rows.values() for term in self.unfold(rows))

        self.groups, self.subunits = defaultdict(lambda: defaultdict(list)), defaultdict(set)
        for gene in list(self.rows):
            for row in self.stated(gene):
                for key in self.group_keys(row):
                    self.groups[key][gene].append(row)
            for term in self.tested(gene, COMPLEX) - {COMPLEX}:
                self.subunits[term].add(gene)

    def stated(self, gene):
        return [row for row in self.rows[gene] if not row.negated]

    def unfold(self, rows):
        return set().union(*(self.up(row.term) for row in rows))

    def _held(self, gene, level="any"):
        keep = {"any": lambda code: True, "curated": lambda code: code != "IEA", "tested": TESTED.__contains__}[level]
        return self.unfold(row for row in self.stated(gene) if keep(row.evidence))

    def tested(self, gene, under):
        own = [row for row in self.stated(gene) if not re.search("contributes_to|colocalizes_with", row.qualifier)]
        return {row.term for row in own if row.evidence in TESTED and under in self.up(row.term)}

    @cache  # noqa: B019
    def carriers(self, term, level):
        return {gene for gene in list(self.rows) if term in self.held(gene, level)}

    def is_close_complex(self, term):
        return COMPLEX in self.up(term) - {term} and self.terms_under[term] <= 50

    @cache  # noqa: B019
    def complexes_named(self, term, ending):
        name = self.name[term]
        if not name.endswith(ending):
            return []
        name = name.removesuffix(ending).removesuffix(" complex")
        return [one for one in self.down(COMPLEX) - {COMPLEX} if self.name[one].removesuffix(" complex") == name]

    def are_sibling_reactions(self, one, other):
        return any(CATALYTIC in self.up(parent) for parent in self.is_a[one] & self.is_a[other])

    def agrees(self, own_terms, term):
        above = {ancestor for own in own_terms for ancestor in self.up(own) - {own}}
        return term in above or bool((own_terms - above) & self.up(term))

    def group_keys(self, row):
        if row.evidence != "IEA" and row.term not in BARE_BINDING and (paper := re.search(r"PMID:\d+", row.reference)):
            yield "paper", paper[0], self.aspect[row.term], row.evidence in TESTED
        if row.evidence == "IBA" and (node := re.search(r"PTN\d+", row.with_from)):
            yield "node", node[0]

    def groups_of(self, gene, kind):
        return [self.groups[key] for row in self.stated(gene) for key in self.group_keys(row) if key[0] == kind]

    def is_exception(self, gene, term, got):
        return term not in self.held(gene, "curated") and sum(got) >= max(3, 2 / 3 * (len(got) - 1))

    def near_not(self, gene, term):
        denied = [row.term for row in self.rows[gene] if row.negated]
        is_beside = any(self.are_sibling_reactions(one, term) for one in denied)
        return any(term in self.up(one) for one in denied) or (is_beside and term not in self.held(gene, "tested"))

    def earlier_not(self, gene, term):
        kept = {row.term for row in self.rows[gene] if row.negated}
        dropped = [one for one in self.old_nots[gene] - self.held(gene, "curated") if not kept & self.up(one)]
        return term not in self.held(gene, "curated") and any(term in self.up(one) | self.down(one) for one in dropped)

    def counterparts_not(self, gene, term):
        """No other species is given."""
        return False

    def removed(self, gene, term):
        gone = {row.term for row in self.old_rows[gene]} - self.held(gene)
        most = max(10, 0.02 * len(self.release.ids))
        usable = {one for one in gone - BARE_BINDING if self.parents[one] and "gocheck" not in self.subsets[one]}
        is_under = any(self.old_carriers[one] <= most for one in usable & self.up(term))
        return is_under or (term not in self.held(gene) and any(term in self.up(one) for one in gone))

    def inactive(self, gene, term):
        words = re.findall(r"non-?\w+|pseudo-?\w+|gene/pseudogene|\w+", self.gene_name[gene].lower())
        words = {word.replace("-", "") for word in words}
        if words & {"inactive", "nonfunctional", "pseudogene"} and words != {"inactive"}:
            return self.aspect[term] == "MF"
        is_no_enzyme = any(word == "noncatalytic" or re.fullmatch(r"pseudo\w+ase", word) for word in words)
        return is_no_enzyme and CATALYTIC in self.up(term)

    def sibling_reaction(self, gene, term):
        own = self.tested(gene, CATALYTIC)
        siblings = [one for one in own if self.are_sibling_reactions(one, term)]
        return any(not self.down(one) & self.down(term) for one in siblings) and not self.agrees(own, term)

    def is_rival(self, one, own, term):
        return any(map(self.is_close_complex, self.up(one) & self.up(term))) and not self.agrees(own, term)

    def is_work_of(self, rival, one, term):
        ours, theirs, carriers = self.subunits[one], self.subunits[rival], self.carriers(term, "curated")
        is_typical = len(theirs & carriers) >= max(3, 2 / 3 * len(theirs), len(carriers) / 2)
        return is_typical and ours & theirs and (theirs - ours) & carriers and not (ours - theirs) & carriers

    def related_complex(self, gene, term):
        own = self.tested(gene, COMPLEX) - {COMPLEX}
        if self.aspect[term] == "CC":
            return any(self.is_rival(one, own, term) for one in own)
        if term in self.held(gene, "curated"):
            return False
        named = self.complexes_named(term, " activity") if self.aspect[term] == "MF" else []
        return any(
            rival in named or self.is_work_of(rival, one, term)
            for one in own
            for family in filter(self.is_close_complex, self.up(one))
            for rival in self.down(family)
            if self.is_rival(one, own, rival)
        )

    def assembly_factor(self, gene, term):
        def argues(built):
            subunits = set().union(*(self.carriers(one, "any") for one in built))
            is_usual = len(subunits & self.carriers(term, "any")) >= max(3, 2 / 3 * len(subunits))
            is_around = is_usual or any(term in self.up(one) for one in built)
            return bool(self.up(term) & built) or (is_around and self.is_close_complex(term))

        if self.aspect[term] != "CC" or term in self.held(gene):
            return False
        by_row = [set(self.complexes_named(one, " assembly")) for one in self.tested(gene, PROCESS)]
        return any(argues(built) for built in by_row if built and not built & self.held(gene))

    def another_membrane(self, gene, term):
        rows = [row for row in self.stated(gene) if MEMBRANE in self.up(row.term) and COMPLEX not in self.up(row.term)]
        whole = {row.term for row in rows if re.search(r"(?<! of) membrane$", self.name[row.term])}
        guessed = whole - self.held(gene, "curated")
        found = {row.term for row in rows if row.evidence in TESTED - {"HTP", "HDA"}} & self.tested(gene, MEMBRANE)
        apart = [{guess for guess in guessed if not self.down(guess) & self.down(one)} for one in found]
        return any(guesses & self.up(term) and term not in guesses for guesses in apart)

    def inferred_for_subunits(self, gene, term):
        complexes = [self.subunits[one] for one in self.tested(gene, COMPLEX) if len(self.subunits[one]) >= 4]
        is_lacking = self.aspect[term] == "CC" and term not in self.held(gene)
        return is_lacking and any(
            any(term in self.held(one) for one in genes) and not any(term in self.held(one, "tested") for one in genes)
            for genes in complexes
        )

    @cache  # noqa: B019
    def activities(self, word):
        """The activities that a word names, and the same with their ancestors."""
        pattern = re.compile(rf"\b{word} activity" if word.endswith("receptor") else rf"\b{word}\b")
        named = {
            term
            for term, name in self.name.items()
            if word in name.lower()
            and pattern.search(name.lower())
            and not re.search("regulator|inhibitor|activator", name.lower())
            and self.up(term) & {CATALYTIC, "GO:0005215", "GO:0038023"}
        }
        return named, set().union(*map(self.up, named))

    def regulator(self, gene, term):
        if self.aspect[term] != "MF":
            return False
        texts = [self.name[row.term] for row in self.stated(gene) if self.aspect[row.term] == "MF"]
        pattern = r"\b([a-z]+ase|channel)(?: \w+)? (?:regulatory?|inhibitor|activator)\b|\b(\w+ receptor) binding"
        matches = filter(None, (re.search(pattern, text.lower()) for text in [*texts, self.gene_name[gene]]))
        held = self.held(gene, "curated")
        found = [self.activities(match[1] or match[2]) for match in matches]
        return any(term in with_ancestors - held and not named & held for named, with_ancestors in found)

    def passed_over(self, gene, term):
        if len({key[1] for row in self.stated(gene) for key in self.group_keys(row) if key[0] == "paper"}) < 2:
            return False
        papers = [group for group in self.groups_of(gene, "paper") if 4 <= len(group) <= 50]
        return any(self.is_exception(gene, term, [term in self.unfold(r) for r in one.values()]) for one in papers)

    def outside_branch(self, gene, term):
        def inherits(one):
            return any(row.evidence == "IBA" and term in self.up(row.term) for row in self.stated(one))

        families = self.groups_of(gene, "node") if self.aspect[term] == "MF" else []
        return any(self.is_exception(gene, term, list(map(inherits, family))) for family in families)

    @cache  # noqa: B019
    def unplaced_aspects(self):
        return set(zip(self.release.unplaced["gene"], self.release.unplaced["aspect"], strict=True))

    def unplaced(self, gene, term):
        return bool({(gene, self.aspect[term]), (gene, "")} & self.unplaced_aspects())

    def bits(self, gene, term):
        kinds = (
            self.near_not, self.earlier_not, self.counterparts_not, self.removed, self.inactive, self.sibling_reaction,
            self.related_complex, self.assembly_factor, self.inferred_for_subunits, self.another_membrane,
            self.regulator, self.passed_over, self.outside_branch, self.unplaced,
        )  # fmt: skip
        return sum(1 << place for place, applies in enumerate(kinds) if applies(gene, term))
