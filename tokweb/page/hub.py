"""Loading from the Hub: Python decides each request, and the browser makes it.

A download in the worker would block it and could not be stopped. So the library's own client runs
on the answers that the page has so far, and breaks off at the first request that has none.
"""

from typing import TypedDict

from tokweb.formats.sources import http, hub, hub_address
from tokweb.formats.sources.hub_client import Client
from tokweb.page.session import Session


class HubRequest(TypedDict):
    url: str
    wait: int
    """The seconds to let pass first."""
    needs_text: bool
    """Whether Python reads the body. A file's body stays with the page."""


class HubAnswer(TypedDict):
    status: int
    """0 if no whole answer came, and `text` then says why."""
    headers: dict[str, str]
    text: str


class HubStep(TypedDict):
    name: str
    request: HubRequest | None
    """None once `files` is complete."""
    files: dict[str, int]
    """For each file's name, the number of the answer that brought it."""


class _Unanswered(Exception):
    def __init__(self, request: HubRequest) -> None:
        self.request = request


class _Replay(Client):
    """In place of a file's content, it gives the number of its answer."""

    def __init__(self, address: hub_address.Address, endpoint: str, answers: list[HubAnswer]):
        super().__init__(address.name, address.revision, endpoint)
        self._answers = enumerate(answers)
        self._wait = 0

    def pause(self, seconds: int) -> None:
        self._wait = seconds

    def get(self, url: str) -> http.Response:
        wait, self._wait = self._wait, 0
        needs_text = url == self.listing_url()
        for number, answer in self._answers:
            if answer["status"] == 0:
                raise self.unreachable(answer["text"])
            body = answer["text"] if needs_text else str(number)
            return http.response(answer["status"], answer["headers"], body.encode())
        raise _Unanswered(HubRequest(url=url, wait=wait, needs_text=needs_text))


def step(_: Session, *, typed: str, endpoint: str, answers: list[HubAnswer]) -> HubStep:
    """What follows the answers to all the earlier steps' requests."""
    address = hub_address.parse(typed.strip(), "main", "", endpoint)
    try:
        found = hub.tokenizer_files(_Replay(address, endpoint, answers), address)
    except _Unanswered as unanswered:
        return HubStep(name=address.short, request=unanswered.request, files={})
    files = {name: int(number) for name, number in found.items()}
    return HubStep(name=address.short, request=None, files=files)


REQUESTS = (step,)
