"""tokenizers.js, through the adapter of the docs. `scripts/check-mistakes` adds XLM-R."""

from tests.support import adapters, real_files
from tests.support.ports.port import BERT, ours
from tokweb.conformance.cases import Vectors
from tokweb.conformance.verify import verify_command


def test_tokenizers_js_is_caught_on_bert(tmp_path):
    tok, vectors = ours(BERT)
    # All the cases would take several seconds more, and these show what the docs say.
    some = tuple(case for case in vectors if case.probes == "ordinary text" or "ΟΣ" in case.text)
    command = adapters.tokenizers_js(tmp_path, real_files.tokenizer_json(BERT))
    result = verify_command(tok, command, vectors=Vectors(some, ()), timeout=60)
    assert (result.unanswered, result.passed > 20) == (0, True)
    assert "ΟΣ" in [failure.text for failure in result.failures]
