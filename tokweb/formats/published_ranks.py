"""What the makers of well-known rank files keep in their code: the split and the special tokens."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

from tokweb import spec
from tokweb.formats.split_patterns import KIMI, LLAMA3, QWEN2
from tokweb.unicode.patterns import CL100K, GPT2, O200K

END_OF_TEXT = "<|endoftext|>"


@dataclass(frozen=True, slots=True)
class Published:
    """One rank file. `special_tokens` is a function because some lists are long."""

    name: str
    pattern: str
    special_tokens: Callable[[], Mapping[str, int]]
    of_a_model: bool = False
    """Models that share such a file rename its special tokens, so a config's list wins."""
    roles: Mapping[str, str] = field(default_factory=dict)
    normalizers: tuple[spec.Normalizer, ...] = ()


def _from(first_id: int, *groups: Iterable[str]) -> dict[str, int]:
    return dict(zip((f"<|{name}|>" for group in groups for name in group), count(first_id)))


def _reserved(start: int, stop: int, prefix: str = "") -> list[str]:
    return [f"{prefix}reserved_special_token_{number}" for number in range(start, stop)]


def _llama3() -> dict[str, int]:
    return _from(
        128_000,
        ["begin_of_text", "end_of_text", *_reserved(0, 2), "finetune_right_pad_id", "step_id"],
        ["start_header_id", "end_header_id", "eom_id", "eot_id", "python_tag", "image"],
        _reserved(2, 246),
    )


def _llama4() -> dict[str, int]:
    return _from(
        200_000,
        ["begin_of_text", "end_of_text", "fim_prefix", "fim_middle", "fim_suffix"],
        ["header_start", "header_end", "eom", "eot", "step", *_reserved(0, 6, "text_post_train_")],
        ["python_start", "python_end", "finetune_right_pad", *_reserved(8, 69, "text_post_train_")],
        ["image_start", "image_end", *_reserved(0, 2, "vision_")],
        ["tile_x_separator", "tile_y_separator", *_reserved(2, 6, "vision_")],
        ["image", *_reserved(6, 7, "vision_"), "patch", *_reserved(7, 1048, "vision_")],
        [*_reserved(0, 8, "reasoning_"), "reasoning_thinking_start", "reasoning_thinking_end"],
        _reserved(0, 904),
    )


def _qwen() -> dict[str, int]:
    extras = (f"extra_{number}" for number in range(205))
    return _from(151_643, ["endoftext", "im_start", "im_end"], extras)


def _kimi() -> dict[str, int]:
    """Only a model's config gives these their names."""
    return _from(163_584, (f"reserved_token_{id}" for id in range(163_584, 163_840)))


_WHISPER_LANGUAGES = """
    en zh de es ru ko fr ja pt tr pl ca nl ar sv it id hi fi vi he uk el ms cs ro da hu ta no th ur
    hr bg lt la mi ml cy sk te fa lv bn sr az sl kn et mk br eu is hy ne mn bs kk sq sw gl mr pa si
    km sn yo so af oc ka be tg sd gu am yi lo uz fo ht ps tk nn mt sa lb my bo tl mg as tt haw ln ha
    ba jw su
"""


def _whisper() -> dict[str, int]:
    """As in the models before large-v3, which has one more language and so later ids."""
    return _from(
        50_257,
        ["endoftext", "startoftranscript", *_WHISPER_LANGUAGES.split()],
        ["translate", "transcribe", "startoflm", "startofprev", "nospeech", "notimestamps"],
        (f"{hundredths / 100:.2f}" for hundredths in range(0, 3001, 2)),
    )


def _cl100k() -> dict[str, int]:
    first = _from(100_257, ["endoftext", "fim_prefix", "fim_middle", "fim_suffix"])
    return first | {"<|endofprompt|>": 100_276}


_LLAMA_ROLES = {"bos": "<|begin_of_text|>", "eos": "<|end_of_text|>"}

BY_DIGEST = {
    "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930": Published(
        "r50k_base", GPT2, lambda: {END_OF_TEXT: 50_256}
    ),
    "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069": Published(
        "p50k_base", GPT2, lambda: {END_OF_TEXT: 50_256}
    ),
    "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7": Published(
        "cl100k_base", CL100K, _cl100k
    ),
    "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d": Published(
        "o200k_base", O200K, lambda: {END_OF_TEXT: 199_999, "<|endofprompt|>": 200_018}
    ),
    "82e9d31979e92ab929cd544440f129d9ecd797b69e327f80f17e1c50d5551b55": Published(
        "Llama 3", LLAMA3, _llama3, of_a_model=True, roles=_LLAMA_ROLES
    ),
    "d0bdbaf59b0762c8c807617e2d8ea51420eb1b1de266df2495be755c8e0ed6ed": Published(
        "Llama 4", O200K, _llama4, of_a_model=True, roles=_LLAMA_ROLES
    ),
    "b2b1b8dfb5cc5f024bafc373121c6aba3f66f9a5a0269e243470a1de16a33186": Published(
        "Qwen", QWEN2, _qwen, of_a_model=True, normalizers=(spec.UnicodeForm("NFC"),)
    ),
    "b6c497a7469b33ced9c38afb1ad6e47f03f5e5dc05f15930799210ec050c5103": Published(
        "Kimi", KIMI, _kimi, of_a_model=True
    ),
    "b34b360dbb493e781e479794586d661700670d65564001f23024971d1f2fa126": Published(
        "Whisper", GPT2, _whisper, of_a_model=True
    ),
}
"""By the SHA-256 of the file as it was published."""
