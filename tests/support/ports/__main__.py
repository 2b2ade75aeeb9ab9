"""Run `verify` on every planted mistake, and on the right ports that they were planted in."""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

import tokweb
from tests.support import adapters, real_files
from tests.support.ports.port import BERT, XLMR, Port, ours
from tokweb.conformance.verify import verify_command

SHORT = 12

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "modules", nargs="*", default=["mistakes", "held_out"], help="in tests/support/ports/"
)
parser.add_argument("-k", default="", metavar="TEXT", help="only the mistakes named with this")
args = parser.parse_args()
modules = [import_module(f"{__package__}.{name}") for name in args.modules]
chosen = [m for module in modules for m in module.MISTAKES if args.k in m.name]
if harmless := [m.name for m in chosen if m.witness is not None and not m.shows_on(m.witness)]:
    raise SystemExit(f"The witness shows no mistake in: {harmless}")

accused = []
for name in dict.fromkeys(mistake.tokenizer for mistake in chosen):
    (tok, vectors), port = ours(name), Port(name)
    if not tokweb.verify(tok, port.encode, decode=port.decode, vectors=vectors).ok:
        accused.append(name)

caught = short = placed = 0
print("| Mistake | Failures | Smallest text | Stage | Cause |\n|---|---|---|---|---|")
for mistake in chosen:
    if not (failures := mistake.verify().failures):
        print(f"| {mistake.name} | MISSED | | | |", flush=True)
        continue
    first, smallest = failures[0], min((failure.text for failure in failures), key=len)
    caught += 1
    short += len(smallest) <= SHORT
    placed += first.stage == mistake.stage
    stage = first.stage + ("" if first.stage == mistake.stage else f", not {mistake.stage}")
    shown = ascii(smallest) if len(smallest) <= 2 * SHORT else f"{len(smallest)} characters"
    print(f"| {mistake.name} | {len(failures)} | {shown} | {stage} | {first.cause} |", flush=True)

print(f"\nCaught {caught} of {len(chosen)}. Of those, {short} shrank to {SHORT} characters or")
print(f"fewer, and {placed} were put in the right stage. Right ports accused: {accused or 'none'}.")

excused = []
for name in (BERT, XLMR) if args.k in "tokenizers.js" else ():
    tok, vectors = ours(name)
    with tempfile.TemporaryDirectory() as folder:
        command = adapters.tokenizers_js(Path(folder), real_files.tokenizer_json(name))
        result = verify_command(tok, command, vectors=vectors, timeout=60)
    print(f"tokenizers.js on {name}: {result.headline}", [each.text for each in result.failures])
    if result.ok or result.unanswered:
        excused.append(name)
raise SystemExit(bool(accused or excused) or caught < 0.9 * len(chosen) or short < 0.8 * caught)
