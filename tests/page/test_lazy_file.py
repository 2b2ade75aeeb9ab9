import io
import random

from tokweb.page.lazy_file import lazy_file


def watched(data):
    reads = []

    def read_into(at, buffer):
        reads.append(len(buffer))
        buffer[:] = data[at : at + len(buffer)]

    return lazy_file(len(data), read_into), reads


def test_it_behaves_as_a_file_in_memory():
    rng = random.Random(0)
    data = rng.randbytes(700_000)
    lazy, plain = watched(data)[0], io.BytesIO(data)
    for _ in range(200):
        place = rng.choice([(rng.randrange(800_000), 0), (-rng.randrange(9), 2), (5, 1)])
        size = rng.choice([-1, 0, 7, 300_000])
        assert (lazy.seek(*place), lazy.read(size)) == (plain.seek(*place), plain.read(size))


def test_it_fetches_little_and_in_few_calls():
    file, reads = watched(bytes(9_000_000))
    assert (file.seek(0, io.SEEK_END), file.seek(0), reads) == (9_000_000, 0, [])
    file.read(4)
    assert sum(reads) < 1_000_000
    file.read()
    assert len(reads) == 2
