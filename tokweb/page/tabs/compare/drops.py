"""Which of the files that were given to Compare belong to one tokenizer."""

from tokweb.formats import detect
from tokweb.formats.detect import Form
from tokweb.formats.sources.files import File, in_memory
from tokweb.page.session import Session


def divide(session: Session, *, paths: list[str]) -> list[list[int]]:
    """For each tokenizer among the request's files, the positions of its files in `paths`.

    The loader takes the best form of what it is given, and would pass over the very file that the
    user wants checked. So a folder is one tokenizer, but each GGUF file is another, and so is each
    vocabulary that came in no folder.
    """
    streams = session.files.values()
    files = [in_memory(path, stream) for path, stream in zip(paths, streams, strict=True)]
    by_folder: dict[str, list[File]] = {}
    for file in files:
        by_folder.setdefault(file.folder.partition("/")[0], []).append(file)
    groups = [each for top, some in by_folder.items() for each in _tokenizers(some, loose=not top)]
    # Files that hold no tokenizer go to the loader only if there is nothing else: it says why.
    position = {id(file): at for at, file in enumerate(files)}
    return [[position[id(file)] for file in group] for group in groups or [files]]


def _tokenizers(files: list[File], *, loose: bool) -> list[list[File]]:
    forms = detect.forms_of([file for file in files if not detect.is_hidden(file)])
    has_merges = any(form is Form.MERGES for _, form in forms)
    # A vocab.json with no merges is some other file's table of ids.
    heads = [
        (file, form)
        for file, form in sorted(forms, key=lambda each: each[1])
        if form is not Form.MERGES and (form is not Form.VOCAB_JSON or has_merges)
    ]
    # Marian's two SentencePiece models are parts of one tokenizer.
    if len(heads) < 2 or any(file.base == "source.spm" for file in files):
        return [files] if forms else []
    # A GGUF file holds its own settings, and a config beside it would hide a wrong one.
    ggufs = [[file] for file, form in heads if form is Form.GGUF]
    others = [file for file, form in heads if form is not Form.GGUF]
    shared = [file for file in files if all(file is not head for head, _ in heads)]
    if loose:
        return [*([file, *shared] for file in others), *ggufs]
    return [[*others, *shared], *ggufs] if others else ggufs
