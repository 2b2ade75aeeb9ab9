"""Whisper, whose texts start with tokens for a language and a task, and can hold timestamps."""

import re
from itertools import groupby
from typing import Any

from tokweb.checkpoint import templates
from tokweb.checkpoint.auto_tokenizer import PreTrainedTokenizerFast
from tokweb.checkpoint.batch_encoding import BatchEncoding, as_lists
from tokweb.errors import EncodeError, SettingError
from tokweb.interface import arguments

# In the order of their tokens, which follow <|startoftranscript|>.
_LANGUAGES = """
    en:english zh:chinese de:german es:spanish ru:russian ko:korean fr:french ja:japanese
    pt:portuguese tr:turkish pl:polish ca:catalan nl:dutch ar:arabic sv:swedish it:italian
    id:indonesian hi:hindi fi:finnish vi:vietnamese he:hebrew uk:ukrainian el:greek ms:malay
    cs:czech ro:romanian da:danish hu:hungarian ta:tamil no:norwegian th:thai ur:urdu hr:croatian
    bg:bulgarian lt:lithuanian la:latin mi:maori ml:malayalam cy:welsh sk:slovak te:telugu
    fa:persian lv:latvian bn:bengali sr:serbian az:azerbaijani sl:slovenian kn:kannada et:estonian
    mk:macedonian br:breton eu:basque is:icelandic hy:armenian ne:nepali mn:mongolian bs:bosnian
    kk:kazakh sq:albanian sw:swahili gl:galician mr:marathi pa:punjabi si:sinhala km:khmer sn:shona
    yo:yoruba so:somali af:afrikaans oc:occitan ka:georgian be:belarusian tg:tajik sd:sindhi
    gu:gujarati am:amharic yi:yiddish lo:lao uz:uzbek fo:faroese ht:haitian_creole ps:pashto
    tk:turkmen nn:nynorsk mt:maltese sa:sanskrit lb:luxembourgish my:myanmar bo:tibetan tl:tagalog
    mg:malagasy as:assamese tt:tatar haw:hawaiian ln:lingala ha:hausa ba:bashkir jw:javanese
    su:sundanese yue:cantonese
"""
_OTHER_NAMES = """
    ca:valencian es:castilian ht:haitian lb:letzeburgesch my:burmese nl:flemish pa:panjabi
    ps:pushto ro:moldavian ro:moldovan si:sinhalese zh:mandarin
"""
_CODES = [entry.partition(":")[0] for entry in _LANGUAGES.split()]
_CODE_OF_NAME = {
    entry.partition(":")[2].replace("_", " "): entry.partition(":")[0]
    for entry in (_LANGUAGES + _OTHER_NAMES).split()
}
_START, _PREVIOUS = "<|startoftranscript|>", "<|startofprev|>"
_TIMESTAMP = re.compile(r"<\|\d+\.\d+\|>")
_STEPS_IN_SEGMENT = 1500


