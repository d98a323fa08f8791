"""Small tables in the shape of GO's own, and ontobio set up as GO's pipeline sets it up."""

import io
import re
from unittest import mock

import pytest
import yaml

from gofunc.formats.source import whole

TABLES = {
    "gorefs.yaml": """
- {id: "GO_REF:0000024", title: Similarity}
- {id: "GO_REF:0000030", title: Retired, is_obsolete: true}
- {id: "GO_REF:0000052", title: Images, is_obsolete: false}
""",
    "eco-usage-constraints.yaml": """
eco_usage_constraints:
  - {eco_id: "ECO:0000315", allowed_reference: "(GO_REF:0000(024))|(PMID:[0-9]+)", with_presence: mandatory}
""",
    "db-xrefs.yaml": """
- database: UniProtKB
  synonyms: [UniProt]
  entity_types: [{type_name: protein, id_syntax: "[A-Z][0-9][A-Z0-9]{4,8}(-[0-9]+)?"}]
- database: MGI
  entity_types: [{type_name: gene, id_syntax: "MGI:[0-9]+"}]
"""
    + "".join(f"- database: {name}\n" for name in ("PMID", "DOI", "GO", "GO_REF", "ECO", "ZFIN", "ComplexPortal")),
    "groups.yaml": "- {label: The zebrafish database, shorthand: ZFIN}\n- {shorthand: SGD}\n",
    "retracted-publications.txt": "! Retracted papers\nPMID:666\nPMID:667,PMCID:PMC1\n",
}


def write_tables(folder):
    for name, text in TABLES.items():
        (folder / name).write_text(text)
    return [folder / name for name in TABLES]


class Ontobio:
    """GO's own checker, with every rule. It gets GO's real GO_REFs, and the small tables above for the rest."""

    def __init__(self, rules_folder, obo):
        def local_copy(url, **_):
            """ontobio downloads ECO's tables as it is imported."""
            return mock.Mock(ok=True, status_code=200, text=(rules_folder / url.rpartition("/")[2]).read_text())

        self._offline = mock.patch("requests.get", local_copy)
        with self._offline:
            pytest.importorskip("ontobio", reason="needs ontobio, from the dev extra")
            from ontobio.io import assocparser, qc

            for rule in qc.GoRules:  # they remember the first ontology that they meet
                rule.value.__init__()
            databases = yaml.safe_load(TABLES["db-xrefs.yaml"])
            go_refs = yaml.safe_load(whole(rules_folder / "gorefs.yaml.gz"))
            self._config = assocparser.AssocParserConfig(
                ontology=self._ontology(obo),
                rule_set=assocparser.RuleSet.ALL,
                goref_metadata={entry["id"].replace("GO_REF:", "goref-"): entry for entry in go_refs},
                db_type_name_regex_id_syntax={
                    entry["database"]: {
                        kind["type_name"]: re.compile(kind["id_syntax"]) for kind in entry.get("entity_types", [])
                    }
                    for entry in databases
                },
                group_idspace={"ZFIN", "SGD"},
                retracted_pub_set={"PMID:666", "PMID:667"},
            )

    @staticmethod
    def _ontology(obo):
        """It reads OBO only through a Java program, so its graph is built here, apart from our own reader."""
        from ontobio.ontol import Ontology

        ontology = Ontology()
        links = []
        for stanza in whole(obo).decode().split("[Typedef]")[0].split("[Term]")[1:]:
            tags = {}
            for tag, value in re.findall(r"^(\w+): (\S+)", stanza, re.MULTILINE):
                tags.setdefault(tag, []).append(value)
            (term,) = tags["id"]
            values = [{"pred": "OIO:hasOBONamespace", "val": tags["namespace"][0]}]
            values += [{"pred": "IAO:0100001", "val": other} for other in tags.get("replaced_by", [])]
            meta = {
                "basicPropertyValues": values,
                "subsets": tags.get("subset", []),
                "deprecated": "is_obsolete" in tags,
            }
            ontology.add_node(term, term, meta=meta)
            links += [(term, parent) for parent in tags.get("is_a", [])]
        for term, parent in links:
            ontology.add_parent(term, parent)
        return ontology

    def check(self, content, kind):
        """How many rows it kept, and its errors and warnings."""
        from ontobio.io import gafparser, gpadparser

        with self._offline:
            parser = (gafparser.GafParser if kind == "gaf" else gpadparser.GpadParser)(config=self._config)
            kept = parser.parse(io.StringIO(content.decode()), skipheader=True)
        return len(kept), [message for message in parser.report.messages if message["level"] != "INFO"]
