"""What `tokweb` exports: all of it is listed, typed, described, and imported only when used."""

import ast
import inspect
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import tokweb


def undocumented(name, value):
    if not (value.__doc__ or "").strip() and not inspect.getdoc(value):
        yield name
    if inspect.ismodule(value):
        own = [n for n, v in vars(value).items() if getattr(v, "__module__", "") == value.__name__]
        for member in getattr(value, "__all__", own):
            found = getattr(value, member)
            if callable(found) and not member.startswith("_"):
                yield from undocumented(f"{name}.{member}", found)
    elif inspect.isclass(value):
        # `getdoc` would settle for a base class's.
        if not vars(value).get("__doc__"):
            yield name
        for member, found in inspect.getmembers(value):
            is_function = inspect.isfunction(found) or inspect.ismethod(found)
            is_ours = isinstance(found, property) or (is_function and "tokweb" in found.__module__)
            if is_ours and not member.startswith("_") and not inspect.getdoc(found):
                yield f"{name}.{member}"


@pytest.mark.parametrize("name", tokweb.__all__)
def test_every_public_name_and_method_has_a_docstring(name):
    assert not list(undocumented(name, getattr(tokweb, name)))


def test_every_name_is_listed_and_seen_by_type_checkers():
    tree = ast.parse(Path(tokweb.__file__).read_text())
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    typed = {alias.name for node in imports if "tokweb" in node.module for alias in node.names}
    lazy = {*tokweb._LAZY_MODULES, *(n for names in tokweb._LAZY_NAMES.values() for n in names)}
    assert lazy <= typed == set(tokweb.__all__)


def test_first_ids_import_no_handle():
    program = """
import sys, tokweb
tok = tokweb.load("site/example")
tok.decode(tok.encode("Hello").ids)
print(*sys.modules)
"""
    root = Path(tokweb.__file__).parents[1]
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True).split()
    late = ("handles", "models", "normalizers", "pre_tokenizers", "processors", "decoders")
    assert "tokweb.tokenizer" in modules
    assert not {f"tokweb.{name}" for name in late} & set(modules)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("TapasTokenizerFast", "PreTrainedTokenizerFast"),
        ("ByteLevelBPETokenizer", r"Tokenizer\(models.BPE\(\)\)"),
        ("NormalizedString", "normalize_str"),
    ],
)
def test_a_name_that_is_left_out_says_what_to_use(name, advice):
    with pytest.raises(ImportError, match=name):
        exec(f"from tokweb import {name}")
    with pytest.raises(AttributeError, match=advice):
        getattr(tokweb, name)
    assert not hasattr(tokweb, name)
    assert not hasattr(tokweb, "something_else")


def test_the_version_is_that_of_the_wheel():
    project = tomllib.loads((Path(tokweb.__file__).parents[1] / "pyproject.toml").read_text())
    assert tokweb.__version__ == project["project"]["version"]
