"""Ranked novel Gene Ontology annotations, with their evidence.

Read files with `load_ontology` and `load_annotations`, then `predict` what a release lacks, `validate` a model on a
later release, `sweep` its settings or `crossval` it. `example` has data to try them on.

>>> import gofunc
>>> old, new = gofunc.example.releases()
>>> len(gofunc.predict(old, model="svd", aspects=["MF"]).table(top=5))
5
"""

import lazy_loader

__version__ = "0.2.0"

# The names are listed in __init__.pyi. Each is imported on first use, so that `gofunc --help` does not wait for numpy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
