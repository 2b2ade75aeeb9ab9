import subprocess
import sys

from tests.site.references import EXAMPLE, ROOT, reference
from tests.support import texts


def test_the_script_makes_the_example_that_is_shipped(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "train_example.py", tmp_path], check=True)
    made = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert made == {path.name: path.read_bytes() for path in EXAMPLE.parent.iterdir()}


def test_any_text_comes_back_exactly():
    example = reference()
    for text in texts.hard_strings(500, seed=1):
        ids = example.encode(text, add_special_tokens=False).ids
        assert example.decode(ids, skip_special_tokens=False) == text
