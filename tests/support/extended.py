"""`--all`: the long tests that do not fit into CI's twenty minutes on two cores.

Most repeat, at a larger size or in another runtime, what the ordinary run covers. Run them before
a release.
"""

# Parts of test ids.
EXTENDED = (
    "test_the_tour_runs_in_the_sites_jupyterlite",
    "test_every_field_equals_the_reference[0.27",
    "test_auto_tokenizer_equals_transformers[0.27",
    "test_published_templates[[a-f]]",
    "test_published_templates[g",
    "test_random_pipelines_equal_the_reference[600]",
    "test_random_pipelines_equal_the_reference[800]",
    "test_random_pipelines_equal_the_reference[1000]",
    "test_ids_padding_and_decoded_text_equal_the_reference[siglip2",
    "test_a_vocabulary_of_262_000_is_searched_as_one_types",
    "test_swapping_tokenizers_does_not_grow_the_heap",
    "test_offline_a_file_ten_times_as_large_takes_no_more_heap",
    "test_a_long_texts_changes_need_a_few_arrays_and_no_list_of_its_words",
    "test_serve_offers_the_example_when_the_hub_does_not_answer",
    "test_the_watchdog_stops_a_template_that_loops",
    "test_the_screen_is_right_and_nothing_is_lost",
)


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also the tests that CI has no time for")


def pytest_collection_modifyitems(config, items):
    # Whoever names a file or a test means all of it.
    if config.getoption("all") or config.getoption("file_or_dir") or config.getoption("keyword"):
        return
    config.hook.pytest_deselected(items=list(filter(_is_extended, items)))
    items[:] = [item for item in items if not _is_extended(item)]


def _is_extended(item):
    return any(part in item.nodeid for part in EXTENDED)
