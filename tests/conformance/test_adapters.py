"""tokenizers.js, through the adapter of the docs."""

import pytest

from tests.support import adapters, real_files
from tests.support.ports.port import BERT, XLMR, ours
from tokweb.conformance.cases import Vectors
from tokweb.conformance.verify import verify_command


@pytest.mark.parametrize(("name", "text"), [(BERT, "ΟΣ"), (XLMR, "か\u3099")])
def test_tokenizers_js_is_caught(name, text, tmp_path):
    tok, vectors = ours(name)
    # All the cases would take several seconds more, and these show what the docs say.
    some = tuple(case for case in vectors if case.probes == "ordinary text" or text in case.text)
    command = adapters.tokenizers_js(tmp_path, real_files.tokenizer_json(name))
    result = verify_command(tok, command, vectors=Vectors(some, ()), timeout=60)
    assert (result.unanswered, result.passed > 20) == (0, True)
    assert text in [failure.text for failure in result.failures]
