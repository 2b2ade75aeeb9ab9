from tests.support.analysis_inputs import real, reference
from tokweb.analysis.vocabulary import VocabularyIndex


def test_the_bytes_of_a_text_s_tokens_are_the_text_s():
    text = "naïve 海鸥 𓀀\n"
    for name, prefix in (("gpt2", ""), ("llama2", " ")):
        ids = reference(name).encode(text, add_special_tokens=False).ids
        assert (
            b"".join(map(VocabularyIndex(real(name)).token_bytes, ids)) == (prefix + text).encode()
        )


def test_search_finds_text_spelling_and_id_with_the_closest_first():
    vocabulary, id_of = VocabularyIndex(real("gpt2")), reference("gpt2").token_to_id
    assert vocabulary.search("hello")[0] == id_of("hello")
    assert id_of("ĠHello") in vocabulary.search("hello")[:4]
    assert vocabulary.search(" café")[0] == vocabulary.search("ĠcafÃ©")[0] == id_of("ĠcafÃ©")
    assert vocabulary.search("100")[:2] == [100, id_of("100")]
    assert vocabulary.search("9" * 5000) == []
    assert vocabulary.search("") == list(range(50257))


def test_search_by_type():
    vocabulary = VocabularyIndex(real("llama2"))
    assert vocabulary.search("", "control") == [1, 2]
    assert vocabulary.search("0x41", "byte") == [reference("llama2").token_to_id("<0x41>")]
