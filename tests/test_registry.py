import subprocess
import sys

import pytest

from gofunc import InputError
from gofunc.models.registry import make_model, share_options


@pytest.mark.parametrize("k", [2.7, "2.7", float("inf"), float("nan")])
def test_a_whole_number_setting_refuses_a_fraction(k):
    with pytest.raises(InputError, match="k must be a whole number"):
        make_model("knn", k=k)


@pytest.mark.parametrize("k", ["many", None, [3]])
def test_a_number_setting_refuses_what_is_no_number(k):
    with pytest.raises(InputError, match="k must be a number like 3"):
        make_model("knn", k=k)


def test_a_value_takes_the_type_of_its_setting():
    assert repr(make_model("knn", k=5.0).k) == "5"
    assert repr(make_model("svm", c=2).c) == "2.0"


def test_an_attribute_that_is_no_setting_is_not_shared_out():
    with pytest.raises(InputError, match="None of the models has a setting 'title'"):
        share_options(["knn"], {"title": "mine"})


def test_listing_the_models_does_not_import_numpy():
    program = "import sys, gofunc.models.registry; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