class WhisperTokenizer(PreTrainedTokenizerFast, stands_for="WhisperTokenizer"):
    """`language`, `task` and `predict_timestamps` choose the tokens that go before each text."""

    language: str | None
    task: str | None
    predict_timestamps: bool

    def set_prefix_tokens(
        self,
        language: str | None = None,
        task: str | None = None,
        predict_timestamps: bool | None = None,
    ) -> None:
        """Change the tokens before each text. What is left out stays as it was."""
        given = {"language": language, "task": task, "predict_timestamps": predict_timestamps}
        settings = {key: getattr(self, key) if new is None else new for key, new in given.items()}
        ids = self._prefix(**settings)
        markers = {str(at): (self.convert_ids_to_tokens(id), id) for at, id in enumerate(ids)}
        prefix = " ".join(markers)
        markers["eos"] = self._marker("eos")
        template = templates.template(
            f"{prefix} A eos", f"{prefix} A B:1 eos:1", markers.__getitem__
        )
        self._change_spec(post_processors=(template,))
        vars(self).update(settings)
        self.init_kwargs.update(settings)

    @property
    def prefix_tokens(self) -> list[int]:
        """The ids that go before each text."""
        return self._prefix(self.language, self.task, self.predict_timestamps)

    def _prefix(self, language: Any, task: Any, predict_timestamps: Any) -> list[int]:
        start = self.convert_tokens_to_ids(_START)
        ids = [start]
        if language is not None:
            name = str(language).lower()
            if (code := _CODE_OF_NAME.get(name, name)) not in _CODES:
                raise SettingError(
                    f"Whisper has no language {language!r}: give a name such as 'french', or one "
                    f"of {', '.join(_CODES)}"
                )
            ids.append(start + 1 + _CODES.index(code))
        if task is not None:
            task = arguments.choice("task", task, ("transcribe", "translate"))
            ids.append(self.convert_tokens_to_ids(f"<|{task}|>"))
        if not predict_timestamps:
            ids.append(self.convert_tokens_to_ids("<|notimestamps|>"))
        if any(id is None or self.convert_ids_to_tokens(id) is None for id in ids):
            raise SettingError("this vocabulary lacks Whisper's tokens for that language or task")
        return ids

    def get_decoder_prompt_ids(
        self, task: str | None = None, language: str | None = None, no_timestamps: bool = True
    ) -> list[tuple[int, int]]:
        """Set the prefix, and give each of its ids after the first with its position."""
        self.set_prefix_tokens(language, task, not no_timestamps)
        return list(enumerate(self.prefix_tokens))[1:]

    def get_prompt_ids(self, text: str, return_tensors: str | None = "np") -> Any:
        """The ids of earlier text, which the model takes as context."""
        ids = self.encode(_PREVIOUS, " " + text.strip(), add_special_tokens=False)
        for id in ids[1:]:
            if id >= self.all_special_ids[0]:
                raise EncodeError(f"a prompt cannot hold {self.convert_ids_to_tokens(id)}")
        return BatchEncoding({"input_ids": ids}).convert_to_tensors(return_tensors)["input_ids"]

    def decode(
        self,
        token_ids: Any,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
        *,
        decode_with_timestamps: bool = False,
        time_precision: float = 0.02,
        **others: Any,
    ) -> Any:
        """As for any class, except that timestamps show only with `decode_with_timestamps`."""
        for option in ("output_offsets", "normalize", "basic_normalize"):
            if others.get(option):
                raise SettingError(f"tokweb does not have Whisper's {option}: use transformers")
        ids = as_lists(token_ids)
        ids = [ids] if isinstance(ids, int) else ids
        # transformers drops the earlier text only from a single row, and not from a batch.
        if skip_special_tokens and ids[:1] == [self.convert_tokens_to_ids(_PREVIOUS)]:
            start = self.convert_tokens_to_ids(_START)
            ids = ids[ids.index(start) :] if start in ids else []
        is_batch = bool(ids) and isinstance(ids[0], list)
        texts = []
        for row in ids if is_batch else [ids]:
            if decode_with_timestamps:
                texts.append(self._with_timestamps(row, skip_special_tokens, time_precision))
            else:
                text = super().decode(
                    row, skip_special_tokens, clean_up_tokenization_spaces, **others
                )
                texts.append(_TIMESTAMP.sub("", text))
        return texts if is_batch else texts[0]

    def _with_timestamps(self, ids: list[int], skip_special_tokens: bool, step: float) -> str:
        """Each segment counts its time from zero. The text shows the time since the first began."""
        first_time_id = (self.all_special_ids[-1] or 0) + 1
        items: list[int | str] = []
        last_time_at = 0
        segment_start = latest = before_latest = 0.0
        for at, id in enumerate(ids):
            if id < first_time_id:
                items.append(id)
                continue
            time = (id - first_time_id) * step
            if time < latest:
                if at >= 2 and min(ids[at - 2 : at]) < first_time_id:
                    # One timestamp closed the last segment, which so ran for its full length.
                    segment_start += step * _STEPS_IN_SEGMENT
                else:
                    # Two did, and the second only opened speech that the next segment repeats.
                    latest = before_latest
                    segment_start += before_latest
                    del items[last_time_at:]
            before_latest, latest, last_time_at = latest, time, len(items)
            items.append(f"<|{time + segment_start:.2f}|>")
        decode = super().decode
        return "".join(
            "".join(map(str, run)) if kind is str else decode(list(run), skip_special_tokens)
            for kind, run in groupby(items, type)
        )
