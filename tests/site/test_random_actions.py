"""Random actions in two tabs, beside a model of what each should show."""

import random
from dataclasses import dataclass, field, replace

from playwright.sync_api import expect
from tokenizers import Tokenizer

from tests.site.driver import Page
from tests.site.references import WORDS, small_tokenizer

STEPS = 48


@dataclass(frozen=True)
class Work:
    text: str
    tokenizer: int
    max_length: int | None = None


@dataclass
class Tab:
    page: Page
    work: Work
    earlier: list[Work] = field(default_factory=list)
    """What Undo beside the tokenizer's name goes back to."""
    own: Work | None = None
    """The tab's own work, while it shows a link."""


class User:
    """Each action changes the page and the model alike."""

    def __init__(self, folder, chance):
        self.folder, self.chance = folder, chance
        self.files = [small_tokenizer(folder, seed)[0] for seed in range(3)]
        self.links = []

    def new_text(self):
        return " ".join(self.chance.choices(WORDS, k=self.chance.randint(2, 4)))

    def type(self, tab):
        tab.work = replace(tab.work, text=self.new_text())
        tab.page.type(tab.work.text)

    def truncate(self, tab):
        tab.work = replace(tab.work, max_length=self.chance.choice([1, 2, 3]))
        tab.page.set(max_length=tab.work.max_length)

    def drop_tokenizer(self, tab):
        tab.earlier = [*tab.earlier, tab.work][-5:]
        tab.work = Work(tab.work.text, self.chance.randrange(len(self.files)))
        tab.page.drop(self.files[tab.work.tokenizer])

    def undo_tokenizer(self, tab):
        if not tab.earlier:
            self.drop_tokenizer(tab)
        tab.work = replace(tab.earlier.pop(), text=tab.work.text)
        tab.page.click(f"Undo loading {tab.page.name()}")

    def drop_text_and_get_it_back(self, tab):
        (self.folder / "notes.txt").write_text("plum")
        tab.page.drop(self.folder / "notes.txt")
        self.check(replace(tab, work=replace(tab.work, text="plum")))
        if self.chance.random() < 0.5:
            tab.page.click("Undo")
        else:
            tab.page.take_recent("texts", tab.work.text)

    def drop_rubbish(self, tab):
        (self.folder / "tokenizer.json").write_text("{")
        tab.page.drop(self.folder / "tokenizer.json", state="error")
        tab.page.hook("error").get_by_label("Dismiss").click()
        # No work comes in between, so `settle` could still find the error.
        expect(tab.page.hook("status")).to_have_attribute("data-state", "ready")

    def reload(self, tab):
        tab.earlier = []
        tab.page.reload()

    def share(self, tab):
        self.links.append((tab.page.share(), tab.work))

    def follow_link_or_return(self, tab):
        if tab.own:
            tab.work, tab.own, tab.earlier = tab.own, None, []
            tab.page.click("Back to my own text")
        elif others := [each for each in self.links if each[0] != tab.page.browser_page.url]:
            link, work = self.chance.choice(others)
            tab.work, tab.own, tab.earlier = work, tab.work, []
            tab.page.follow(link)

    def check(self, tab):
        tokenizer = Tokenizer.from_file(str(self.files[tab.work.tokenizer]))
        if tab.work.max_length:
            tokenizer.enable_truncation(tab.work.max_length)
        shown = (tab.page.text(), tab.page.setting("max_length"), tab.page.ids())
        text, max_length = tab.work.text, str(tab.work.max_length or "")
        assert shown == (text, max_length, tokenizer.encode(text).ids)


def test_the_screen_is_right_and_nothing_is_lost(page, tmp_path):
    chance = random.Random(13)
    user = User(tmp_path, chance)
    page.open(user.files[0])
    first = Tab(page, Work("", 0))
    user.type(first)
    user.share(first)
    actions = [
        *(user.type, user.truncate, user.drop_tokenizer, user.follow_link_or_return) * 2,
        *(user.undo_tokenizer, user.drop_text_and_get_it_back, user.drop_rubbish),
        *(user.share, user.reload),
    ]
    with page.other_tab() as other:
        tabs = [first, Tab(other, first.work)]
        for action in chance.sample(actions * 4, STEPS):
            tab = chance.choice(tabs)
            print(tabs.index(tab), action.__name__)
            tab.page.browser_page.bring_to_front()
            action(tab)
            user.check(tab)
        for tab in tabs:
            user.reload(tab)
            user.check(tab)
            if tab.own:
                user.follow_link_or_return(tab)
                user.check(tab)
